package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// tracer follows the flow of a Map. Its points are in the units of the page, from the panel's lower left corner.
type tracer struct {
	Map
	size  r2.Vec
	taken map[[2]int]int // by cell, the line that has passed through it
}

const lineSpacing, traceStep = 4.5, 0.5

// streamlines returns lines along the flow, each of which ends where it meets another.
func (p Map) streamlines(size vg.Point) (lines [][]r2.Vec) {
	const leastLength = 5 * lineSpacing
	t := tracer{p, r2.Vec{X: size.X.Points(), Y: size.Y.Points()}, map[[2]int]int{}}
	for x := lineSpacing / 2; x < t.size.X; x += lineSpacing {
		for y := lineSpacing / 2; y < t.size.Y; y += lineSpacing {
			seed, id := r2.Vec{X: x, Y: y}, len(lines)+1
			if t.taken[cellOf(seed)] != 0 {
				continue
			}
			line := t.trace(seed, -traceStep, id)
			slices.Reverse(line)
			line = append(line, t.trace(seed, traceStep, id)...)
			if float64(len(line))*traceStep >= leastLength {
				lines = append(lines, line)
				continue
			}
			for _, point := range line {
				delete(t.taken, cellOf(point))
			}
		}
	}
	return lines
}

func cellOf(p r2.Vec) [2]int { return [2]int{int(p.X / lineSpacing), int(p.Y / lineSpacing)} }

// trace takes steps of the midpoint rule until the line leaves the domain, meets another, or closes.
func (t tracer) trace(from r2.Vec, step float64, id int) (line []r2.Vec) {
	const mostInCell = 4 * lineSpacing / traceStep // more means that it has come to rest
	inCell := 0
	for at := from; inCell < mostInCell; inCell++ {
		line = append(line, at)
		t.taken[cellOf(at)] = id
		middle := r2.Add(at, r2.Scale(step/2, t.direction(at)))
		next := r2.Add(at, r2.Scale(step, t.direction(middle)))
		if math.IsNaN(t.direction(next).X) {
			break
		}
		if cellOf(next) != cellOf(at) {
			if t.taken[cellOf(next)] != 0 {
				break
			}
			inCell = 0
		}
		at = next
	}
	return line
}

// direction interpolates the flow, and returns it at unit length. It is NaN outside the domain.
func (t tracer) direction(at r2.Vec) r2.Vec {
	columns, rows := len(t.X), len(t.Y)
	x := at.X / t.size.X * float64(columns-1)
	y := at.Y / t.size.Y * float64(rows-1)
	if inside := x >= 0 && x < float64(columns-1) && y >= 0 && y < float64(rows-1); !inside {
		return r2.Vec{X: math.NaN(), Y: math.NaN()}
	}
	i, right := math.Modf(x)
	j, up := math.Modf(y)
	k := int(j)*columns + int(i)
	interpolate := func(v []float64) float64 {
		return (1-up)*((1-right)*v[k]+right*v[k+1]) + up*((1-right)*v[k+columns]+right*v[k+columns+1])
	}
	return r2.Unit(r2.Vec{
		X: interpolate(t.Flow[0]) * t.size.X / (t.X[columns-1] - t.X[0]),
		Y: interpolate(t.Flow[1]) * t.size.Y / (t.Y[rows-1] - t.Y[0]),
	})
}

// paintStreamlines draws each with an arrowhead at its middle.
func (p Map) paintStreamlines(c draw.Canvas) {
	const thinning, headLength, headWidth = 3, 2.6, 1.0
	style := draw.LineStyle{Color: color.White, Width: 0.45}
	onPage := func(v r2.Vec) vg.Point { return c.Min.Add(vg.Point{X: vg.Length(v.X), Y: vg.Length(v.Y)}) }
	for _, line := range p.streamlines(c.Size()) {
		var points []vg.Point
		for part := range slices.Chunk(line, thinning) {
			points = append(points, onPage(part[0]))
		}
		c.StrokeLines(style, points)
		base := line[len(line)/2]
		along := r2.Unit(r2.Sub(line[len(line)/2+2], base))
		across := r2.Vec{X: -along.Y * headWidth, Y: along.X * headWidth}
		tip := r2.Add(base, r2.Scale(headLength, along))
		c.FillPolygon(style.Color, []vg.Point{onPage(r2.Add(base, across)), onPage(tip), onPage(r2.Sub(base, across))})
	}
}
