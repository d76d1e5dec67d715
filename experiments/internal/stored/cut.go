package stored

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// Centre returns the point that figures cut through: the last time that is solved, the middle of the
// family, and in space the median of the last training points, rounded to a twentieth of the box.
// In one or two dimensions, where a figure shows the whole, that is only where the points crowd.
func Centre(d *domain.Domain, solution pde.Pieces, snapshots table.Table) []float64 {
	centre := d.Middle()
	if d.HasTime() {
		centre[d.Space()] = min(centre[d.Space()], solution[len(solution)-1].End)
	}
	if snapshots.Rows() == 0 {
		return centre
	}
	steps := snapshots.Columns[0]
	first := slices.Index(steps, steps[len(steps)-1])
	for c := range d.Space() {
		last := slices.Sorted(slices.Values(snapshots.Columns[1+c][first:]))
		if quartiles := last[3*len(last)/4] - last[len(last)/4]; d.Dim() <= 2 && quartiles > d.Width(c)/4 {
			continue
		}
		centre[c] = d.Min[c] + d.Width(c)*math.Round(20*(last[len(last)/2]-d.Min[c])/d.Width(c))/20
	}
	return centre
}

// Side is evenly spaced values of one coordinate.
type Side struct {
	Coordinate int
	Values     []float64
}

// Across returns n values over the whole range of a coordinate.
func Across(d *domain.Domain, coordinate, n int) Side {
	return Side{coordinate, floats.Span(make([]float64, n), d.Min[coordinate], d.Max[coordinate])}
}

// Cut is a line or a grid through a point. Its first side runs fastest.
type Cut struct {
	Sides   []Side
	Through []float64
	Points  [][]float64 // those that lie in the domain
	Fixed   string      // the other coordinates, as in "y = 0, t = 1"

	size   int
	inside []int // where each point is on the grid
}

// NewCut returns that along one or two sides.
func NewCut(d *domain.Domain, through []float64, sides ...Side) Cut {
	c := Cut{Sides: sides, Through: through, Points: make([][]float64, d.Dim()), size: 1}
	for _, side := range sides {
		c.size *= len(side.Values)
	}
	point := slices.Clone(through)
	for i := range c.size {
		rest := i
		for _, side := range sides {
			point[side.Coordinate] = side.Values[rest%len(side.Values)]
			rest /= len(side.Values)
		}
		if !d.Contains(point) {
			continue
		}
		c.inside = append(c.inside, i)
		for coordinate, x := range point {
			c.Points[coordinate] = append(c.Points[coordinate], x)
		}
	}
	var fixed []string
	for coordinate, name := range d.Names {
		if !c.Varies(coordinate) {
			fixed = append(fixed, fmt.Sprintf("%s = %.4g", name, through[coordinate]))
		}
	}
	if len(fixed) > 3 {
		fixed = []string{fixed[0], "…", fixed[len(fixed)-1]}
	}
	c.Fixed = strings.Join(fixed, ", ")
	return c
}

// Varies tells whether a coordinate is that of a side.
func (c Cut) Varies(coordinate int) bool {
	return slices.ContainsFunc(c.Sides, func(s Side) bool { return s.Coordinate == coordinate })
}

// Empty tells whether the cut misses the domain.
func (c Cut) Empty() bool { return len(c.inside) == 0 }

// Fill returns the whole grid from the values at the points. It is NaN outside the domain.
func (c Cut) Fill(values []float64) []float64 {
	grid := slices.Repeat([]float64{math.NaN()}, c.size)
	for k, i := range c.inside {
		grid[i] = values[k]
	}
	return grid
}
