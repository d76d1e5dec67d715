package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
)

type node = *graph.Node

// function takes from least to most arguments.
type function struct {
	least, most int
	call        func(s *Scope, args []value) (value, error)
}

var functions = map[string]function{
	"exp": unary(node.Exp), "log": unary(node.Log), "sqrt": unary(node.Sqrt), "abs": unary(node.Abs),
	"sin": unary(node.Sin), "cos": unary(node.Cos), "tanh": unary(node.Tanh), "atan": unary(node.Atan),
	"tan":  unary(func(x node) node { return x.Sin().Div(x.Cos()) }),
	"cosh": unary(cosh),
	"sinh": unary(func(x node) node { return x.Tanh().Mul(cosh(x)) }),
	"sign": unary(sign), "erf": unary(erf), "where": {3, 3, where},
	"real":  {1, 1, func(_ *Scope, args []value) (value, error) { return args[0].re(), nil }},
	"imag":  {1, 1, func(_ *Scope, args []value) (value, error) { return args[0].im(), nil }},
	"conj":  unary(func(x node) node { return x }),
	"atan2": {2, 2, func(_ *Scope, args []value) (value, error) { return combine(args[0], args[1], atan2) }},
	"min":   folding(node.Min, MaxLength), "max": folding(node.Max, MaxLength),
	"sum": folding(node.Add, 1), "prod": folding(node.Mul, 1),
	"dot": {2, 2, func(_ *Scope, args []value) (value, error) { return dot(args[0], args[1]) }},
	"d":   {2, 1 + MaxOrder, derivative}, "grad": {1, 1, gradient}, "div": {1, 1, divergence}, "lap": {1, 1, laplacian}, "dn": {1, 1, normalDerivative},
}

func (s *Scope) call(name string, trees []ast.Node) (value, error) {
	f, builtIn := functions[name]
	table, tabled := s.tables[name]
	switch {
	case tabled:
	case name == "integral" || name == "at":
		return s.nonlocal(name, trees)
	case name == "jump":
		return s.jump(trees)
	case !builtIn && s.knows(name):
		return value{}, fmt.Errorf("%q is not a function; write it without arguments, or a product with *. "+
			"Nothing can be taken at a shifted place or time: for a fixed place there is at(F, POINT), and for a delay a chain of unknowns that lag each other", name)
	case !builtIn:
		known := slices.AppendSeq(slices.AppendSeq([]string{"integral", "at", "jump"}, maps.Keys(functions)), maps.Keys(s.tables))
		slices.Sort(known)
		return value{}, fmt.Errorf("there is no function %q%s", name, input.Suggest(name, known))
	case len(trees) < f.least || len(trees) > f.most:
		return value{}, fmt.Errorf("%s cannot take %d arguments; it needs %d", name, len(trees), f.least)
	}
	args, err := s.each(trees)
	switch {
	case err != nil:
		return value{}, err
	case tabled:
		return s.lookUp(name, table, args)
	}
	return s.apply(name, args)
}

// apply calls a built-in function.
func (s *Scope) apply(name string, args []value) (value, error) {
	if slices.ContainsFunc(args, value.isComplex) {
		return s.callComplex(name, args)
	}
	return functions[name].call(s, args)
}

// where chooses its second argument where the first is true, and else its third.
func where(_ *Scope, args []value) (value, error) {
	if args[0].vector {
		return value{}, errors.New("the condition of where is a scalar")
	}
	condition := args[0].nodes[0]
	return combine(args[1], args[2], func(then, otherwise node) node { return condition.Graph().Const(0.5).Below(condition, then, otherwise) })
}

func unary(f func(node) node) function {
	return function{1, 1, func(_ *Scope, args []value) (value, error) { return args[0].apply(f), nil }}
}

// folding combines the components of one argument, or else several arguments.
func folding(f func(a, b node) node, most int) function {
	return function{1, most, func(_ *Scope, args []value) (v value, err error) {
		if len(args) == 1 {
			return args[0].fold(f), nil
		}
		for v, args = args[0], args[1:]; len(args) > 0 && err == nil; args = args[1:] {
			v, err = combine(v, args[0], f)
		}
		return v, err
	}}
}

