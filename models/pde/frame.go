package pde

import (
	"cmp"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph/state"
)

// Frame says what a network's numbers stand for, which frees them of units.
type Frame struct {
	// A coordinate x enters as (x - Centre)·Stretch, which lies in [-1, 1].
	Centre, Stretch []float64
	// Gain is 1, or else the small share of their amplitudes by which the unknowns
	// can vary along a coordinate, as across a foil. It scales that input.
	Gain []float64
	// An unknown is Offset + Amplitude·output.
	Offset, Amplitude []float64
	// A parameter is Guess + Unit·weight. One with a Unit of zero is held.
	Guess, Unit []float64
}

// PlainFrame returns the frame that takes the unknowns as written.
func (p *Problem) PlainFrame() Frame {
	d, unknowns := p.Domain, len(p.Unknowns)
	f := Frame{
		Gain:   slices.Repeat([]float64{1}, d.Dim()),
		Offset: make([]float64, unknowns), Amplitude: slices.Repeat([]float64{1}, unknowns),
		Guess: slices.Clone(p.guesses),
	}
	for c := range d.Dim() {
		f.Centre = append(f.Centre, (d.Min[c]+d.Max[c])/2)
		f.Stretch = append(f.Stretch, 2/d.Width(c))
	}
	for _, guess := range p.guesses {
		f.Unit = append(f.Unit, cmp.Or(math.Abs(guess), 1))
	}
	return f
}

// part is one of a frame's lists, with the name under which it is stored.
type part struct {
	name   string
	values *[]float64
}

func (f *Frame) parts() []part {
	return []part{
		{"centre", &f.Centre}, {"stretch", &f.Stretch}, {"gain", &f.Gain},
		{"offset", &f.Offset}, {"amplitude", &f.Amplitude}, {"guess", &f.Guess}, {"unit", &f.Unit},
	}
}

// Set copies the numbers of another frame of the same problem.
func (f *Frame) Set(other Frame) {
	for i, p := range other.parts() {
		copy(*f.parts()[i].values, *p.values)
	}
}

// Persist implements state.Persister.
func (f *Frame) Persist(s state.Store) {
	for _, p := range f.parts() {
		s.Fixed(p.name, *p.values)
	}
}

// Thin tells whether the unknowns can barely vary along a coordinate.
func (f *Frame) Thin(c int) bool { return f.Gain[c] < 1 }
