package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/spline"
)

// The forms here do not evaluate their arguments where they stand.

// Nonlocal is integral(F), integral(F, NAME) or at(F, NAME).
type Nonlocal struct {
	AtPoint bool
	Formula string // F
	Place   string // NAME, or "" for all of space
}

func (s *Scope) nonlocal(name string, trees []ast.Node) (value, error) {
	n := Nonlocal{AtPoint: name == "at"}
	if len(trees) == 0 || len(trees) > 2 || n.AtPoint && len(trees) == 1 {
		return value{}, errors.New("write integral(F), integral(F, NAME) or at(F, POINT)")
	}
	if s.Nonlocal == nil {
		return value{}, fmt.Errorf("%s cannot stand here", name)
	}
	n.Formula = trees[0].String()
	if len(trees) == 2 {
		n.Place = trees[1].String()
	}
	operand, err := s.evaluate(trees[0])
	switch {
	case err != nil:
		return value{}, err
	case operand.vector:
		return value{}, fmt.Errorf("%s takes a scalar; write one for each component", name)
	case !operand.isComplex():
		result, err := s.Nonlocal(n)
		return scalar(result), err
	}
	re, reErr := s.Nonlocal(Nonlocal{n.AtPoint, "real(" + n.Formula + ")", n.Place})
	im, imErr := s.Nonlocal(Nonlocal{n.AtPoint, "imag(" + n.Formula + ")", n.Place})
	return joined(scalar(re), scalar(im)), cmp.Or(reErr, imErr)
}

// jump returns a formula outside a region less the same inside.
func (s *Scope) jump(trees []ast.Node) (value, error) {
	if len(trees) != 1 || s.Outside == nil {
		return value{}, errors.New("jump takes one formula, and stands in the conditions of a region")
	}
	inside, insideErr := s.evaluate(trees[0])
	outside, outsideErr := s.Outside.evaluate(trees[0])
	if err := cmp.Or(insideErr, outsideErr); err != nil {
		return value{}, err
	}
	return binary("-", outside, inside)
}

// byRegion reads {name: F, ..., elsewhere: G}.
func (s *Scope) byRegion(tree *ast.MapNode) (value, error) {
	const elsewhere = "elsewhere"
	if len(s.Regions) < 2 {
		return value{}, errors.New("a value by region needs two or more regions, and is no constant")
	}
	trees := map[string]ast.Node{}
	for _, item := range tree.Pairs {
		entry := item.(*ast.PairNode)
		key, ok := entry.Key.(*ast.StringNode)
		if !ok || key.Value != elsewhere && !slices.Contains(s.Regions, key.Value) {
			name := strings.Trim(entry.Key.String(), `"`)
			return value{}, fmt.Errorf("%q is not a region%s", name, input.Suggest(name, s.Regions))
		}
		trees[key.Value] = entry.Value
	}
	var result value
	for r, name := range slices.Backward(s.Regions) {
		own := cmp.Or(trees[name], trees[elsewhere])
		if own == nil {
			return value{}, fmt.Errorf("there is no value for %s", name)
		}
		v, err := s.evaluate(own)
		if err == nil && r < len(s.Regions)-1 {
			before := scalar(s.Region.Below(s.graph.Const(float64(r)+0.5), s.graph.Const(1), s.graph.Const(0)))
			v, err = s.apply("where", []value{before, v, result})
		}
		if err != nil {
			return value{}, err
		}
		result = v
	}
	return result, nil
}

// Table is a function that a file gives.
type Table struct {
	graph.Table
	Arguments int
}

func (s *Scope) lookUp(name string, t Table, args []value) (value, error) {
	var arguments []node
	order := 0
	for _, a := range args {
		if a.isComplex() {
			return value{}, fmt.Errorf("the table %s takes no complex argument", name)
		}
		arguments = append(arguments, a.nodes...)
		order = max(order, a.order)
	}
	if len(arguments) != t.Arguments {
		return value{}, fmt.Errorf("the table %s is a function of %d columns, not of %d", name, t.Arguments, len(arguments))
	}
	return value{nodes: []node{s.graph.Lookup(t.Table, arguments...)}, order: order}, nil
}

// errorFunction is erf as a graph.Table.
type errorFunction struct{}

// Evaluate uses the Hermite polynomials: derivative n+1 is 2/√π·(-1)ⁿ·Hₙ(x)·exp(-x²).
func (errorFunction) Evaluate(orders []int, x [][]float64, values []float64) {
	for i, z := range x[0] {
		if orders[0] == 0 {
			values[i] = math.Erf(z)
			continue
		}
		lower := 0.0
		derivative := 2 / math.SqrtPi * math.Exp(-z*z)
		for n := range orders[0] - 1 {
			lower, derivative = derivative, -2*z*derivative-2*float64(n)*lower
		}
		values[i] = derivative
	}
}

// AsSpline returns one that is erf to rounding, for runtimes that lack that function.
func (errorFunction) AsSpline() *spline.Spline {
	const reach, points, degree = 6.5, 209, 11
	nodes := floats.Span(make([]float64, points), -reach, reach)
	values := make([]float64, points)
	for i, x := range nodes {
		values[i] = math.Erf(x)
	}
	s, _ := spline.Interpolate([][]float64{nodes}, values, degree) // even nodes are never too close
	return &s
}

func erf(x node) node {
	if x.Op == graph.Const {
		return x.Graph().Const(math.Erf(x.Number))
	}
	return x.Graph().Lookup(errorFunction{}, x)
}
