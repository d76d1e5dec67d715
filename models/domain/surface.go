package domain

import (
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

// Keys of conditions that name no single part.
const (
	Rest    = "boundary" // all of the boundary that is neither named nor periodic
	Initial = "initial"  // the space domain at the first time
)

// Surface is where one condition holds.
type Surface struct {
	domain *Domain
	pieces []piece // none for the initial surface
	area   float64

	// A number in (0, 1) picks the piece whose interval holds it.
	edges   []float64
	inverse []float64  // one over the length of each interval
	guide   [256]int32 // the piece at the start of each 256th
}

// Surfaces returns the Surface of each key: a face such as x.min, the name of a
// shape, Rest or Initial. No two overlap. Where a shape's edge lies on a face,
// it belongs to the shape unless a key names the face.
func (d *Domain) Surfaces(keys []input.Text) ([]*Surface, error) {
	pieces := d.pieces(keys)
	surfaces := make([]*Surface, len(keys))
	for i, key := range keys {
		if isKey(keys[:i], key.Value) {
			return nil, key.Errorf("%q is named twice; put its conditions in one list", key.Value)
		}
		s := &Surface{domain: d}
		surfaces[i] = s
		if key.Value == Initial && d.HasTime() {
			s.area = d.fill
			for k := range d.Space() {
				s.area *= d.frame.width(k)
			}
			continue
		}
		for _, p := range pieces {
			if p.part.name == key.Value || key.Value == Rest && !isKey(keys, p.part.name) {
				s.pieces = append(s.pieces, p)
			}
		}
		if s.pieces == nil {
			return nil, d.unreachable(key)
		}
		s.measure()
	}
	return surfaces, nil
}

// unreachable explains why key has no surface.
func (d *Domain) unreachable(key input.Text) error {
	const none = "no point can reach the condition on %q: "
	switch i := d.find(key.Value); {
	case key.Value == Initial:
		return key.Errorf(none+"the problem has no time coordinate", key.Value)
	case key.Value == Rest && d.Space() == 0:
		return key.Errorf(none+"the problem has no space coordinates; use %s", key.Value, Initial)
	case key.Value == Rest:
		return key.Errorf(none+"all of the boundary is periodic or has a condition of its own", key.Value)
	case i >= 0 && d.parts[i].periodic:
		return key.Errorf(none+"that coordinate is periodic", key.Value)
	case i >= 0:
		return key.Errorf(none+"it does not bound the domain, or only where another condition holds", key.Value)
	}
	known := []string{Rest}
	if d.HasTime() {
		known = append(known, Initial)
	}
	for _, p := range d.parts {
		known = append(known, p.name)
	}
	return key.Errorf("%q is not a face or a shape of the domain%s", key.Value, input.Suggest(key.Value, known))
}

// measure gives each piece an interval in proportion to its whole patch, so
// that points are by area once those off the boundary are rejected.
func (s *Surface) measure() {
	whole := 0.0
	s.edges = []float64{0}
	for _, p := range s.pieces {
		s.area += p.share * p.area()
		whole += p.area()
		s.edges = append(s.edges, whole)
	}
	for j := range s.pieces {
		s.edges[j+1] /= whole
		s.inverse = append(s.inverse, 1/(s.edges[j+1]-s.edges[j]))
	}
	for g := range s.guide {
		j, _ := slices.BinarySearch(s.edges[1:], float64(g)/float64(len(s.guide)))
		s.guide[g] = int32(j)
	}
}

func (s *Surface) pick(u float64) int {
	j := int(s.guide[uint8(u*float64(len(s.guide)))])
	for u >= s.edges[j+1] {
		j++
	}
	return j
}

// Area returns the measure of the surface in space; a point counts 1. It is an
// estimate where shapes cut each other in three or more dimensions, and for
// the initial surface of a domain that is not a box.
func (s *Surface) Area() float64 { return s.area }

// Dim returns the dimension of the Sequence that Sample needs.
func (s *Surface) Dim() int {
	d := s.domain
	switch {
	case s.pieces == nil:
		return d.Space()
	case d.Space() <= 2:
		return 1 + d.Dim() - d.Space()
	}
	return 1 + d.Dim()
}

// Sample fills x, a column for each coordinate, with points that are uniform by
// area and in time. Unless it is nil, normal gets their unit outward normals, a
// column for each space coordinate; on the initial surface they are zero.
func (s *Surface) Sample(seq *Sequence, x, normal [][]float64) {
	d := s.domain
	if len(normal) == 0 {
		normal = nil
	}
	if s.pieces != nil {
		for n := 0; n < len(x[0]); {
			n = s.draw(seq, x, normal, n)
		}
		return
	}
	if d.Space() > 0 {
		d.Sample(seq, x[:d.Space()])
	}
	for i := range x[d.Space()] {
		x[d.Space()][i] = d.Min[d.Space()]
	}
	for _, column := range normal {
		clear(column)
	}
}

// draw adds points from index start on, and returns how many x then holds.
func (s *Surface) draw(seq *Sequence, x, normal [][]float64, start int) int {
	d, n := s.domain, len(x[0])
	solid := d.Space() > 2
	picks := seq.scratch.numbers(n - start)
	seq.fill(0, picks)
	first := d.Dim() + 1 - s.Dim() // the first coordinate with numbers of its own
	for k := first; k < d.Dim(); k++ {
		seq.fill(1+k-first, x[k][start:])
		if k >= d.Space() || d.IsBox() {
			d.stretch(k, x[k][start:])
		}
	}
	seq.position += len(picks)

	rejecting := solid && !d.IsBox()
	if rejecting && normal == nil {
		normal = seq.scratch.columns(d.Space(), n)
	}
	if d.Space() == 1 {
		clear(x[0][start:])
	}
	for _, column := range normal {
		clear(column[start:])
	}
	if solid && d.IsBox() {
		for i, u := range picks {
			s.pieces[s.pick(u)].patch.(*face).flatten(x, normal, start+i)
		}
		return n
	}
	kept := start
	for i, u := range picks {
		j := s.pick(u)
		s.pieces[j].place((u-s.edges[j])*s.inverse[j], x, normal, start+i)
		if rejecting && d.bounds(&s.pieces[j], x, normal, start+i, seq.scratch.pair(d.Space())) {
			move(x, kept, start+i)
			move(normal, kept, start+i)
			kept++
		}
	}
	if rejecting {
		return kept
	}
	return n
}

// scratch is memory that drawing reuses from call to call.
type scratch struct {
	picks, points []float64
	normal        [][]float64
}

func (s *scratch) numbers(n int) []float64 { return resize(&s.picks, n) }

func (s *scratch) pair(dim int) []float64 { return resize(&s.points, 2*dim) }

func (s *scratch) columns(dim, n int) [][]float64 {
	for k := range resize(&s.normal, dim) {
		resize(&s.normal[k], n)
	}
	return s.normal
}

func resize[T any](s *[]T, n int) []T {
	*s = slices.Grow((*s)[:0], n)[:n]
	return *s
}
