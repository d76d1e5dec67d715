// Package domain describes where a problem lives and draws points there.
//
// A Domain is a box, optionally cut down to a union of shapes and pierced by
// holes, over an optional range of time. A Surface is the part of its boundary
// that one condition holds on. Both take their numbers from a Sequence, which
// holds all the state: a Domain and a Surface are safe for concurrent use.
//
// Points are columns, one slice a coordinate.
package domain

import (
	"math"
	"slices"
	"sync"

	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/internal/sequence"
)

const (
	// MaxShapes is the most shapes and holes that a domain may have.
	MaxShapes = 256
	// MaxRegions is the most regions that it may have.
	MaxRegions = 8
	// MinFill is the least share of its box that a domain may fill, since
	// points are drawn in the box and rejected.
	MinFill = 1e-3
)

// Tolerances, in widths of the box.
const (
	roundOff    = 1e-12 // of a computed point
	writtenDown = 1e-6  // of a point from a file
)

// Domain is a region of space over a range of time.
type Domain struct {
	Names    []string
	Min, Max []float64
	Periodic []bool
	Regions  []string // each that holds some of it; Elsewhere alone if none is named

	hasTime        bool
	regions, zones []zone
	landmarks      []landmark
	frame          *box // the space part of the box
	inside, holes  []shape
	parts          []part
	fill           float64
	points         sync.Pool // of *[]float64, one point each
}

// New checks a Spec and builds its domain.
func New(spec Spec) (*Domain, error) {
	d := &Domain{Names: spec.Names, Min: spec.Min, Max: spec.Max, Periodic: make([]bool, len(spec.Names)), fill: 1}
	copy(d.Periodic, spec.Periodic)
	if d.Dim() == 0 {
		return nil, input.Errorf(spec.At, "the problem has no coordinates")
	}
	for k, name := range d.Names {
		if width := d.Max[k] - d.Min[k]; !(width > 0) || math.IsInf(width, 0) {
			return nil, input.Errorf(spec.At, "the range of %s, [%g, %g], must be finite and rising", name, d.Min[k], d.Max[k])
		}
	}
	d.hasTime = spec.Time
	space := d.Dim() - spec.Family
	if spec.Time {
		space--
	}
	d.frame = &box{min: d.Min[:space], max: d.Max[:space]}
	d.frame.frame = d.frame
	d.points.New = func() any { return new(make([]float64, d.Dim())) }
	if err := d.addParts(spec); err != nil {
		return nil, err
	}
	if d.IsBox() {
		return d, d.addZones(spec)
	}
	const trials = 1 << 14
	x := columns(space, trials)
	d.drawBox(NewSequence(Sobol, space, 0), x, 0)
	d.fill = float64(d.Keep(x)) / trials
	if d.fill < MinFill {
		return nil, input.Errorf(spec.At, "the domain is empty, all hole, or under %g%% of the box of its coordinates; check the shapes, or narrow the ranges", 100*MinFill)
	}
	return d, d.addZones(spec)
}

// Dim returns the number of coordinates, with time and the family.
func (d *Domain) Dim() int { return len(d.Names) }

// Space returns the number of space coordinates. They come first.
func (d *Domain) Space() int { return len(d.frame.min) }

// HasTime tells whether there is a time coordinate. Its index is Space().
func (d *Domain) HasTime() bool { return d.hasTime }

// HasFamily tells whether more coordinates follow those of space and time.
func (d *Domain) HasFamily() bool { return d.Dim() > d.Space()+1 || d.Dim() > d.Space() && !d.hasTime }

// Middle returns the centre of the box, but at the last time.
func (d *Domain) Middle() []float64 {
	middle := make([]float64, d.Dim())
	for k := range middle {
		middle[k] = (d.Min[k] + d.Max[k]) / 2
	}
	if d.hasTime {
		middle[d.Space()] = d.Max[d.Space()]
	}
	return middle
}

// Faces names the two faces of a space coordinate.
func (d *Domain) Faces(k int) []string { return []string{d.Names[k] + ".min", d.Names[k] + ".max"} }

// Width returns the length of the range of coordinate k.
func (d *Domain) Width(k int) float64 { return d.Max[k] - d.Min[k] }

// IsBox tells whether the domain has no shapes and no holes.
func (d *Domain) IsBox() bool { return len(d.inside)+len(d.holes) == 0 }

// Fill returns the share of the box that the domain fills, as estimated from
// 16,384 points.
func (d *Domain) Fill() float64 { return d.fill }

// Contains tells whether point is in the domain or on its boundary, give or
// take a millionth of the box.
func (d *Domain) Contains(point []float64) bool { return d.contains(point, writtenDown) }