func cosh(x node) node { return x.Exp().Add(x.Neg().Exp()).Scale(0.5) }

func sign(x node) node {
	g := x.Graph()
	return x.Below(g.Const(0), g.Const(-1), g.Const(0).Below(x, g.Const(1), g.Const(0)))
}

// atan2 divides by the larger argument, so that it and its derivatives are finite off the origin.
func atan2(y, x node) node {
	g := x.Graph()
	zero := g.Const(0)
	half := y.Below(zero, g.Const(-math.Pi), g.Const(math.Pi))
	steep := func(then, otherwise node) node { return x.Abs().Below(y.Abs(), then, otherwise) }
	ratio := steep(x.Neg(), y).Div(steep(y, zero.Below(x.Abs(), x, g.Const(1))))
	return ratio.Atan().Add(steep(half.Scale(0.5), x.Below(zero, half, zero)))
}

func dot(a, b value) (value, error) {
	if len(a.nodes) != len(b.nodes) {
		return value{}, fmt.Errorf("dot needs two vectors of one size, not of %d and %d", len(a.nodes), len(b.nodes))
	}
	products, err := combine(a, b, node.Mul)
	return products.fold(node.Add), err
}

func derivative(s *Scope, args []value) (v value, err error) {
	for v, args = args[0], args[1:]; len(args) > 0 && err == nil; args = args[1:] {
		x := args[0].nodes[0]
		if args[0].vector || !slices.Contains(slices.Collect(maps.Values(s.coordinates)), x) {
			return v, errors.New("d takes a formula and then single coordinates, as in d(u, x) or d(u, x, x)")
		}
		v, err = s.partial(v, x)
	}
	return v, err
}

var errNoSpace = errors.New("grad, div, lap and dn act on space coordinates, and there are none here")

// alongSpace takes the derivative of each component in its own coordinate.
func (s *Scope) alongSpace(v value) (value, error) {
	if len(s.Space) == 0 {
		return v, errNoSpace
	}
	axis := -1
	return s.differentiate(v, 1, func(n node) node {
		axis++
		return s.derive(n, s.Space[axis])
	})
}

func gradient(s *Scope, args []value) (value, error) {
	if len(args[0].nodes) != 1 {
		return value{}, errors.New("grad and dn take a scalar, not a vector")
	}
	s.mustNotJump(args[0], "the value")
	return s.alongSpace(value{nodes: slices.Repeat(args[0].nodes, len(s.Space)), vector: true, order: args[0].order})
}

func divergence(s *Scope, args []value) (value, error) {
	if len(args[0].nodes) != len(s.Space) {
		return value{}, fmt.Errorf("div takes a vector of %d components, not %d", len(s.Space), len(args[0].nodes))
	}
	if s.continuous != nil {
		flux, _ := dot(args[0], value{nodes: s.Normal, vector: true})
		s.mustNotJump(flux, "the flux")
	}
	v, err := s.alongSpace(args[0])
	return v.fold(node.Add), err
}

func laplacian(s *Scope, args []value) (value, error) {
	if len(s.Space) == 0 {
		return value{}, errNoSpace
	}
	for k := 0; s.continuous != nil && k < len(args[0].nodes); k++ {
		slope, _ := normalDerivative(s, []value{scalar(args[0].nodes[k])})
		s.mustNotJump(slope, Slope)
	}
	return s.differentiate(args[0], 2, func(n node) node {
		for _, x := range s.Space {
			s.Operands = append(s.Operands, Operand{s.derive(n, x), x})
		}
		return n.Laplacian(s.Space)
	})
}

func normalDerivative(s *Scope, args []value) (value, error) {
	g, err := gradient(s, args)
	if err != nil {
		return g, err
	}
	return dot(g, value{nodes: s.Normal, vector: true})
}
