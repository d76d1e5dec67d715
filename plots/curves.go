package plots

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Curves is a panel of lines.
type Curves struct {
	Title  string
	X, Y   Axis
	Series []Series
	Spans  []Span
}

// Span is a named stretch of the x axis, such as a stage of training.
type Span struct {
	Label string
	Range
}

// Axis is an axis of Curves. Log has no effect if no value is positive.
type Axis struct {
	Label string
	Log   bool
	Range Range // beyond which the lines are cut off
}

func (a Axis) scale(padding float64, columns [][]float64) scale {
	if a.Range != (Range{}) {
		return fitScale(a.Log, []float64{a.Range.Min, a.Range.Max})
	}
	return fitScale(a.Log, columns...).padded(padding)
}

// Series is one line, with a band from Low to High unless these are nil.
type Series struct {
	Label           string // empty keeps it out of the legend
	Style           Style
	X, Y, Low, High []float64
	Marks           bool // rings in place of a line
}

func (p Curves) frame() frame {
	var xs, ys [][]float64
	for _, s := range p.Series {
		xs = append(xs, s.X)
		ys = append(ys, s.Y, s.Low, s.High)
	}
	return frame{
		title: p.Title, xLabel: p.X.Label, yLabel: p.Y.Label, series: p.Series,
		x: p.X.scale(0.02, xs), y: p.Y.scale(0.04, ys),
		size: vg.Point{X: chartWidth, Y: chartHeight}, spanned: p.Spans != nil,
	}
}

func (p Curves) paint(c draw.Canvas, f frame) {
	p.paintSpans(c, f)
	for _, t := range f.y.ticks(f.size.Y, tickSpacing) {
		if y := c.Y(f.y.along(t.Value)); !t.IsMinor() {
			c.StrokeLine2(gridLine, c.Min.X, y, c.Max.X, y)
		}
	}
	for _, s := range p.Series {
		s.paintBand(c, f)
	}
	for _, s := range slices.Backward(p.Series) { // the first lies on top
		s.paintLine(c, f)
	}
	p.nameSpans(c, f)
}

func (s Span) within(c draw.Canvas, f frame) vg.Rectangle {
	edge := func(x float64) vg.Length { return c.X(min(max(f.x.fraction(x), 0), 1)) }
	return vg.Rectangle{Min: vg.Point{X: edge(s.Min), Y: c.Min.Y}, Max: vg.Point{X: edge(s.Max), Y: c.Max.Y}}
}

// paintSpans shades every second one.
func (p Curves) paintSpans(c draw.Canvas, f frame) {
	c.SetColor(color.Gray{Y: 243})
	for i := 1; i < len(p.Spans); i += 2 {
		c.Fill(p.Spans[i].within(c, f).Path())
	}
}

// nameSpans writes the labels that fit, above the panel.
func (p Curves) nameSpans(c draw.Canvas, f frame) {
	for _, s := range p.Spans {
		r := s.within(c, f)
		width := textWidth(s.Label, exponentFont)
		if width < r.Size().X+gap {
			write(c, exponentFont, vg.Point{X: (r.Min.X + r.Max.X - width) / 2, Y: c.Max.Y + 2}, s.Label)
		}
	}
}

func (s Series) paintLine(c draw.Canvas, f frame) {
	style := s.Style.line()
	for _, stretch := range stretches(f, s.X, s.Y) {
		var points plotter.XYs
		for _, i := range stretch {
			points = append(points, f.place(s.X[i], s.Y[i]))
		}
		switch {
		case s.Marks:
			plotOn(c, &plotter.Scatter{XYs: points, GlyphStyle: mark})
		case len(points) == 1:
			dot := draw.GlyphStyle{Color: style.Color, Radius: 1.5 * style.Width, Shape: draw.CircleGlyph{}}
			plotOn(c, &plotter.Scatter{XYs: points, GlyphStyle: dot})
		default:
			plotOn(c, &plotter.Line{XYs: points, LineStyle: style})
		}
	}
}

// paintBand fills down to the axis where the lower edge cannot be shown.
func (s Series) paintBand(c draw.Canvas, f frame) {
	for _, stretch := range stretches(f, s.X, s.High) {
		var edge plotter.XYs
		for _, i := range stretch {
			edge = append(edge, f.place(s.X[i], s.High[i]))
		}
		for k, i := range slices.Backward(stretch) {
			low := plotter.XY{X: edge[k].X}
			if f.y.shows(s.Low[i]) {
				low = f.place(s.X[i], s.Low[i])
			}
			edge = append(edge, low)
		}
		plotOn(c, &plotter.Polygon{XYs: []plotter.XYs{edge}, Color: s.Style.tint(45), LineStyle: noLine})
	}
}

// stretches returns the indices of each unbroken sequence of points that f shows.
func stretches(f frame, x, y []float64) (all [][]int) {
	broken := true
	for i := range y {
		shown := f.x.shows(x[i]) && f.y.shows(y[i])
		if shown && broken {
			all = append(all, nil)
		}
		broken = !shown
		if shown {
			all[len(all)-1] = append(all[len(all)-1], i)
		}
	}
	return all
}

func (p Curves) data() (blocks []block) {
	for _, s := range p.Series {
		b := block{series: s.Label, names: []string{p.X.Label, p.Y.Label}, columns: [][]float64{s.X, s.Y}}
		if s.High != nil {
			b.names = append(b.names, "low", "high")
			b.columns = append(b.columns, s.Low, s.High)
		}
		b.panel = p.Title
		blocks = append(blocks, b)
	}
	return blocks
}
