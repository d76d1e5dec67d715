package evaluate

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/spline"
)

// Near a singularity the residual cannot become small, and plain least squares would bend the whole
// solution to it. So the rows fade there, as in a weighted Sobolev norm, and the cells shrink geometrically.

// fading returns the factor on a residual of some order at the i'th point. With r for the distance, it is rᵐ⁻ˢ
// for an order m, where the solution has about s derivatives. A condition counts as half an order more.
func (e *estimator) fading(x [][]float64, i int, order float64) float64 {
	factor := 1.0
	for _, s := range e.Scaling.Singularities {
		smoothness, reach := 0.75, 0.05
		if s.Jumps {
			smoothness, reach = 0, 0.2
		}
		factor *= math.Pow(s.Nearness(e.Domain, x, i, reach), max(0, order-smoothness))
	}
	return factor
}

// fade applies that factor to some rows. Those in slender cells, which run from a singularity
// across the box, count less too: they would be so stiff that rounding drowned the rest.
func (s *splineSystem) fade(set rowSet) {
	const slender = 4
	if s.Scaling.Singularities == nil {
		return
	}
	for t, term := range set.terms {
		order := 0.0
		for _, d := range term.Derivatives {
			order = max(order, float64(d.Order(s.Domain.Dim())))
		}
		for i := range set.factors[t] {
			if set.block.IsCondition() {
				set.factors[t][i] *= s.fading(set.x, i, order+0.5)
				continue
			}
			aspect := s.mesh.widthAt(0, set.x[0][i]) / s.mesh.widthAt(1, set.x[1][i]) * s.Domain.Width(1) / s.Domain.Width(0)
			set.factors[t][i] *= s.fading(set.x, i, order) * math.Sqrt(min(1, slender*aspect, slender/aspect))
		}
	}
}

// measuredOn returns the points on which an unknown's error counts. At a jump,
// one that no condition bounds, such as a pressure, may have no mean square.
func (e *estimator) measuredOn(q quadrature, unknown int) quadrature {
	const reach, power = 0.03, 4
	for _, s := range e.Scaling.Singularities {
		if s.Jumps && !s.Bounded[unknown] {
			q.weights = slices.Clone(q.weights)
			for i := range q.weights {
				q.weights[i] *= math.Pow(s.Nearness(e.Domain, q.x, i, reach), power)
			}
		}
	}
	return q
}

// crowdSingularities gives the finest cells points on a surface too. Near a singularity the surface is taken
// for straight, and the innermost points are replaced by ever smaller copies of the ring around them.
func (e *estimator) crowdSingularities(q quadrature) quadrature {
	const radius, shrink, copies = 0.006, 4, 5
	for _, s := range e.Scaling.Singularities {
		var kept, ring []int
		for i := range q.weights {
			distance := e.Domain.Distance(s.Point, []float64{q.x[0][i], q.x[1][i]})
			if distance > radius/shrink {
				kept = append(kept, i)
			}
			if distance > radius/shrink && distance <= radius {
				ring = append(ring, i)
			}
		}
		columns := graph.Pick(append(slices.Clone(q.x), q.weights), slices.Concat(kept, slices.Repeat(ring, copies)))
		q = quadrature{columns[:len(q.x)], columns[len(q.x)]}
		for i := len(kept); i < len(q.weights); i++ {
			scale := math.Pow(shrink, -float64(1+(i-len(kept))/len(ring)))
			for c, centre := range s.Point {
				q.x[c][i] = centre + scale*(q.x[c][i]-centre)
			}
			q.weights[i] *= scale
		}
	}
	return q
}

// gradeToSingularities gives a mesh an edge at each singularity, and cells that shrink toward
// it. The finest are some share of the cell that holds it in an earlier mesh, as far as rounding allows.
func (e *estimator) gradeToSingularities(m, earlier mesh, share float64) mesh {
	graded := slices.Clone(m)
	for c := range m {
		var done []float64
		for _, s := range e.Scaling.Singularities {
			x, finest := s.Point[c], 3e-5 // of the box
			if s.Kinks {
				finest = 1e-5
			}
			if !e.Thin(c) && !slices.Contains(done, x) {
				graded[c] = gradeToward(graded[c], x, max(share*earlier.widthAt(c, x), finest*e.Domain.Width(c)))
				done = append(done, x)
			}
		}
	}
	return graded
}

// gradeToward replaces the edges near x by ones whose cells grow from the finest width until they are as wide as the old ones.
func gradeToward(edges []float64, x, finest float64) []float64 {
	const growth = 1.6
	low, high := edges[0], edges[len(edges)-1]
	graded := slices.Clone(edges)
	for _, end := range []float64{low, high} {
		side := math.Copysign(1, end-x)
		room := math.Abs(end - x)
		var added []float64
		distance, width := 0.0, finest
		for distance+2*width < room {
			cell := spline.CellAt(edges, x+side*(distance+width))
			if added != nil && width > edges[cell+1]-edges[cell] {
				break
			}
			distance += width
			width *= growth
			added = append(added, x+side*distance)
		}
		cleared := distance + width/growth/2
		graded = slices.DeleteFunc(graded, func(edge float64) bool {
			return edge != end && side*(edge-x) > 0 && side*(edge-x) < cleared && room > 0
		})
		graded = append(graded, added...)
	}
	graded = append(graded, x)
	slices.Sort(graded)
	return slices.Compact(graded)
}
