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
	Columns int // 0 puts all panels in one row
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
	columns := len(f.Panels)
	if f.Columns > 0 {
		columns = min(columns, f.Columns)
	}
	rows := (len(f.Panels) + columns - 1) / columns
	cell := newLayout(f.Panels)
	gridWidth := vg.Length(columns) * cell.size.X
	key := newLegend(cell.frames, gridWidth)
	size := vg.Point{X: max(gridWidth, key.width), Y: vg.Length(rows)*cell.size.Y + key.height()}
	top, title := size.Y, shorten(f.Title, tickFont, size.X-2*gap)
	if title != "" {
		size.Y += lineHeight
	}

	return encoders[format](w, size, func(c draw.Canvas) {
		write(c, tickFont, vg.Point{X: (size.X - textWidth(title, tickFont)) / 2, Y: top}, title)
		for i, panel := range f.Panels {
			cell.draw(c, panel, cell.frames[i], vg.Point{
				X: (size.X-gridWidth)/2 + vg.Length(i%columns)*cell.size.X,
				Y: top - vg.Length(i/columns+1)*cell.size.Y,
			})
		}
		key.draw(c)
	})
}
