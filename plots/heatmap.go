package plots

import (
	"image"

	"gonum.org/v1/plot/vg/draw"
)

// Plane is the axes of a Map or a Scatter.
type Plane struct {
	Title          string
	XLabel, YLabel string
	ToScale        bool // both axes are lengths, so that a circle must look round
}

func (p Plane) frameOn(x, y scale) frame {
	size, toScale := planeSize(x.Range, y.Range, p.ToScale)
	return frame{title: p.Title, xLabel: p.XLabel, yLabel: p.YLabel, x: x, y: y, size: size, toScale: toScale}
}

// Resolution returns the points along each side at which a Map on some ranges has one for each dot of a print.
func (p Plane) Resolution(x, y Range) (columns, rows int) {
	size, _ := planeSize(x, y, p.ToScale)
	return dots(size.X), dots(size.Y)
}

// Map is a heat map with a colour bar. NaN is left blank.
type Map struct {
	Plane
	Colours
	X, Y   []float64    // evenly spaced, ascending
	Values []float64    // Values[j*len(X)+i] at (X[i], Y[j])
	Flow   [2][]float64 // a velocity, like Values, whose streamlines are drawn; or nil
}

func (p Map) frame() frame {
	f := p.frameOn(fitScale(false, p.X), fitScale(false, p.Y))
	f.bar = p.bar(p.Values)
	return f
}

// paint gives each dot the nearest value, since viewers would blur a coarser raster.
func (p Map) paint(c draw.Canvas, f frame) {
	if len(p.Values) == 0 {
		return
	}
	width, height := dots(f.size.X), dots(f.size.Y)
	nearest := func(dot, dots, points int) int { return ((2*dot+1)*(points-1) + dots) / (2 * dots) }
	raster := image.NewPaletted(image.Rect(0, 0, width, height), f.bar.colours)
	for j := range height {
		row := p.Values[nearest(height-1-j, height, len(p.Y))*len(p.X):]
		for i := range width {
			raster.Pix[j*width+i] = f.bar.shade(row[nearest(i, width, len(p.X))])
		}
	}
	c.DrawImage(c.Rectangle, raster)
	if p.Flow[0] != nil {
		p.paintStreamlines(c)
	}
}

// data thins a fine grid.
func (p Map) data() []block {
	const most = 48 // along a side
	var x, y, values []float64
	for j := 0; j < len(p.Y); j += 1 + (len(p.Y)-1)/most {
		for i := 0; i < len(p.X); i += 1 + (len(p.X)-1)/most {
			x = append(x, p.X[i])
			y = append(y, p.Y[j])
			values = append(values, p.Values[j*len(p.X)+i])
		}
	}
	return []block{{panel: p.Title, names: []string{p.XLabel, p.YLabel, "value"}, columns: [][]float64{x, y, values}}}
}
