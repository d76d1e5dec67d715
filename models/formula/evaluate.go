package formula

import (
	"errors"
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/aas-pinn/aas/graph"
)

// maxNodes bounds the growth of a graph under derivatives, unused nodes included.
const maxNodes = 20 * graph.MaxNodes

var operators = map[string]func(a, b *graph.Node) *graph.Node{
	"+": (*graph.Node).Add, "-": (*graph.Node).Sub, "*": (*graph.Node).Mul, "/": (*graph.Node).Div, "^": power, "**": power,
}

func power(base, exponent *graph.Node) *graph.Node {
	if exponent.Op == graph.Const {
		return base.Pow(exponent.Number)
	}
	return base.Log().Mul(exponent).Exp()
}

func (s *Scope) evaluate(tree ast.Node) (value, error) {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > MaxDepth {
		return value{}, fmt.Errorf("operations and definitions may nest %d deep", MaxDepth)
	}
	v, err := s.operation(tree)
	for _, n := range v.nodes {
		if c, _ := n.Scaled(); err == nil && (math.IsNaN(n.Number*c) || math.IsInf(n.Number*c, 0)) {
			err = fmt.Errorf("%s is not a finite number", tree)
		}
	}
	return v, err
}

func (s *Scope) each(trees []ast.Node) (values []value, err error) {
	values = make([]value, len(trees))
	for i := 0; i < len(trees) && err == nil; i++ {
		values[i], err = s.evaluate(trees[i])
	}
	return values, err
}

func (s *Scope) operation(tree ast.Node) (value, error) {
	switch n := tree.(type) {
	case *ast.IntegerNode:
		return scalar(s.graph.Const(float64(n.Value))), nil
	case *ast.FloatNode:
		return scalar(s.graph.Const(n.Value)), nil
	case *ast.IdentifierNode:
		return s.lookup(n.Value)
	case *ast.UnaryNode:
		if sign, ok := map[string]float64{"+": 1, "-": -1}[n.Operator]; ok {
			v, err := s.evaluate(n.Node)
			return v.apply(func(x *graph.Node) *graph.Node { return x.Scale(sign) }), err
		}
	case *ast.BinaryNode:
		if op, ok := operators[n.Operator]; ok {
			sides, err := s.each([]ast.Node{n.Left, n.Right})
			if err != nil {
				return value{}, err
			}
			return combine(sides[0], sides[1], op)
		}
	case *ast.ArrayNode:
		return s.vector(n.Nodes)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return s.call(name.Value, n.Arguments)
		}
	}
	return value{}, fmt.Errorf("%s has no meaning in a formula", tree)
}

func (s *Scope) vector(trees []ast.Node) (value, error) {
	items, err := s.each(trees)
	v := value{vector: true}
	for _, item := range items {
		v.nodes, v.order = append(v.nodes, item.nodes...), max(v.order, item.order)
	}
	if err == nil && (len(v.nodes) != len(items) || len(items) == 0) {
		err = errors.New("a vector lists one or more scalars")
	}
	return v, err
}

// component returns the i'th of a vector, or a scalar itself.
func (v value) component(i int) *graph.Node { return v.nodes[min(i, len(v.nodes)-1)] }

func (v value) apply(f func(*graph.Node) *graph.Node) value {
	nodes := make([]*graph.Node, len(v.nodes))
	for i, n := range v.nodes {
		nodes[i] = f(n)
	}
	v.nodes = nodes
	return v
}

func (v value) fold(f func(a, b *graph.Node) *graph.Node) value {
	result := v.nodes[0]
	for _, n := range v.nodes[1:] {
		result = f(result, n)
	}
	return value{nodes: []*graph.Node{result}, order: v.order}
}

// combine works component by component, and spreads a scalar over a vector.
func combine(a, b value, f func(a, b *graph.Node) *graph.Node) (value, error) {
	if a.vector && b.vector && len(a.nodes) != len(b.nodes) {
		return value{}, fmt.Errorf("vectors of %d and %d components do not combine", len(a.nodes), len(b.nodes))
	}
	v := value{vector: a.vector || b.vector, order: max(a.order, b.order)}
	for i := range max(len(a.nodes), len(b.nodes)) {
		v.nodes = append(v.nodes, f(a.component(i), b.component(i)))
	}
	return v, nil
}

func (s *Scope) partial(v value, x *graph.Node) (value, error) {
	return s.differentiate(v, 1, func(n *graph.Node) *graph.Node { return s.derive(n, x) })
}

// differentiate applies to each component an operator of that order, within the limits.
func (s *Scope) differentiate(v value, order int, operator func(*graph.Node) *graph.Node) (value, error) {
	v.order += order
	if v.order > MaxOrder {
		return v, fmt.Errorf("derivatives go up to order %d, and this has order %d", MaxOrder, v.order)
	}
	var err error
	v = v.apply(func(n *graph.Node) *graph.Node {
		if growth := (order - 1) * len(s.Space) * len(graph.Needed(n)); s.graph.Len()+growth > maxNodes {
			err = fmt.Errorf("the derivatives would take more than %d graph nodes", maxNodes)
			return n
		}
		return operator(n)
	})
	return v, err
}

// derive takes one derivative, and notes its operand.
func (s *Scope) derive(n, x *graph.Node) *graph.Node {
	s.Operands = append(s.Operands, Operand{n, x})
	return n.Derivative(x)
}