func (d *Domain) contains(p []float64, tolerance float64) bool {
	for k, v := range p {
		if lower, upper := d.widened(k, tolerance); !(v >= lower && v <= upper) {
			return false
		}
	}
	if !d.inShapes(p, tolerance) {
		return false
	}
	gap := d.holeGap(p)
	return gap > tolerance || gap >= -tolerance && d.openNear(p, tolerance)
}

func (d *Domain) widened(k int, tolerance float64) (lower, upper float64) {
	slack := tolerance * (d.Max[k] - d.Min[k])
	return d.Min[k] - slack, d.Max[k] + slack
}

func (d *Domain) inShapes(p []float64, tolerance float64) bool {
	return len(d.inside) == 0 || slices.ContainsFunc(d.inside, func(s shape) bool { return s.gap(p) <= tolerance })
}

func (d *Domain) holeGap(p []float64) float64 {
	gap := math.Inf(1)
	for _, hole := range d.holes {
		gap = min(gap, hole.gap(p))
	}
	return gap
}

// openNear tells whether any of the domain lies around p, a point on the edge
// of a hole. None does where the hole meets the outside or another hole.
func (d *Domain) openNear(p []float64, tolerance float64) bool {
	buffer := d.points.Get().(*[]float64)
	defer d.points.Put(buffer)
	q := (*buffer)[:d.Space()]
	for try := range 256 {
		for k := range q {
			step := 100 * tolerance * d.frame.width(k) * (2*sequence.Unit(sequence.Hash(uint64(k), uint64(try))) - 1)
			q[k] = min(max(p[k]+step, d.Min[k]), d.Max[k])
		}
		if d.holeGap(q) > tolerance && d.inShapes(q, tolerance) {
			return true
		}
	}
	return false
}

// Keep moves the points of x that are in the domain or on its boundary to the
// front, in order, and the entries of the columns also with them. It returns
// how many there are. Unlike Contains, it forgives only round-off.
func (d *Domain) Keep(x [][]float64, also ...[]float64) int { return d.keep(x, also, 0) }

// keep is Keep for the points from index start on.
func (d *Domain) keep(x, also [][]float64, start int) int {
	if d.IsBox() && d.allInBox(x) {
		return len(x[0])
	}
	buffer := d.points.Get().(*[]float64)
	defer d.points.Put(buffer)
	p, n := (*buffer)[:len(x)], start
	for i := start; i < len(x[0]); i++ {
		if d.contains(gather(p, x, i), roundOff) {
			move(x, n, i)
			move(also, n, i)
			n++
		}
	}
	return n
}

func (d *Domain) allInBox(x [][]float64) bool {
	for k, column := range x {
		lower, upper := d.widened(k, roundOff)
		for _, v := range column {
			if !(v >= lower && v <= upper) {
				return false
			}
		}
	}
	return true
}

// Sample fills x with uniform points of the domain. seq has Dim dimensions.
func (d *Domain) Sample(seq *Sequence, x [][]float64) {
	for n := 0; n < len(x[0]); n = d.keep(x, nil, n) {
		d.drawBox(seq, x, n)
		if d.IsBox() {
			return
		}
	}
}

// drawBox fills x from index start on with points of the box.
func (d *Domain) drawBox(seq *Sequence, x [][]float64, start int) {
	for k, column := range x {
		seq.fill(k, column[start:])
		d.stretch(k, column[start:])
	}
	seq.position += len(x[0]) - start
}

// stretch maps numbers from the unit interval to the range of coordinate k.
func (d *Domain) stretch(k int, column []float64) {
	lower, width := d.Min[k], d.Max[k]-d.Min[k]
	for i, u := range column {
		column[i] = lower + width*u
	}
}

// Grid returns n points a side over the whole box, edges included, with the
// first coordinate running fastest. For n = 1 it is the centre.
func (d *Domain) Grid(n int) [][]float64 {
	x := columns(d.Dim(), int(math.Pow(float64(n), float64(d.Dim()))))
	stride := 1
	for k, column := range x {
		for i := range column {
			t := 0.5
			if n > 1 {
				t = float64(i/stride%n) / float64(n-1)
			}
			column[i] = (1-t)*d.Min[k] + t*d.Max[k]
		}
		stride *= n
	}
	return x
}

func columns(dim, n int) [][]float64 {
	x := make([][]float64, dim)
	for k := range x {
		x[k] = make([]float64, n)
	}
	return x
}

// gather copies the first coordinates of point i into p.
func gather(p []float64, x [][]float64, i int) []float64 {
	for k := range p {
		p[k] = x[k][i]
	}
	return p
}

func move(x [][]float64, to, from int) {
	for _, column := range x {
		column[to] = column[from]
	}
}
