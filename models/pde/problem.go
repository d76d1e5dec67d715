// Package pde turns a problem's formulas and data into blocks of residuals.
//
// A Problem is a Spec whose names and formulas have been read. Its Scaling, guessed
// from the equations and their data alone, frees it of units. A Model joins it to
// a network in one graph, and a Linearizer gives the equation of that model's error.
package pde

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// Limits on a problem.
const (
	MaxDimensions = 100
	MaxUnknowns   = 32
)

// Problem is a Spec that makes sense.
type Problem struct {
	Spec       Spec
	Domain     *domain.Domain
	Unknowns   []string
	Parameters []string
	Places     []*Place // the interior first

	guesses  []float64
	vectors  map[string][]int // the coordinates that make up each vector
	symbolic *symbolic
}

// Observer reads a problem's observations: a column for each coordinate, then one, or nil, for each unknown.
type Observer func(*Problem) ([][]float64, error)

// New reads a Spec; Check tells whether it can be solved. If the Spec names
// observations, observe reads them. It may be nil, to leave them out.
func New(spec Spec, observe Observer) (*Problem, error) { return newProblem(spec, observe, nil) }

func newProblem(spec Spec, observe Observer, before *Handover) (*Problem, error) {
	p := &Problem{Spec: spec, vectors: map[string][]int{}}
	if len(spec.Unknowns) == 0 {
		p.Spec.Unknowns = []input.Text{{Value: "u", At: spec.At}}
	}
	constants := formula.NewScope(graph.New())
	for _, d := range spec.Define {
		constants.Define(d.Key.Value, d.Value)
	}
	if err := p.declare(constants); err != nil {
		return nil, err
	}
	p.Places = []*Place{{Kind: Interior, Name: "equations", Key: "equations", domain: p.Domain, equations: spec.Equations}}
	if err := p.addConditions(before); err != nil {
		return nil, err
	}
	if spec.Observations.Value != "" && observe != nil {
		data, err := observe(p)
		if err != nil {
			return nil, err
		}
		p.Places = append(p.Places, &Place{Kind: Observed, Name: "observations", Key: "observations", domain: p.Domain, Data: data})
	}
	var err error
	p.symbolic, err = newSymbolic(p)
	return p, err
}

// names refuses a name that is taken or that no formula could use.
type names map[string]string

func (taken names) add(name input.Text, kind string) error {
	if other, ok := taken[name.Value]; ok {
		return name.Errorf("%q is already the name of %s", name.Value, other)
	}
	taken[name.Value] = kind
	return formula.CheckName(name)
}

// declare reads the names and the domain.
func (p *Problem) declare(constants *formula.Scope) error {
	taken := names{}
	if err := p.declareDomain(taken, constants); err != nil {
		return err
	}
	for i, u := range p.Spec.Unknowns {
		if i == MaxUnknowns {
			return u.Errorf("a problem may have %d unknowns", MaxUnknowns)
		}
		if err := taken.add(u, "an unknown"); err != nil {
			return err
		}
		p.Unknowns = append(p.Unknowns, u.Value)
	}
	for _, k := range p.Spec.Parameters {
		if err := taken.add(k.Key, "a parameter"); err != nil {
			return err
		}
		guess, err := constants.Number(k.Value)
		if err != nil {
			return err
		}
		p.Parameters, p.guesses = append(p.Parameters, k.Key.Value), append(p.guesses, guess)
	}
	for _, d := range p.Spec.Define {
		if err := taken.add(d.Key, "a definition"); err != nil {
			return err
		}
	}
	if err := onlyKeys(p.Spec.Transform, p.Unknowns); err != nil {
		return err
	}
	return onlyKeys(p.Spec.Exact, slices.Concat(p.Unknowns, p.Parameters))
}

func onlyKeys(m input.Map[input.Text], unknowns []string) error {
	for _, e := range m {
		if !slices.Contains(unknowns, e.Key.Value) {
			return e.Key.Errorf("%q is not an unknown%s", e.Key.Value, input.Suggest(e.Key.Value, unknowns))
		}
	}
	return nil
}

func (p *Problem) declareDomain(taken names, constants *formula.Scope) (err error) {
	spec := p.Spec
	d := domain.Spec{Time: len(spec.Time) > 0, Inside: spec.Inside, Holes: spec.Holes, At: spec.At, Number: constants.Number}
	if d.Time && (len(spec.Time) > 1 || spec.Time[0].Value.Size > 0) {
		return spec.Time[0].Key.Errorf("time must be a single coordinate")
	}
	for _, c := range slices.Concat(spec.Coordinates, spec.Time) {
		low, high, err := bounds(c, constants)
		if err != nil {
			return err
		}
		if err := taken.add(c.Key, "a coordinate"); err != nil {
			return err
		}
		for i := range max(1, c.Value.Size) {
			name := c.Key
			if c.Value.Size > 0 {
				name.Value = fmt.Sprint(name.Value, i+1)
				p.vectors[c.Key.Value] = append(p.vectors[c.Key.Value], len(d.Names))
				if err := taken.add(name, "a coordinate"); err != nil {
					return err
				}
			}
			d.Names, d.Min, d.Max = append(d.Names, name.Value), append(d.Min, low), append(d.Max, high)
		}
	}
	if len(d.Names) == 0 || len(d.Names) > MaxDimensions {
		return input.Errorf(spec.At, "a problem needs from 1 to %d coordinates, and this has %d", MaxDimensions, len(d.Names))
	}
	d.Periodic = make([]bool, len(d.Names))
	for _, name := range spec.Periodic {
		members := p.vectors[name.Value]
		if i := slices.Index(d.Names, name.Value); i >= 0 {
			members = []int{i}
		} else if members == nil {
			known := slices.Concat(d.Names, slices.Sorted(maps.Keys(p.vectors)))
			return name.Errorf("%q is not a coordinate%s", name.Value, input.Suggest(name.Value, known))
		}
		for _, i := range members {
			d.Periodic[i] = true
		}
	}
	p.Domain, err = domain.New(d)
	return err
}

func bounds(c input.Entry[Coordinate], constants *formula.Scope) (low, high float64, err error) {
	if low, err = constants.Number(c.Value.Range[0]); err != nil {
		return 0, 0, err
	}
	if high, err = constants.Number(c.Value.Range[1]); err == nil && low >= high {
		err = c.Key.Errorf("the range of %s is reversed or empty: %g is not below %g", c.Key.Value, low, high)
	}
	return low, high, err
}
