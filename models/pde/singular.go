package pde

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// Singularity is a point of a problem in two dimensions near which no smooth function has small
// residuals: a re-entrant corner, or a place where the values that the conditions give jump.
type Singularity struct {
	Point   []float64
	Jumps   bool
	Bounded []bool // at a jump, by unknown: a condition gives its value there
}

// Nearness returns a factor that is about 1 away from the point, and within some reach falls like the distance from it.
func (s Singularity) Nearness(d *domain.Domain, x [][]float64, i int, reach float64) float64 {
	distance := d.Distance(s.Point, []float64{x[0][i], x[1][i]})
	return distance / math.Hypot(distance, reach)
}

func (s *Scaling) findSingularities() {
	const most = 4
	d := s.probes[0].domain
	if d.Dim() != 2 {
		return
	}
	corners := d.ReentrantCorners()
	given := s.givenValues()
	for j, values := range given {
		for _, point := range values.jumps(d, s.Amplitude[j]) {
			s.addSingularity(Singularity{Point: snap(d, point, corners), Jumps: true})
		}
	}
	for k := range s.Singularities {
		for _, values := range given {
			s.Singularities[k].Bounded = append(s.Singularities[k].Bounded, values.reach(d, s.Singularities[k].Point))
		}
	}
	for _, corner := range corners {
		s.addSingularity(Singularity{Point: corner})
	}
	s.Singularities = s.Singularities[:min(len(s.Singularities), most)]
}

// jumpCell is the share of the box within which a change counts as a jump.
const jumpCell = 1.0 / 512

func (s *Scaling) addSingularity(found Singularity) {
	d := s.probes[0].domain
	if !slices.ContainsFunc(s.Singularities, func(known Singularity) bool { return d.Distance(known.Point, found.Point) < 10*jumpCell }) {
		s.Singularities = append(s.Singularities, found)
	}
}

// snap moves a point to a corner, or to the faces of the box, if it is that near.
func snap(d *domain.Domain, point []float64, corners [][]float64) []float64 {
	if i := slices.IndexFunc(corners, func(corner []float64) bool { return d.Distance(point, corner) < 2*jumpCell }); i >= 0 {
		return corners[i]
	}
	for c, x := range point {
		for _, face := range []float64{d.Min[c], d.Max[c]} {
			if math.Abs(x-face) < jumpCell*d.Width(c) {
				point[c] = face
			}
		}
	}
	return point
}

// givenValue is what a condition makes an unknown at a point.
type givenValue struct {
	point [2]float64
	value float64
}

type givenValues []givenValue

// givenValues samples, for each unknown, the conditions that hold its value and nothing else.
func (s *Scaling) givenValues() []givenValues {
	const batches = 16
	all := make([]givenValues, len(s.Offset))
	for k, b := range s.probes {
		if !b.IsCondition() || b.IsHandover() {
			continue
		}
		source, points := b.Sequence(0), b.Points(probePoints)
		for range batches {
			b.Sample(source, points)
			for t, term := range b.probe.symbolic.blocks[k].Terms {
				held := b.probe.symbolic.derivativesIn(term.Residual)
				if len(held) == 1 && held[0].IsValue() {
					all[held[0].Unknown] = append(all[held[0].Unknown], s.solveFor(held[0].Unknown, b, t, points)...)
				}
			}
		}
	}
	return all
}

// solveFor returns the values of an unknown at which a term vanishes, taking it for linear.
func (s *Scaling) solveFor(j int, b *blockProbe, term int, points [][]float64) (values givenValues) {
	raised := s.wave(nil)
	raised.offsets = floats.AddTo(s.only(j, 0), s.Offset, s.only(j, s.Amplitude[j]))
	above := b.forcing(points, raised)[term]
	for i, r := range b.forcing(points, s.wave(nil))[term] {
		if value := -r * s.Amplitude[j] / (above[i] - r); numeric.Finite(value) {
			values = append(values, givenValue{[2]float64{points[0][i], points[1][i]}, value})
		}
	}
	return values
}

// jumps returns the points at which the values change by a good part of an amplitude within one small cell.
func (values givenValues) jumps(d *domain.Domain, amplitude float64) (points [][]float64) {
	const share = 0.15
	for _, shift := range []float64{0.25, 0.75} { // an edge of one grid lies within a cell of the other
		firstIn := map[[2]int]givenValue{}
		for _, v := range values {
			var cell [2]int
			for c, x := range v.point {
				cell[c] = int((x-d.Min[c])/d.Width(c)/jumpCell + shift)
			}
			first, seen := firstIn[cell]
			switch {
			case !seen:
				firstIn[cell] = v
			case math.Abs(v.value-first.value) > share*amplitude:
				points = append(points, []float64{(v.point[0] + first.point[0]) / 2, (v.point[1] + first.point[1]) / 2})
			}
		}
	}
	return points
}

// reach tells whether any of the values is given near a point.
func (values givenValues) reach(d *domain.Domain, point []float64) bool {
	return slices.ContainsFunc(values, func(v givenValue) bool { return d.Distance(v.point[:], point) < 4*jumpCell })
}
