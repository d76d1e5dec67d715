package plots

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Curves is a panel of lines.
type Curves struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// Axis is an axis of Curves. Log has no effect if no value is positive.
type Axis struct {
	Label string
	Log   bool
}

// Series is one line, with a band from Low to High unless these are nil.
type Series struct {
	Label           string // empty keeps it out of the legend
	Style           Style
	X, Y, Low, High []float64
}

func (p Curves) frame() frame {
	var xs, ys [][]float64
	for _, s := range p.Series {
		xs, ys = append(xs, s.X), append(ys, s.Y, s.Low, s.High)
	}
	return frame{
		title: p.Title, xLabel: p.X.Label, yLabel: p.Y.Label, series: p.Series,
		x: fitScale(p.X.Log, xs...).padded(0.02), y: fitScale(p.Y.Log, ys...).padded(0.04),
		size: vg.Point{X: chartWidth, Y: chartHeight},
	}
}

func (p Curves) paint(c draw.Canvas, f frame) {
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
}

func (s Series) paintLine(c draw.Canvas, f frame) {
	line := s.Style.line()
	for _, stretch := range stretches(f, s.X, s.Y) {
		points := make([]vg.Point, len(stretch))
		for k, i := range stretch {
			points[k] = f.at(c, s.X[i], s.Y[i])
		}
		if len(points) == 1 {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: line.Color, Radius: 1.5 * line.Width, Shape: draw.CircleGlyph{}}, points[0])
		} else {
			c.StrokeLines(line, points)
		}
	}
}

func (s Series) paintBand(c draw.Canvas, f frame) {
	for _, stretch := range stretches(f, s.X, s.High) {
		var edge []vg.Point
		for _, i := range stretch {
			edge = append(edge, f.at(c, s.X[i], s.High[i]))
		}
		for k, i := range slices.Backward(stretch) {
			low := vg.Point{X: edge[k].X, Y: c.Min.Y}
			if f.y.shows(s.Low[i]) {
				low = f.at(c, s.X[i], s.Low[i])
			}
			edge = append(edge, low)
		}
		c.FillPolygon(s.Style.tint(45), edge)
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
		if broken = !shown; shown {
			all[len(all)-1] = append(all[len(all)-1], i)
		}
	}
	return all
}

func (p Curves) data() (blocks []block) {
	for _, s := range p.Series {
		b := block{series: s.Label, names: []string{p.X.Label, p.Y.Label}, columns: [][]float64{s.X, s.Y}}
		if s.High != nil {
			b.names, b.columns = append(b.names, "low", "high"), append(b.columns, s.Low, s.High)
		}
		b.panel = p.Title
		blocks = append(blocks, b)
	}
	return blocks
}
