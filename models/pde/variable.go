package pde

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// variable is an unknown function as formulas name it. A complex one is two of the problem's Unknowns.
type variable struct {
	input.Text
	first   int // among the Unknowns
	complex bool
	field   *field // nil unless it is one
}

// field is an unknown that depends on some of the coordinates.
type field struct {
	of    []bool // by coordinate
	guess float64
}

func (v variable) parts() []string {
	if v.complex {
		return []string{v.Value + ".real", v.Value + ".imag"}
	}
	return []string{v.Value}
}

// variableOf returns the variable that an unknown is, or is a part of.
func (p *Problem) variableOf(unknown int) variable {
	next := slices.IndexFunc(p.variables, func(v variable) bool { return v.first > unknown })
	if next < 0 {
		next = len(p.variables)
	}
	return p.variables[next-1]
}

// HasExact tells whether the solution is known for an unknown.
func (p *Problem) HasExact(unknown int) bool {
	_, known := p.Spec.Exact.Get(p.variableOf(unknown).Value)
	return known
}

func (p *Problem) addVariable(v variable) {
	v.first = len(p.Unknowns)
	p.variables = append(p.variables, v)
	p.Unknowns = append(p.Unknowns, v.parts()...)
}

// addField adds a field. The network gives it no other inputs, and hidden equations say so to the estimate.
func (p *Problem) addField(name input.Text, of []string, guess float64) {
	f := &field{guess: guess}
	for _, coordinate := range p.Domain.Names {
		f.of = append(f.of, slices.Contains(of, coordinate))
		if !slices.Contains(of, coordinate) {
			p.hidden = append(p.hidden, input.Text{Value: fmt.Sprintf("d(%s, %s) = 0", name.Value, coordinate), At: name.At})
		}
	}
	p.addVariable(variable{Text: name, field: f})
}

func (p *Problem) declareVariables(constants *formula.Scope) error {
	var declared []string
	for _, u := range p.Spec.Unknowns {
		if err := p.taken.add(u, "an unknown"); err != nil {
			return err
		}
		declared = append(declared, u.Value)
		p.addVariable(variable{Text: u, complex: slices.ContainsFunc(p.Spec.Complex, func(c input.Text) bool { return c.Value == u.Value })})
		if len(p.Unknowns) > MaxUnknowns {
			return u.Errorf("a problem may have %d unknowns", MaxUnknowns)
		}
	}
	for _, c := range p.Spec.Complex {
		if !slices.Contains(declared, c.Value) {
			return c.Errorf("%q is not an unknown%s", c.Value, input.Suggest(c.Value, declared))
		}
	}
	for _, f := range p.Spec.Fields {
		if err := p.declareField(f, constants); err != nil {
			return err
		}
	}
	p.Shown = slices.Clone(p.Unknowns)
	return nil
}

func (p *Problem) declareField(f input.Entry[Field], constants *formula.Scope) error {
	if err := p.taken.add(f.Key, "a field"); err != nil {
		return err
	}
	if len(f.Value.Of) == 0 || f.Value.Guess.Value == "" || len(p.Unknowns) == MaxUnknowns {
		return f.Key.Errorf("the field %s needs its coordinates and a first guess, as in {of: [x], guess: 1}, and counts among the %d unknowns", f.Key.Value, MaxUnknowns)
	}
	var of []string
	for _, name := range f.Value.Of {
		members, err := p.coordinatesNamed(name, p.Domain.Names)
		if err != nil {
			return err
		}
		for _, c := range members {
			of = append(of, p.Domain.Names[c])
		}
	}
	guess, err := constants.Number(f.Value.Guess)
	p.addField(f.Key, of, guess)
	return err
}

// coordinatesNamed returns the index of a coordinate, or those of a vector's.
func (p *Problem) coordinatesNamed(name input.Text, all []string) ([]int, error) {
	if c := slices.Index(all, name.Value); c >= 0 {
		return []int{c}, nil
	}
	if members := p.vectors[name.Value]; members != nil {
		return members, nil
	}
	known := slices.Concat(all, slices.Sorted(maps.Keys(p.vectors)))
	return nil, name.Errorf("%q is not a coordinate%s", name.Value, input.Suggest(name.Value, known))
}
