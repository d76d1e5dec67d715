package graph

import (
	"fmt"
	"math"
)

// apply makes an elementwise node, or the constant that it comes to.
func apply(op Op, number float64, args ...*Node) *Node {
	widen(args)
	n := Node{Op: op, Args: args, Width: args[0].Width, Rows: args[0].Rows, Number: number}
	var values [][]float64
	for _, a := range args {
		if a.Op != Const {
			return a.graph.share(n)
		}
		values = append(values, []float64{a.Number})
	}
	result := []float64{0}
	n.elementwise(result, values)
	return args[0].graph.filled(result[0], n.Width)
}

// widen repeats the operands of width 1 to fit the others.
func widen(args []*Node) {
	width := 1
	for _, a := range args {
		width = max(width, a.Width)
	}
	for i, a := range args {
		switch a.Width {
		case width:
		case 1:
			args[i] = a.repeat(width)
		default:
			panic(fmt.Sprintf("graph: operands of widths %d and %d", a.Width, width))
		}
	}
}

// ordered widens the operands of a commutative op and puts a constant, or else the older, first.
func ordered(a, b *Node) (*Node, *Node) {
	args := []*Node{a, b}
	widen(args)
	a, b = args[0], args[1]
	if b.Op == Const || a.Op != Const && b.id < a.id {
		return b, a
	}
	return a, b
}

// Add returns n + other.
func (n *Node) Add(other *Node) *Node {
	a, b := ordered(n, other)
	switch {
	case a.Is(0):
		return b
	case b.Is(0):
		return a
	case a == b && a.Rows == 0:
		return a.Scale(2)
	case a.padded() && b.padded():
		return addParts(a, b)
	}
	return apply(Add, 0, a, b)
}

// Mul returns n * other. A constant zero makes any product zero.
func (n *Node) Mul(other *Node) *Node {
	a, b := ordered(n, other)
	ca, x := a.Scaled()
	cb, y := b.Scaled()
	switch {
	case a.Is(0) || b.Is(1):
		return a
	case b.Is(0) || a.Is(1):
		return b
	case a.Op == Const && y != b:
		return y.Scale(a.Number * cb)
	case x != a || y != b:
		return x.Mul(y).Scale(ca * cb)
	case a == b:
		return apply(Square, 0, a)
	}
	return apply(Mul, 0, a, b)
}

// Scaled splits n into a constant factor and the rest.
func (n *Node) Scaled() (float64, *Node) {
	if n.Op == Mul && n.Args[0].Op == Const {
		return n.Args[0].Number, n.Args[1]
	}
	return 1, n
}

// Scale returns c * n.
func (n *Node) Scale(c float64) *Node { return n.Mul(n.graph.Const(c)) }

// Shift returns n + c.
func (n *Node) Shift(c float64) *Node { return n.Add(n.graph.Const(c)) }

// Neg returns -n.
func (n *Node) Neg() *Node { return n.Scale(-1) }

// Sub returns n - other.
func (n *Node) Sub(other *Node) *Node { return n.Add(other.Neg()) }

// Div returns n / other.
func (n *Node) Div(other *Node) *Node { return n.Mul(other.Recip()) }

// Square returns n².
func (n *Node) Square() *Node { return n.Mul(n) }

// Pow returns n to a constant power. Whole powers are products, so they take a negative n.
func (n *Node) Pow(exponent float64) *Node {
	switch {
	case n.Op == Sqrt && math.Mod(exponent, 2) == 0: // as in abs(z)^2, whose slope is finite at zero
		return n.Args[0].Pow(exponent / 2)
	case exponent == 0:
		return n.graph.filled(1, n.Width)
	case exponent == 0.5:
		return n.Sqrt()
	case exponent != math.Trunc(exponent) || math.Abs(exponent) > 1<<20:
		return apply(Pow, exponent, n)
	case exponent < 0:
		return n.Recip().Pow(-exponent)
	case math.Mod(exponent, 2) == 1:
		return n.Pow(exponent - 1).Mul(n)
	}
	return n.Pow(exponent / 2).Square()
}

// Below returns then where n < limit, and otherwise elsewhere. A NaN on the side not taken does no harm.
func (n *Node) Below(limit, then, otherwise *Node) *Node {
	args := []*Node{n, limit, then, otherwise}
	widen(args)
	if args[2] == args[3] {
		return args[2]
	}
	return apply(Where, 0, args...)
}

// Min returns the lesser of n and other.
func (n *Node) Min(other *Node) *Node { return other.Below(n, other, n) }

// Max returns the greater of n and other.
func (n *Node) Max(other *Node) *Node { return n.Below(other, other, n) }

// Abs returns |n|.
func (n *Node) Abs() *Node { return n.Below(n.graph.Const(0), n.Neg(), n) }

// Recip returns 1/n.
func (n *Node) Recip() *Node { return apply(Recip, 0, n) }

// Sqrt returns √n.
func (n *Node) Sqrt() *Node { return apply(Sqrt, 0, n) }

// Exp returns eⁿ.
func (n *Node) Exp() *Node { return apply(Exp, 0, n) }

// Log returns the natural logarithm of n.
func (n *Node) Log() *Node { return apply(Log, 0, n) }

// Sin returns sin n.
func (n *Node) Sin() *Node { return apply(Sin, 0, n) }

// Cos returns cos n.
func (n *Node) Cos() *Node { return apply(Cos, 0, n) }

// Tanh returns tanh n.
func (n *Node) Tanh() *Node { return apply(Tanh, 0, n) }

// Atan returns the arctangent of n.
func (n *Node) Atan() *Node { return apply(Atan, 0, n) }

// Sum adds one or more nodes.
func Sum(terms ...*Node) *Node {
	sum := terms[0]
	for _, t := range terms[1:] {
		sum = sum.Add(t)
	}
	return sum
}
