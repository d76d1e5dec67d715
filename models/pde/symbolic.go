package pde

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
)

// symbolic is the problem with an arbitrary function in place of each network
// output. It shows which derivatives each term holds, and with what coefficients.
type symbolic struct {
	*system
	functions  []*graph.Function // by component
	parameters []*graph.Node
}

// Derivative is a derivative, perhaps of order zero, of one of the network's outputs.
type Derivative struct {
	Unknown, Region int
	Orders          []int // in each coordinate

	node *graph.Node
}

// Order returns the sum of the orders in the first n coordinates.
func (d Derivative) Order(n int) (order int) {
	for _, o := range d.Orders[:n] {
		order += o
	}
	return order
}

// IsValue tells whether the derivative is of order zero.
func (d Derivative) IsValue() bool { return slices.Max(d.Orders) == 0 }

func newSymbolic(p *Problem) (*symbolic, error) {
	g := graph.New()
	s := &symbolic{system: p.newSystem(g)}
	components := make([][]*graph.Node, len(p.Unknowns))
	for j, name := range p.Unknowns {
		for range p.Domain.Regions {
			f := g.Function(name, s.x)
			s.functions = append(s.functions, f)
			components[j] = append(components[j], f.Value())
		}
	}
	for _, name := range p.Parameters {
		s.parameters = append(s.parameters, g.Input(name, 1))
	}
	return s, s.bind(components, s.parameters)
}

// checkUnused finds the faults in formulas that no equation uses.
func (s *symbolic) checkUnused() error {
	for _, d := range s.Spec.Define {
		if _, err := s.scopes.anywhere.Vector(input.Text{Value: d.Key.Value}); err != nil {
			return err
		}
	}
	for _, e := range s.Spec.Exact {
		if _, err := s.exact.anywhere.Vector(input.Text{Value: e.Key.Value, At: e.Value.At}); err != nil {
			return err
		}
	}
	return nil
}

// derivativesIn lists the derivatives that some nodes depend on.
func (s *symbolic) derivativesIn(nodes ...*graph.Node) (found []Derivative) {
	needed := map[*graph.Node]bool{}
	for _, n := range graph.Needed(nodes...) {
		needed[n] = true
	}
	regions := len(s.Domain.Regions)
	for k, f := range s.functions {
		for _, p := range f.Partials {
			if needed[p.Node] {
				found = append(found, Derivative{k / regions, k % regions, p.Orders, p.Node})
			}
		}
	}
	return found
}

// holds tells whether a term has a derivative of an unknown that passes a test.
func (s *symbolic) holds(t Term, unknown int, test func(Derivative) bool) bool {
	return slices.ContainsFunc(s.derivativesIn(t.Residual), func(d Derivative) bool { return d.Unknown == unknown && test(d) })
}

func anyDerivative(Derivative) bool { return true }

// Linear tells whether every equation and condition is linear in the network's outputs.
func (p *Problem) Linear() bool {
	s := p.symbolic
	for _, t := range s.terms() {
		for _, d := range s.derivativesIn(t.Residual) {
			if len(s.derivativesIn(t.Residual.Derivative(d.node))) > 0 {
				return false
			}
		}
	}
	return true
}

// Freedom is what may be added to an unknown without changing any residual.
type Freedom int

// The values of Freedom.
const (
	Determined     Freedom = iota
	AnyConstant            // as under fluxes alone, or for the pressure of a steady flow
	FunctionOfTime         // as for the pressure of an unsteady flow
)

// Freedom tells what the problem leaves free in an unknown that only appears differentiated.
func (p *Problem) Freedom(unknown int) Freedom {
	if _, transformed := p.Spec.Transform.Get(p.variableOf(unknown).Value); transformed {
		return Determined
	}
	s, space := p.symbolic, p.Domain.Space()
	constant := true
	ofTime := p.Domain.HasTime() && space > 0
	for _, b := range s.blocks {
		for _, t := range b.Terms {
			if b.Kind == Border { // a jump is blind to what both sides share
				continue
			}
			if s.holds(t, unknown, Derivative.IsValue) {
				constant = false
			}
			if b.Kind != Initial && s.holds(t, unknown, func(d Derivative) bool { return d.Order(space) == 0 }) {
				ofTime = false
			}
		}
	}
	switch {
	case ofTime:
		return FunctionOfTime
	case constant:
		return AnyConstant
	}
	return Determined
}

// pairing gives each unknown an equation of its own, so that the orders of the
// pairs add up to as much as exchanges can make it. That sum is the order of the
// system, or less. It is negative if no pairing was found.
func (s *symbolic) pairing(orderOf func(Derivative) int) (equations []int, order int) {
	const absent = -1000
	terms := s.interior().Terms
	size := max(len(terms), len(s.Unknowns))
	orders := make([][]int, size) // by equation and unknown; spare columns are zero
	for t := range orders {
		orders[t] = append(slices.Repeat([]int{absent}, len(s.Unknowns)), make([]int, size-len(s.Unknowns))...)
		equations = append(equations, t)
	}
	for t, term := range terms {
		for _, d := range s.derivativesIn(term.Residual) {
			orders[t][d.Unknown] = max(orders[t][d.Unknown], orderOf(d))
		}
	}
	for improved := true; improved; {
		improved = false
		for i := range size {
			for j := range i {
				a, b := orders[equations[i]], orders[equations[j]]
				if a[j]+b[i] > a[i]+b[j] {
					equations[i], equations[j], improved = equations[j], equations[i], true
				}
			}
		}
	}
	for j, t := range equations {
		order += orders[t][j]
	}
	return equations[:len(s.Unknowns)], order
}

// Governing returns for each unknown the index of the equation that mainly
// determines it. With too few equations, some are past the last.
func (p *Problem) Governing() []int {
	space := p.Domain.Space()
	equations, _ := p.symbolic.pairing(func(d Derivative) int {
		return 2*d.Order(len(d.Orders)) - d.Order(space) // time counts twice, as in diffusion
	})
	return equations
}
