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

// Map is a heat map with a colour bar. NaN is left blank.
type Map struct {
	Title          string
	XLabel, YLabel string
	X, Y           []float64 // evenly spaced, ascending
	Values         []float64 // Values[j*len(X)+i] at (X[i], Y[j])
	Colouring      Colouring
	Range          Range // of the colours
}

// Colouring says how values become colours.
type Colouring int

// The values of Colouring.
const (
	Linear      Colouring = iota
	Diverging             // blue below zero, red above
	Logarithmic           // values more than logDecades below the top share the lowest colour
)

const logDecades = 8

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

func sample(m palette.ColorMap) (colours []color.NRGBA) {
	m.SetMax(1)
	for _, c := range m.Palette(255).Colors() {
		colours = append(colours, color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	return colours
}

func (p Map) frame() frame {
	x, y := cellScale(p.X), cellScale(p.Y)
	return frame{title: p.Title, xLabel: p.XLabel, yLabel: p.YLabel, x: x, y: y, size: planeSize(x, y), bar: p.bar()}
}

// cellScale reaches half a cell past the outer grid points.
func cellScale(grid []float64) scale {
	return fitScale(false, grid).padded(0.5 / float64(max(len(grid)-1, 1)))
}

func (p Map) bar() *colourBar {
	values := p.Values
	if p.Range != (Range{}) {
		values = []float64{p.Range.Min, p.Range.Max}
	}
	if p.Colouring == Diverging {
		r := Extent(values)
		size := max(-r.Min, r.Max)
		return &colourBar{linearScale(Range{-size, size}), diverging}
	}
	s := fitScale(p.Colouring == Logarithmic, values)
	if s.log {
		s.Min = max(s.Min, s.Max-logDecades)
	}
	return &colourBar{s, sequential}
}

func (p Map) paint(c draw.Canvas, f frame) {
	if len(p.Values) == 0 {
		return
	}
	// Whole blocks of pixels keep viewers from blurring a coarse grid.
	zoom := max(1, 256/max(len(p.X), len(p.Y)))
	width, height := zoom*len(p.X), zoom*len(p.Y)
	raster := image.NewNRGBA(image.Rect(0, 0, width, height))
	for j := range height {
		for i := range width {
			raster.SetNRGBA(i, height-1-j, f.bar.colour(p.Values[j/zoom*len(p.X)+i/zoom]))
		}
	}
	c.DrawImage(c.Rectangle, raster)
}

func (p Map) data() []block {
	x, y := make([]float64, len(p.Values)), make([]float64, len(p.Values))
	for k := range p.Values {
		x[k], y[k] = p.X[k%len(p.X)], p.Y[k/len(p.X)]
	}
	return []block{{panel: p.Title, names: []string{p.XLabel, p.YLabel, "value"}, columns: [][]float64{x, y, p.Values}}}
}

// colourBar maps values to colours, and shows that beside a panel.
type colourBar struct {
	scale
	colours []color.NRGBA
}

const barOffset, barWidth = 7, 7

func (b colourBar) colour(v float64) color.NRGBA {
	switch {
	case math.IsNaN(v):
		return color.NRGBA{}
	case b.log && v <= 0:
		return b.colours[0]
	}
	return b.colours[int(min(max(b.fraction(v), 0), 1)*float64(len(b.colours)-1)+0.5)]
}

func (b colourBar) width(height vg.Length) vg.Length {
	var widest vg.Length
	for _, t := range b.ticks(height, tickSpacing) {
		widest = max(widest, tickWidth(t.Label))
	}
	return barOffset + barWidth + gap + widest
}

// draw draws the bar to the right of area.
func (b colourBar) draw(area draw.Canvas) {
	c := draw.Crop(area, area.Size().X+barOffset, barOffset+barWidth, 0, 0)
	raster := image.NewNRGBA(image.Rect(0, 0, 1, len(b.colours)))
	for i, colour := range b.colours {
		raster.SetNRGBA(0, len(b.colours)-1-i, colour)
	}
	c.DrawImage(c.Rectangle, raster)
	outline(c)
	for _, t := range b.ticks(c.Size().Y, tickSpacing) {
		if y := c.Y(b.along(t.Value)); !t.IsMinor() {
			c.StrokeLine2(axisLine, c.Max.X, y, c.Max.X+tickLength, y)
			writeTick(c, vg.Point{X: c.Max.X + gap, Y: y - 2.8}, t.Label)
		}
	}
}
