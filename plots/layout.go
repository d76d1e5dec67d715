package plots

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes in points.
const (
	chartWidth, chartHeight = 185, 130
	planeSide               = 125
	gap                     = 5
	lineHeight              = 11
	tickLength              = 3
	tickSpacing             = 16 // least between labels one above the other
)

// frame is everything of a panel but its data.
type frame struct {
	title          string
	xLabel, yLabel string
	x, y           scale
	size           vg.Point // of the area inside the axes
	toScale        bool
	spanned        bool // there are labels above it
	bar            *colourBar
	series         []Series // for the legend
}

func framesOf(panels []Panel) (frames []frame) {
	for _, panel := range panels {
		frames = append(frames, panel.frame())
	}
	return frames
}

// stretch changes the size. A panel that is to scale keeps its shape.
func (f *frame) stretch(wider, taller vg.Length) {
	if f.toScale {
		wider = min(wider, taller)
		taller = wider
	}
	f.size = vg.Point{X: f.size.X * wider, Y: f.size.Y * taller}
}

// planeSize gives every plane about the same area. One that is too slender to show anything is not drawn to scale.
func planeSize(x, y Range, toScale bool) (size vg.Point, kept bool) {
	const slenderest, longest, tallest = 20, 3.2 * planeSide, 1.8 * planeSide
	aspect := (x.Max - x.Min) / (y.Max - y.Min)
	if drawable := aspect > 1.0/slenderest && aspect < slenderest; !toScale || !drawable {
		return vg.Point{X: 1.2 * planeSide, Y: 0.9 * planeSide}, false
	}
	height := min(planeSide/math.Sqrt(aspect), longest/aspect, tallest)
	return vg.Point{X: vg.Length(height * aspect), Y: vg.Length(height)}, true
}

// axes returns the axes of f and a rectangle in which they enclose exactly area.
func (f frame) axes(area vg.Rectangle) (*plot.Plot, vg.Rectangle) {
	p := plot.New()
	p.BackgroundColor = nil
	configure := func(a *plot.Axis, label string, s scale, length, spacing vg.Length) {
		a.Min, a.Max, a.Padding = s.Min, s.Max, -a.Width/2 // the axis lies on the outline
		a.Label.Text = shorten(label, labelFont, length+30)
		a.Label.Padding = 3
		a.Label.TextStyle.Font, a.Tick.Label.Font = labelFont, tickFont
		a.Tick.Label.Handler = powers{p.TextHandler}
		a.Tick.Length = tickLength
		a.Tick.Marker = plot.ConstantTicks(s.ticks(length, spacing))
	}
	configure(&p.X, f.xLabel, f.x, f.size.X, 0)
	configure(&p.Y, f.yLabel, f.y, f.size.Y, min(tickSpacing, f.size.Y/4))
	// The room for labels depends a little on the rectangle, so converge on it.
	outer := vg.Rectangle{Min: area.Min.Sub(vg.Point{X: 40, Y: 30}), Max: area.Max}
	for range 4 {
		inner := p.DataCanvas(draw.Canvas{Rectangle: outer})
		outer.Min = outer.Min.Add(area.Min.Sub(inner.Min))
		outer.Max = outer.Max.Add(area.Max.Sub(inner.Max))
	}
	return p, outer
}

// layout is a cell with room for any of a set of panels, so that their axes line up.
type layout struct {
	frames []frame
	origin vg.Point // of the axes within the cell
	size   vg.Point
}

func newLayout(frames []frame) layout {
	l := layout{frames: frames}
	var reach vg.Point
	for _, f := range frames {
		_, outer := f.axes(vg.Rectangle{Max: f.size})
		if f.bar != nil {
			outer.Max.X = f.size.X + f.bar.width(f.size.Y)
		}
		if f.title != "" || f.spanned {
			outer.Max.Y = f.size.Y + gap + lineHeight
		}
		l.origin = vg.Point{X: max(l.origin.X, gap-outer.Min.X), Y: max(l.origin.Y, gap-outer.Min.Y)}
		reach = vg.Point{X: max(reach.X, outer.Max.X+gap+2), Y: max(reach.Y, outer.Max.Y+gap)}
	}
	l.size = l.origin.Add(reach)
	return l
}

// draw draws a panel into the cell with that lower left corner.
func (l layout) draw(c draw.Canvas, panel Panel, f frame, corner vg.Point) {
	origin := corner.Add(l.origin)
	area := draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: origin, Max: origin.Add(f.size)}}
	panel.paint(area, f)
	p, outer := f.axes(area.Rectangle)
	p.Draw(draw.Canvas{Canvas: c.Canvas, Rectangle: outer})
	outline(area)
	if f.bar != nil {
		f.bar.draw(area)
	}
	middle := area.Center().X
	room := 2 * min(middle-corner.X, corner.X+l.size.X-middle)
	title := shorten(f.title, labelFont, room-gap)
	write(c, labelFont, vg.Point{X: middle - textWidth(title, labelFont)/2, Y: area.Max.Y + gap + 1}, title)
}

// outline draws the border of c.
func outline(c draw.Canvas) {
	c.SetLineStyle(axisLine)
	c.Stroke(c.Path())
}

// place returns that of a data point in the unit square.
func (f frame) place(x, y float64) plotter.XY {
	return plotter.XY{X: f.x.fraction(x), Y: f.y.fraction(y)}
}

// plotOn draws with one of gonum's plotters, whose data lie in the unit square.
func plotOn(c draw.Canvas, p plot.Plotter) {
	unit := plot.Axis{Max: 1, Scale: plot.LinearScale{}}
	p.Plot(c, &plot.Plot{X: unit, Y: unit})
}
