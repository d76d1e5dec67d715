package pde

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// Singularity is a point of a problem in two dimensions near which no smooth function has small
// residuals: a re-entrant corner, the end of a part, or a jump or a kink in the values that the conditions give.
type Singularity struct {
	Point        []float64
	Jumps, Kinks bool   // the values that the conditions give, or only their slope
	Bounded      []bool // at a jump, by unknown: a condition gives its value there
}

// Nearness returns a factor that is about 1 away from the point, and within some reach falls like the distance from it.
func (s Singularity) Nearness(d *domain.Domain, x [][]float64, i int, reach float64) float64 {
	if s.Kinks { // a smooth function follows one well enough
		return 1
	}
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
	for _, corner := range slices.Concat(corners, d.PartEnds(keysOf(s.probes[0].probe.Spec.Conditions))) {
		s.addSingularity(Singularity{Point: corner})
	}
	s.eachGivenValue(func(b *blockProbe, term, unknown int) {
		if b.Kind == Initial && d.Space() == 1 {
			s.findKinks(b, term, unknown)
		}
	})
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

// eachGivenValue visits the conditions that hold the value of one unknown and nothing else.
func (s *Scaling) eachGivenValue(visit func(b *blockProbe, term, unknown int)) {
	for k, b := range s.probes {
		if b.Kind != Boundary && b.Kind != Initial || b.IsHandover() {
			continue
		}
		for t, term := range b.probe.symbolic.blocks[k].Terms {
			held := b.probe.symbolic.derivativesIn(term.Residual)
			if len(held) > 0 && !slices.ContainsFunc(held, func(d Derivative) bool { return !d.IsValue() || d.Unknown != held[0].Unknown }) {
				visit(b, t, held[0].Unknown)
			}
		}
	}
}

// givenValues samples those conditions, by unknown.
func (s *Scaling) givenValues() []givenValues {
	const batches = 16
	all := make([]givenValues, len(s.Offset))
	s.eachGivenValue(func(b *blockProbe, term, unknown int) {
		source := b.Sequence(0)
		points := b.Points(probePoints)
		for range batches {
			b.Sample(source, points)
			all[unknown] = append(all[unknown], s.solveFor(unknown, b, term, points)...)
		}
	})
	return all
}

// findKinks looks along a line of initial or final values for a second difference that stands out from those near it.
func (s *Scaling) findKinks(b *blockProbe, term, unknown int) {
	const batches, standsOut, leastBend, margin = 8, 100, 0.05, 5
	d, n := b.domain, batches*probePoints
	step := d.Width(0) / float64(n)
	points := b.Draw(0, probePoints)
	var line givenValues
	for batch := range batches {
		for i := range points[0] {
			points[0][i] = d.Min[0] + step*(float64(batch*probePoints+i)+0.5)
		}
		line = append(line, s.solveFor(unknown, b, term, points)...)
	}
	if len(line) < n {
		return
	}
	bend := func(i int) float64 {
		return math.Abs(line[(i+n-1)%n].value - 2*line[(i+n)%n].value + line[(i+n+1)%n].value)
	}
	for i := range n {
		own, next := bend(i), bend(i+1)
		atEnds := i < margin || i >= n-margin
		if atEnds && !d.Periodic[0] || own+next < max(bend(i-1)+own, next+bend(i+2)) {
			continue
		}
		if own+next < max(standsOut*(bend(i-3)+bend(i+4)), leastBend*s.Amplitude[unknown]/float64(n)) {
			continue
		}
		places := []float64{line[i].point[0] + step*next/(own+next)}
		if atEnds {
			places = []float64{d.Min[0], d.Max[0]}
		}
		for _, x := range places {
			s.addSingularity(Singularity{Point: []float64{x, points[1][0]}, Kinks: true})
		}
	}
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
