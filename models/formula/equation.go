package formula

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
)

// Equation is one scalar equation.
type Equation struct {
	Residual *graph.Node   // the left side less the right
	Parts    []*graph.Node // the terms of both sides, each up to its sign
	Label    string        // tells it from the others of a vector or a complex equation
}

// Equations reads "left = right", which gives several if it is between vectors.
// Exact supplies the scope of a manufactured right side.
func (s *Scope) Equations(text input.Text, exact func() (*Scope, error)) ([]Equation, error) {
	left, right, found := cutEquation(text.Value)
	if !found {
		return nil, locate(text, errors.New("an equation needs an = sign"))
	}
	sides, scopes := []string{left, right}, []*Scope{s, s}
	if strings.TrimSpace(right) == Manufactured {
		e, err := exact()
		if err != nil {
			return nil, locate(text, err)
		}
		sides[1], scopes[1] = left, e
	}
	var wholes, parts []value
	for i, side := range sides {
		tree, err := parse(side)
		if err != nil {
			return nil, locate(text, err)
		}
		values, err := scopes[i].each(append([]ast.Node{tree}, addends(tree)...))
		if err != nil {
			return nil, locate(text, err)
		}
		wholes = append(wholes, values[0])
		parts = append(parts, values[1:]...)
	}
	residual, err := binary("-", wholes[0], wholes[1])
	var equations []Equation
	for k, label := range residual.labels("%d", " ") {
		side, i := value.re, k%len(residual.nodes)
		if k >= len(residual.nodes) {
			side = value.im
		}
		e := Equation{Residual: side(residual).component(i), Label: strings.TrimSpace(label)}
		for _, p := range parts {
			e.Parts = append(e.Parts, side(p).component(i))
		}
		if !residual.isComplex() || !e.Residual.Is(0) { // a part of a complex equation may be empty
			equations = append(equations, e)
		}
	}
	return equations, locate(text, err)
}

// Slope is the Text of the normal derivative that a Laplacian keeps continuous.
const Slope = "the slope"

// Continuous is something that an equation differentiates across a border, and so must not jump there.
type Continuous struct {
	*graph.Node
	Text string
}

// ContinuousIn lists that for some equations: the normal part of a divergence's field, and the operand of any other derivative in space.
func (s *Scope) ContinuousIn(equations []input.Text) (all []Continuous, err error) {
	fresh := *s // which works out the definitions again
	fresh.values = maps.Clone(s.values)
	fresh.continuous = &all
	for name := range s.definitions {
		delete(fresh.values, name)
	}
	for _, text := range equations {
		left, right, _ := cutEquation(text.Value)
		for _, side := range []string{left, right} {
			if strings.TrimSpace(side) == Manufactured {
				continue
			}
			if _, err := fresh.formula(side); err != nil {
				return nil, locate(text, err)
			}
		}
	}
	return all, nil
}

// mustNotJump notes a value, if ContinuousIn is at work.
func (s *Scope) mustNotJump(v value, text string) {
	for _, n := range slices.Concat(v.nodes, v.imaginary) {
		if s.continuous != nil {
			*s.continuous = append(*s.continuous, Continuous{n, text})
		}
	}
}
