package plots

import (
	"bytes"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Scatter is a panel of points in a plane.
type Scatter struct {
	Plane
	Colours
	X, Y           []float64
	Values         []float64 // that colour the points; or nil
	XRange, YRange Range
}

func (p Scatter) frame() frame {
	f := p.frameOn(linearScale(p.XRange.orExtent(p.X)).padded(0.02), linearScale(p.YRange.orExtent(p.Y)).padded(0.02))
	if p.Values != nil {
		f.bar = p.bar(p.Values)
	}
	return f
}

// paint stamps dots on a raster, which stays small for any number of them. Those without values darken where they overlap.
func (p Scatter) paint(c draw.Canvas, f frame) {
	const opacity, inks = 0.75, 16
	radius := min(max(30/math.Sqrt(float64(len(p.X))), 0.6), 1.6) // in points
	var colours color.Palette
	for _, shade := range shades(Style(0).tint(255)) {
		colours = append(colours, color.NRGBAModel.Convert(shade))
	}
	if f.bar != nil {
		radius, colours = 2*radius, f.bar.colours
	}
	raster := image.NewPaletted(image.Rect(0, 0, dots(f.size.X), dots(f.size.Y)), colours)
	if f.bar != nil {
		raster.Pix = bytes.Repeat([]byte{blank}, len(raster.Pix))
	}
	radius = vg.Length(radius).Dots(dpi)
	for k := range p.X {
		u := f.x.fraction(p.X[k])
		v := f.y.fraction(p.Y[k])
		if inside := u >= 0 && u <= 1 && v >= 0 && v <= 1; !inside {
			continue
		}
		x := u * float64(raster.Rect.Dx())
		y := (1 - v) * float64(raster.Rect.Dy())
		for j := int(y - radius - 1); j <= int(y+radius+1); j++ {
			for i := int(x - radius - 1); i <= int(x+radius+1); i++ {
				cover := min(radius+0.5-math.Hypot(float64(i)+0.5-x, float64(j)+0.5-y), 1)
				switch ink := float64(raster.ColorIndexAt(i, j)); {
				case f.bar != nil && cover > 0.5:
					raster.SetColorIndex(i, j, f.bar.shade(p.Values[k]))
				case f.bar == nil && cover > 0:
					raster.SetColorIndex(i, j, uint8(ink+(inks-1-ink)*cover*opacity+0.5))
				}
			}
		}
	}
	c.DrawImage(c.Rectangle, raster)
}

func (p Scatter) data() []block {
	b := block{panel: p.Title, names: []string{p.XLabel, p.YLabel}, columns: [][]float64{p.X, p.Y}}
	if p.Values != nil {
		b.names = append(b.names, "value")
		b.columns = append(b.columns, p.Values)
	}
	return []block{b}
}

// Histogram is a panel that counts points on a line.
type Histogram struct {
	Title  string
	Label  string
	Values []float64
	Range  Range
}

const bins = 40

// count returns the middle of each bin and the number of values in it.
func (p Histogram) count() (x scale, middles, counts []float64) {
	x = linearScale(p.Range.orExtent(p.Values))
	middles = make([]float64, bins)
	counts = make([]float64, bins)
	for i := range middles {
		middles[i] = x.Min + (float64(i)+0.5)/bins*(x.Max-x.Min)
	}
	for _, v := range p.Values {
		if u := x.fraction(v); u >= 0 && u <= 1 {
			counts[min(int(u*bins), bins-1)]++
		}
	}
	return x, middles, counts
}

func (p Histogram) frame() frame {
	x, _, counts := p.count()
	return frame{
		title: p.Title, xLabel: p.Label, yLabel: "points",
		x: x.padded(0.02), y: scale{Range: Range{0, 1.05 * max(Extent(counts).Max, 5)}},
		size: vg.Point{X: planeSide, Y: 0.75 * planeSide},
	}
}

func (p Histogram) paint(c draw.Canvas, f frame) {
	x, middles, counts := p.count()
	half := 0.44 * (x.Max - x.Min) / bins
	bars := &plotter.Histogram{FillColor: Style(0).tint(255), LineStyle: noLine}
	for i, middle := range middles {
		top := f.place(middle+half, counts[i])
		bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: f.x.fraction(middle - half), Max: top.X, Weight: top.Y})
	}
	plotOn(c, bars)
}

func (p Histogram) data() []block {
	_, middles, counts := p.count()
	return []block{{panel: p.Title, names: []string{p.Label, "points"}, columns: [][]float64{middles, counts}}}
}
