package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Colours says how values become colours.
type Colours struct {
	Colouring Colouring
	Range     Range
}

// Colouring is a kind of colour scale.
type Colouring int

// The values of Colouring.
const (
	Linear      Colouring = iota
	Diverging             // blue below zero, red above
	Logarithmic           // values more than logDecades below the top share the lowest colour
)

const logDecades = 8

// Each palette has the colours of a scale, and then a clear one for NaN.
const shadeCount, blank = 255, 255

var sequential, diverging = sample(viridis()), sample(moreland.SmoothBlueRed())

// viridis interpolates nine colours of the map of that name.
func viridis() palette.ColorMap {
	var stops []color.Color
	for _, rgb := range []uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725} {
		stops = append(stops, color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255})
	}
	m, err := moreland.NewLuminance(stops)
	if err != nil {
		panic(err) // the stops rise in luminance
	}
	return m
}

func sample(m palette.ColorMap) (colours color.Palette) {
	m.SetMax(1)
	for _, c := range m.Palette(shadeCount).Colors() {
		colours = append(colours, color.NRGBAModel.Convert(c))
	}
	return append(colours, color.NRGBA{R: 255, G: 255, B: 255})
}

func (c Colours) bar(values []float64) *colourBar {
	if c.Range != (Range{}) {
		values = []float64{c.Range.Min, c.Range.Max}
	}
	if c.Colouring == Diverging {
		r := Extent(values)
		size := max(-r.Min, r.Max)
		return &colourBar{linearScale(Range{-size, size}), diverging}
	}
	s := fitScale(c.Colouring == Logarithmic, values)
	if s.log && c.Range == (Range{}) {
		s.Min = max(s.Min, s.Max-logDecades)
	}
	return &colourBar{s, sequential}
}

// colourBar maps values to colours, and shows that beside a panel.
type colourBar struct {
	scale
	colours color.Palette
}

const barOffset, barWidth, barTickSpacing = 7, 7, 12

// shade returns a value's index in the palette.
func (b colourBar) shade(v float64) uint8 {
	switch {
	case math.IsNaN(v):
		return blank
	case b.log && v <= 0:
		return 0
	}
	return uint8(min(max(b.fraction(v), 0), 1)*(shadeCount-1) + 0.5)
}

func (b colourBar) width(height vg.Length) vg.Length {
	var widest vg.Length
	for _, t := range b.ticks(height, barTickSpacing) {
		widest = max(widest, tickWidth(t.Label))
	}
	return barOffset + barWidth + gap + widest
}

// draw draws the bar to the right of area.
func (b colourBar) draw(area draw.Canvas) {
	c := draw.Crop(area, area.Size().X+barOffset, barOffset+barWidth, 0, 0)
	raster := image.NewPaletted(image.Rect(0, 0, dots(barWidth), dots(c.Size().Y)), b.colours)
	for k := range raster.Pix {
		raster.Pix[k] = uint8((len(raster.Pix) - 1 - k) / raster.Stride * shadeCount / raster.Rect.Dy())
	}
	c.DrawImage(c.Rectangle, raster)
	outline(c)
	for _, t := range b.ticks(c.Size().Y, barTickSpacing) {
		if y := c.Y(b.along(t.Value)); !t.IsMinor() {
			c.StrokeLine2(axisLine, c.Max.X, y, c.Max.X+tickLength, y)
			writeTick(c, vg.Point{X: c.Max.X + gap, Y: y - 2.8}, t.Label)
		}
	}
}
