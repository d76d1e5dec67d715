package domain

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/input"
	"gonum.org/v1/gonum/spatial/r2"
)

// MaxCorners is the most corners that a polygon may have.
const MaxCorners = 1000

// polygon is a simple polygon, convex or not.
type polygon struct {
	corners []vec // anticlockwise
	scale   vec   // one over the widths of the domain's box
}

func (r shapeReader) polygon(texts [][2]input.Text) (shape, error) {
	if len(r.frame.min) != 2 {
		return nil, r.errorf("is a polygon, which needs 2 space coordinates, not %d", len(r.frame.min))
	}
	if len(texts) > MaxCorners {
		return nil, r.errorf("has %d corners; the limit is %d", len(texts), MaxCorners)
	}
	var corners []vec
	for _, text := range texts {
		p, err := r.point("a corner", text[:])
		if err != nil {
			return nil, err
		}
		corners = append(corners, vec{X: p[0], Y: p[1]})
	}
	corners = slices.Compact(corners)
	if last := len(corners) - 1; last > 0 && corners[0] == corners[last] {
		corners = corners[:last]
	}
	n, area := len(corners), 0.0
	for i, a := range corners {
		b := corners[(i+1)%n]
		area += turn(corners[0], a, b)
		for j := i + 2; j < n && (j+1)%n != i; j++ {
			if c, d := corners[j], corners[(j+1)%n]; meet(a, b, c, d) {
				return nil, r.errorf("crosses itself: the edge from (%g, %g) to (%g, %g) meets the edge from (%g, %g) to (%g, %g); list the corners in order around it",
					a.X, a.Y, b.X, b.Y, c.X, c.Y, d.X, d.Y)
			}
		}
	}
	if area == 0 {
		return nil, r.errorf("needs at least 3 corners that are not on one line")
	}
	if area < 0 {
		slices.Reverse(corners)
	}
	return &polygon{corners, vec{X: 1 / r.frame.width(0), Y: 1 / r.frame.width(1)}}, nil
}

// turn is twice the area of the triangle abc, positive if it is anticlockwise.
func turn(a, b, c vec) float64 { return r2.Cross(r2.Sub(b, a), r2.Sub(c, a)) }

// meet tells whether the segments ab and cd have a point in common.
func meet(a, b, c, d vec) bool {
	overlap := func(a, b, c, d float64) bool { return min(a, b) <= max(c, d) && min(c, d) <= max(a, b) }
	return overlap(a.X, b.X, c.X, d.X) && overlap(a.Y, b.Y, c.Y, d.Y) &&
		turn(a, b, c)*turn(a, b, d) <= 0 && turn(c, d, a)*turn(c, d, b) <= 0
}

// gap takes its sign from the number of edges that a ray from p crosses.
func (g *polygon) gap(p []float64) float64 {
	fromP := func(c vec) vec { return vec{X: (c.X - p[0]) * g.scale.X, Y: (c.Y - p[1]) * g.scale.Y} }
	sign, nearest := 1.0, math.Inf(1)
	a := fromP(g.corners[len(g.corners)-1])
	for _, corner := range g.corners {
		b := fromP(corner)
		edge, cross := r2.Sub(b, a), r2.Cross(a, b)
		if (a.Y > 0) != (b.Y > 0) && (cross > 0) == (edge.Y > 0) {
			sign = -sign
		}
		square := r2.Norm2(b)
		if r2.Dot(a, edge) < 0 && r2.Dot(b, edge) > 0 {
			square = cross * cross / r2.Norm2(edge)
		}
		nearest, a = min(nearest, square), b
	}
	return sign * math.Sqrt(nearest)
}

func (g *polygon) surface(sign float64) []patch {
	edges := make([]patch, len(g.corners))
	for i, a := range g.corners {
		span := r2.Sub(g.corners[(i+1)%len(g.corners)], a)
		edges[i] = &segment{a, span, r2.Scale(sign/r2.Norm(span), vec{X: span.Y, Y: -span.X})}
	}
	return edges
}
