package plots

import (
	"image"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Scatter is a panel of points in a plane.
type Scatter struct {
	Title          string
	XLabel, YLabel string
	X, Y           []float64
	XRange, YRange Range
}

func (p Scatter) frame() frame {
	x, y := linearScale(p.XRange.orExtent(p.X)).padded(0.02), linearScale(p.YRange.orExtent(p.Y)).padded(0.02)
	return frame{title: p.Title, xLabel: p.XLabel, yLabel: p.YLabel, x: x, y: y, size: planeSize(x, y)}
}

// paint stamps translucent dots on a raster, which stays small for any number of them.
func (p Scatter) paint(c draw.Canvas, f frame) {
	const pixelsPerPoint, opacity = 4, 0.75
	radius := pixelsPerPoint * min(max(30/math.Sqrt(float64(len(p.X))), 0.6), 1.6)
	raster := image.NewNRGBA(image.Rect(0, 0, int(f.size.X*pixelsPerPoint), int(f.size.Y*pixelsPerPoint)))
	for k := range p.X {
		u, v := f.x.fraction(p.X[k]), f.y.fraction(p.Y[k])
		if inside := u >= 0 && u <= 1 && v >= 0 && v <= 1; !inside {
			continue
		}
		x, y := u*float64(raster.Rect.Dx()), (1-v)*float64(raster.Rect.Dy())
		for j := int(y - radius - 1); j <= int(y+radius+1); j++ {
			for i := int(x - radius - 1); i <= int(x+radius+1); i++ {
				if cover := min(radius+0.5-math.Hypot(float64(i)+0.5-x, float64(j)+0.5-y), 1); cover > 0 {
					alpha := float64(raster.NRGBAAt(i, j).A)
					raster.SetNRGBA(i, j, Style(0).tint(uint8(alpha+(255-alpha)*cover*opacity)))
				}
			}
		}
	}
	c.DrawImage(c.Rectangle, raster)
}

func (p Scatter) data() []block {
	return []block{{panel: p.Title, names: []string{p.XLabel, p.YLabel}, columns: [][]float64{p.X, p.Y}}}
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
	middles, counts = make([]float64, bins), make([]float64, bins)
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
	c.SetColor(Style(0).tint(255))
	for i, middle := range middles {
		c.Fill(vg.Rectangle{Min: f.at(c, middle-half, 0), Max: f.at(c, middle+half, counts[i])}.Path())
	}
}

func (p Histogram) data() []block {
	_, middles, counts := p.count()
	return []block{{panel: p.Title, names: []string{p.Label, "points"}, columns: [][]float64{middles, counts}}}
}
