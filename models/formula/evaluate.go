package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
)

// maxNodes bounds the growth of a graph under derivatives, unused nodes included.
const maxNodes = 20 * graph.MaxNodes

var operators = map[string]func(a, b *graph.Node) *graph.Node{
	"+": (*graph.Node).Add, "-": (*graph.Node).Sub, "*": (*graph.Node).Mul, "/": (*graph.Node).Div, "^": power, "**": power,
	"<": less, ">": func(a, b node) node { return less(b, a) },
	"<=": func(a, b node) node { return not(less(b, a)) }, ">=": func(a, b node) node { return not(less(a, b)) },
	"and": node.Mul, "&&": node.Mul, "or": func(a, b node) node { return not(not(a).Mul(not(b))) },
}

// less is 1 where a < b, and else 0.
func less(a, b node) node { return a.Below(b, a.Graph().Const(1), a.Graph().Const(0)) }

func not(a node) node { return a.Neg().Shift(1) }

func binary(operator string, a, b value) (value, error) {
	switch onReals, onPairs := operators[operator], complexOperators[operator]; {
	case onReals == nil:
		return value{}, fmt.Errorf("%s has no meaning in a formula", operator)
	case !a.isComplex() && !b.isComplex():
		return combine(a, b, onReals)
	case onPairs == nil:
		return value{}, errComplex
	default:
		return combineComplex(a, b, onPairs)
	}
}

// chain evaluates operations such as a + b - c + ..., which lean to the left, without nesting for each.
func (s *Scope) chain(tree *ast.BinaryNode) (value, error) {
	links := []*ast.BinaryNode{tree}
	for left, ok := tree.Left.(*ast.BinaryNode); ok; left, ok = left.Left.(*ast.BinaryNode) {
		links = append(links, left)
	}
	v, err := s.evaluate(links[len(links)-1].Left)
	for _, link := range slices.Backward(links) {
		if err != nil {
			break
		}
		var right value
		right, err = s.evaluate(link.Right)
		if err == nil {
			v, err = binary(link.Operator, v, right)
			err = cmp.Or(err, v.checkFinite(link))
		}
	}
	return v, err
}

func (v value) checkFinite(tree ast.Node) error {
	for _, n := range v.nodes {
		if c, _ := n.Scaled(); !numeric.Finite(n.Number * c) {
			return fmt.Errorf("%s is not a finite number", tree)
		}
	}
	return nil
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
	if err != nil {
		return v, err
	}
	return v, v.checkFinite(tree)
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
			if err != nil {
				return v, err
			}
			return binary("*", scalar(s.graph.Const(sign)), v)
		}
	case *ast.BinaryNode:
		return s.chain(n)
	case *ast.MapNode:
		return s.byRegion(n)
	case *ast.MemberNode:
		if part, ok := n.Property.(*ast.StringNode); ok && (part.Value == "real" || part.Value == "imag") {
			return s.call(part.Value, []ast.Node{n.Node})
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
		v.nodes = append(v.nodes, item.nodes...)
		v.order = max(v.order, item.order)
		if slices.ContainsFunc(items, value.isComplex) {
			v.imaginary = append(v.imaginary, item.im().nodes...)
		}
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
	if c := slices.Index(s.Space, x); c >= 0 && s.continuous != nil {
		across, text := v, "the value"
		if v.order > 0 { // only what is differentiated across the border counts
			across, _ = binary("*", v, scalar(s.Normal[c]))
			text = fmt.Sprintf("the derivative of order %d", v.order)
		}
		s.mustNotJump(across, text)
	}
	return linearly(v, func(part value) (value, error) {
		return s.differentiate(part, 1, func(n *graph.Node) *graph.Node { return s.derive(n, x) })
	})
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
