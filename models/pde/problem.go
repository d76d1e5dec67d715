// Package pde turns a problem's formulas and data into blocks of residuals.
//
// A Problem is a Spec whose names and formulas have been read. Its Scaling, guessed
// from the equations and their data alone, frees it of units. A Model joins it to
// a network in one graph, and a Linearizer gives the equation of that model's error.
package pde

import (
	"fmt"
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
	Spec   Spec
	Domain *domain.Domain
	// Unknowns are all real functions that are solved for. The user's are Shown; those that integrals need follow.
	Unknowns, Shown []string
	Parameters      []string // the user's first, likewise
	Places          []*Place // the interior first

	taken     names
	variables []variable
	guesses   []float64
	vectors   map[string][]int // the coordinates that make up each vector
	tables    []*table
	hidden    []input.Text // equations beside the user's
	localized []localized
	symbolic  *symbolic
}

// Files reads the data files that a Spec names.
type Files struct {
	// Observations returns a column for each coordinate, then one, or nil, for each shown unknown. It may be nil, to leave them out.
	Observations func(*Problem) ([][]float64, error)
	Table        func(file input.Data) (names []string, columns [][]float64, err error)
}

// New reads a Spec; Check tells whether it can be solved.
func New(spec Spec, files Files) (*Problem, error) {
	var tables []*table
	for _, entry := range spec.Tables {
		names, columns, err := files.Table(entry.Value)
		if err != nil {
			return nil, err
		}
		t, err := newTable(entry.Key, entry.Value.Text, names, columns)
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	p, err := newProblem(spec, tables, files.Observations, nil)
	if err != nil {
		return nil, err
	}
	return p, p.symbolic.smoothTables()
}

func newProblem(spec Spec, tables []*table, observe func(*Problem) ([][]float64, error), before *Handover) (p *Problem, err error) {
	p = &Problem{Spec: spec, tables: tables, taken: names{}, vectors: map[string][]int{}}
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
	if p.Observed() && observe != nil {
		data, err := observe(p)
		if err != nil {
			return nil, err
		}
		p.Places = append(p.Places, &Place{Kind: Observed, Name: "observations", Key: "observations", domain: p.Domain, Data: data})
	}
	for more := true; more && err == nil; {
		p.symbolic, err = newSymbolic(p)
		if err == nil {
			more, err = p.localizeNext()
		}
	}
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
	taken := p.taken
	if err := p.declareDomain(taken, constants); err != nil {
		return err
	}
	if err := p.declareVariables(constants); err != nil {
		return err
	}
	for _, t := range p.Spec.Tables {
		if err := taken.add(t.Key, "a table"); err != nil {
			return err
		}
	}
	for _, k := range p.Spec.Parameters {
		if err := taken.add(k.Key, "a parameter"); err != nil {
			return err
		}
		guess, err := constants.Number(k.Value)
		if err != nil {
			return err
		}
		p.Parameters = append(p.Parameters, k.Key.Value)
		p.guesses = append(p.guesses, guess)
	}
	for _, d := range p.Spec.Define {
		if err := taken.add(d.Key, "a definition"); err != nil {
			return err
		}
	}
	var variables []string
	for _, v := range p.variables {
		variables = append(variables, v.Value)
	}
	if err := onlyKeys(p.Spec.Transform, variables); err != nil {
		return err
	}
	return onlyKeys(p.Spec.Exact, slices.Concat(variables, p.Parameters))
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
	d := domain.Spec{
		Time: len(spec.Time) > 0, At: spec.At, Number: constants.Number,
		Inside: spec.Inside, Holes: spec.Holes, Regions: spec.Regions, Parts: spec.Parts, Points: spec.Points,
	}
	if d.Time && (len(spec.Time) > 1 || spec.Time[0].Value.Size > 0) {
		return spec.Time[0].Key.Errorf("time must be a single coordinate")
	}
	for _, c := range spec.Family {
		d.Family += max(1, c.Value.Size)
	}
	for _, c := range slices.Concat(spec.Coordinates, spec.Time, spec.Family) {
		if err := p.declareCoordinate(&d, c, taken, constants); err != nil {
			return err
		}
	}
	if len(d.Names) == 0 || len(d.Names) > MaxDimensions {
		return input.Errorf(spec.At, "a problem needs from 1 to %d coordinates, and this has %d", MaxDimensions, len(d.Names))
	}
	d.Periodic = make([]bool, len(d.Names))
	for _, name := range spec.Periodic {
		members, err := p.coordinatesNamed(name, d.Names)
		if err != nil {
			return err
		}
		for _, i := range members {
			d.Periodic[i] = true
		}
	}
	p.Domain, err = domain.New(d)
	return err
}

// declareCoordinate adds an axis to d, or one for each component of a vector: x1, x2, and so on.
func (p *Problem) declareCoordinate(d *domain.Spec, c input.Entry[Coordinate], taken names, constants *formula.Scope) error {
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
		d.Names = append(d.Names, name.Value)
		d.Min = append(d.Min, low)
		d.Max = append(d.Max, high)
	}
	return nil
}

func bounds(c input.Entry[Coordinate], constants *formula.Scope) (low, high float64, err error) {
	low, err = constants.Number(c.Value.Range[0])
	if err != nil {
		return 0, 0, err
	}
	high, err = constants.Number(c.Value.Range[1])
	if err == nil && low >= high {
		err = c.Key.Errorf("the range of %s is reversed or empty: %g is not below %g", c.Key.Value, low, high)
	}
	return low, high, err
}
