// Package plots turns numbers into figures: curves, heat maps, point sets and
// histograms, several to a figure or one to each frame of an animation.
//
// A panel is about one journal column wide. Values that cannot be drawn (NaN,
// infinities, zero on a logarithmic axis) leave a gap and never fail a figure.
package plots

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Formats are the formats of Figure.Write; csv holds the figure's data.
var Formats = []string{"png", "svg", "pdf", "csv"}

// Panel is one pair of axes: Curves, Map, Scatter or Histogram.
type Panel interface {
	frame() frame
	// paint fills c, the area inside the axes of f.
	paint(c draw.Canvas, f frame)
	data() []block
}

// Figure is panels on a grid, above one legend for all their curves.
type Figure struct {
	Title   string
	Panels  []Panel
	Columns int // 0 chooses by the number and the shape of the panels
	Size    Size
}

// Size is that of a figure, in inches. The panels are fitted to it, and the text keeps its size. A side of 0 is left free.
type Size struct{ Width, Height float64 }

// page is a figure laid out.
type page struct {
	columns, rows int
	cell          layout
	legend        legend
	size          vg.Point
}

// Write writes the figure in one of Formats.
func (f Figure) Write(w io.Writer, format string) error {
	if !slices.Contains(Formats, format) {
		return fmt.Errorf("plots: unknown format %q", format)
	}
	if len(f.Panels) == 0 {
		return errors.New("plots: a figure needs a panel")
	}
	if format == "csv" {
		return writeData(w, f.Panels)
	}
	p := f.fitted()
	return encoders[format](w, p.size, func(c draw.Canvas) { f.draw(c, p) })
}

// columnsFor puts about three square panels in a row, and long ones above each other.
func columnsFor(frames []frame) int {
	const rowWidth = 4.6 * planeSide
	switch fit := max(1, min(3, int(rowWidth/frames[0].size.X))); {
	case frames[0].size.X > 1.9*planeSide:
		return 1
	case len(frames) == 4:
		return min(fit, 2)
	default:
		return fit
	}
}

func (f Figure) layOut(frames []frame) page {
	p := page{columns: f.Columns, cell: newLayout(frames)}
	if p.columns == 0 {
		p.columns = columnsFor(framesOf(f.Panels))
	}
	p.columns = min(p.columns, len(frames))
	p.rows = (len(frames) + p.columns - 1) / p.columns
	gridWidth := vg.Length(p.columns) * p.cell.size.X
	p.legend = newLegend(frames, gridWidth)
	p.size = vg.Point{X: gridWidth, Y: vg.Length(p.rows)*p.cell.size.Y + p.legend.height()}
	if f.Title != "" {
		p.size.Y += lineHeight
	}
	return p
}

// fitted stretches the panels until the page has the size that is asked for. The room for labels depends a little on theirs.
func (f Figure) fitted() page {
	const rounds, leastSide = 4, 20
	frames := framesOf(f.Panels)
	p := f.layOut(frames)
	if f.Size == (Size{}) {
		return p
	}
	asked := vg.Point{X: vg.Length(f.Size.Width) * vg.Inch, Y: vg.Length(f.Size.Height) * vg.Inch}
	for range rounds {
		first := frames[0].size
		wider := max(first.X+(asked.X-p.size.X)/vg.Length(p.columns), leastSide) / first.X
		taller := max(first.Y+(asked.Y-p.size.Y)/vg.Length(p.rows), leastSide) / first.Y
		if asked.X == 0 {
			wider = taller
		}
		if asked.Y == 0 {
			taller = wider
		}
		for i := range frames {
			frames[i].stretch(wider, taller)
		}
		p = f.layOut(frames)
	}
	// Where the labels leave no room, the page stays larger.
	p.size = vg.Point{X: orLarger(asked.X, p.size.X), Y: orLarger(asked.Y, p.size.Y)}
	return p
}

func orLarger(asked, needed vg.Length) vg.Length {
	if needed > asked+gap {
		return needed
	}
	return asked
}

func (f Figure) draw(c draw.Canvas, p page) {
	top := p.size.Y
	if f.Title != "" {
		top -= lineHeight
		title := shorten(f.Title, tickFont, p.size.X-2*gap)
		write(c, tickFont, vg.Point{X: (p.size.X - textWidth(title, tickFont)) / 2, Y: top}, title)
	}
	left := (p.size.X - vg.Length(p.columns)*p.cell.size.X) / 2
	for i, panel := range f.Panels {
		p.cell.draw(c, panel, p.cell.frames[i], vg.Point{
			X: left + vg.Length(i%p.columns)*p.cell.size.X,
			Y: top - vg.Length(i/p.columns+1)*p.cell.size.Y,
		})
	}
	p.legend.draw(c)
}
