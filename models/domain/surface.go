package domain

import (
	"math"
	"slices"
)

// Keys of conditions that name no single part.
const (
	Rest    = "boundary" // all of the boundary that is neither named nor periodic
	Initial = "initial"  // the space domain at the first time
	Final   = "final"    // and at the last
)

// Surface is where one condition holds.
type Surface struct {
	domain *Domain
	pieces []piece
	fixed  []float64                          // of a surface without pieces: the value of each coordinate, or NaN if that is free
	inner  bool                               // it is a border between regions
	keep   func(x, normal [][]float64) []bool // which points of the pieces belong to it; nil for all
	area   float64

	// A number in (0, 1) picks the piece whose interval holds it.
	edges   []float64
	inverse []float64  // one over the length of each interval
	guide   [256]int32 // the piece at the start of each 256th
}

// filter keeps, of the points from start to end, those that belong to the surface, and returns where they now end.
func (s *Surface) filter(x, normal [][]float64, start, end int) int {
	part := func(all [][]float64) (some [][]float64) {
		for _, column := range all {
			some = append(some, column[start:end])
		}
		return some
	}
	kept := start
	for i, belongs := range s.keep(part(x), part(normal)) {
		if belongs {
			move(x, kept, start+i)
			move(normal, kept, start+i)
			kept++
		}
	}
	return kept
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
		return d.Dim()
	case d.Space() <= 2:
		return 1 + d.Dim() - d.Space()
	}
	return 1 + d.Dim()
}

// Sample fills x, a column for each coordinate, with points that are uniform by
// area and in time. Unless it is nil, normal gets their unit outward normals, a
// column for each space coordinate; at a point or at one time they are zero.
func (s *Surface) Sample(seq *Sequence, x, normal [][]float64) {
	d := s.domain
	if len(normal) == 0 {
		normal = nil
	}
	if s.pieces == nil {
		s.sampleFixed(seq, x, normal)
		return
	}
	if s.keep != nil && normal == nil {
		normal = columns(d.Space(), len(x[0]))
	}
	for n := 0; n < len(x[0]); {
		start := n
		n = s.draw(seq, x, normal, start)
		if s.keep != nil {
			n = s.filter(x, normal, start, n)
		}
	}
}

func (s *Surface) sampleFixed(seq *Sequence, x, normal [][]float64) {
	s.domain.Sample(seq, x)
	for k, value := range s.fixed {
		for i := 0; !math.IsNaN(value) && i < len(x[k]); i++ {
			x[k][i] = value
		}
	}
	for _, column := range normal {
		clear(column)
	}
}

// Trace returns n points with their normals, at the domain's Middle in time and the family. In a plane they follow each other along the surface.
func (s *Surface) Trace(n int) (x, normal [][]float64) {
	d := s.domain
	if d.Space() != 2 || s.pieces == nil {
		x = columns(d.Dim(), n)
		normal = columns(d.Space(), n)
		s.Sample(NewSequence(Sobol, s.Dim(), 0), x, normal)
	} else {
		x, normal = s.along(n)
	}
	for k := d.Space(); k < d.Dim(); k++ {
		if s.fixed == nil || math.IsNaN(s.fixed[k]) {
			x[k] = slices.Repeat(d.Middle()[k:k+1], len(x[k]))
		}
	}
	return x, normal
}

// along returns about n points at equal steps along a surface in a plane.
func (s *Surface) along(n int) (x, normal [][]float64) {
	d, whole := s.domain, 0.0
	for _, p := range s.pieces {
		whole += p.area()
	}
	n = int(math.Round(float64(n) * whole / s.area))
	x = columns(d.Dim(), n)
	normal = columns(d.Space(), n)
	for i := range n {
		u := (float64(i) + 0.5) / float64(n)
		j := s.pick(u)
		s.pieces[j].place((u-s.edges[j])*s.inverse[j], x, normal, i)
	}
	if s.keep != nil {
		n = s.filter(x, normal, 0, n)
	}
	for _, all := range [][][]float64{x, normal} {
		for k := range all {
			all[k] = all[k][:n]
		}
	}
	return x, normal
}

// draw adds points from index start on, and returns how many x then holds.
func (s *Surface) draw(seq *Sequence, x, normal [][]float64, start int) int {
	d, n := s.domain, len(x[0])
	solid := d.Space() > 2
	onBox := d.IsBox() && !s.inner
	picks := seq.scratch.numbers(n - start)
	seq.fill(0, picks)
	first := d.Dim() + 1 - s.Dim() // the first coordinate with numbers of its own
	for k := first; k < d.Dim(); k++ {
		seq.fill(1+k-first, x[k][start:])
		if k >= d.Space() || onBox {
			d.stretch(k, x[k][start:])
		}
	}
	seq.position += len(picks)

	rejecting := solid && !d.IsBox() && !s.inner
	if rejecting && normal == nil {
		normal = seq.scratch.columns(d.Space(), n)
	}
	if d.Space() == 1 {
		clear(x[0][start:])
	}
	for _, column := range normal {
		clear(column[start:])
	}
	if solid && onBox {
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
