package plots

import (
	"fmt"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgPage notes the width of each text, so that a viewer with another font keeps the layout.
type svgPage struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgPage) FillString(f font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, f.Width(text))
	c.Canvas.FillString(f, at, text)
}

// svgRepairs names fonts for machines without ours, and makes rasters fill their place.
var svgRepairs = strings.NewReplacer(
	`"font-family:Liberation Sans;font-variant:normal;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
)

func writeSVG(w io.Writer, size vg.Point, paint func(draw.Canvas)) error {
	page := &svgPage{Canvas: vgsvg.New(size.X, size.Y)}
	c := draw.New(page)
	c.SetColor(color.White)
	c.Fill(c.Path())
	paint(c)
	var svg strings.Builder
	if _, err := page.WriteTo(&svg); err != nil {
		return err
	}
	parts := strings.SplitAfter(svg.String(), "<text ")
	for i, width := range page.widths {
		parts[i] += fmt.Sprintf(`textLength="%.2f" lengthAdjust="spacingAndGlyphs" `, width.Points())
	}
	_, err := svgRepairs.WriteString(w, strings.Join(parts, ""))
	return err
}
