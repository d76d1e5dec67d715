package graph

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Op is what a node computes.
type Op uint8

// The closed set of operations. Those from Add on are elementwise.
const (
	Input Op = iota
	Const
	Weight
	Slice
	Concat
	MatMul  // x times some rows of a weight matrix
	MatMulT // x times the transpose of those rows
	Outer   // the sum over points of xᵀy, as those rows of a matrix
	Lookup  // a derivative of a Table
	Add
	Mul
	Square
	Recip
	Sqrt
	Pow
	Exp
	Log
	Sin
	Cos
	Tanh
	Atan
	Where
)

func (op Op) elementwise() bool { return op >= Add }

func (op Op) String() string {
	return [...]string{
		"input", "const", "weight", "slice", "concat", "matmul", "matmulT", "outer", "lookup", "add", "mul",
		"square", "recip", "sqrt", "pow", "exp", "log", "sin", "cos", "tanh", "atan", "where",
	}[op]
}

// elementwise computes such a node from the values of its arguments.
func (n *Node) elementwise(out []float64, in [][]float64) {
	x := in[0]
	switch n.Op {
	case Add:
		floats.AddTo(out, x, in[1])
	case Mul:
		floats.MulTo(out, x, in[1])
	case Square:
		floats.MulTo(out, x, x)
	case Where:
		for i := range out {
			out[i] = in[3][i]
			if x[i] < in[1][i] {
				out[i] = in[2][i]
			}
		}
	case Pow:
		for i := range out {
			out[i] = math.Pow(x[i], n.Number)
		}
	default:
		f := functions[n.Op]
		for i := range out {
			out[i] = f(x[i])
		}
	}
}

var functions = [...]func(float64) float64{
	Recip: func(x float64) float64 { return 1 / x },
	Sqrt:  math.Sqrt, Exp: math.Exp, Log: math.Log, Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh, Atan: math.Atan,
}

// varies tells whether n has a derivative other than zero in its i'th argument.
func (n *Node) varies(i int) bool { return n.Op != Where || i >= 2 }

// slope is the derivative of an elementwise function of one argument.
func (n *Node) slope() *Node {
	x := n.Args[0]
	switch n.Op {
	case Square:
		return x.Scale(2)
	case Recip:
		return n.Square().Neg()
	case Sqrt:
		return n.Recip().Scale(0.5)
	case Pow:
		return x.Pow(n.Number - 1).Scale(n.Number)
	case Exp:
		return n
	case Log:
		return x.Recip()
	case Sin:
		return x.Cos()
	case Cos:
		return x.Sin().Neg()
	case Tanh:
		return n.Square().Neg().Shift(1)
	case Atan:
		return x.Square().Shift(1).Recip()
	}
	panic("graph: no slope for " + n.Op.String())
}

// push returns the change in n when its i'th argument changes by t.
func (n *Node) push(i int, t *Node) *Node {
	zero := n.graph.filled(0, n.Width)
	switch {
	case t.Is(0) || !n.varies(i):
		return zero
	case n.Op == Add:
		return t
	case n.Op == Mul:
		return t.Mul(n.Args[1-i])
	case n.Op == Where && i == 2:
		return n.Args[0].Below(n.Args[1], t, zero)
	case n.Op == Where:
		return n.Args[0].Below(n.Args[1], zero, t)
	case n.Op == Lookup:
		return t.Mul(n.lookupSlope(i))
	case n.Op == Slice:
		return t.Slice(n.Offset, n.Width)
	case n.Op == Concat:
		return t.pad(width(n.Args[:i]), n.Width)
	case n.Op == MatMul:
		return t.MatMul(n.Args[1], n.Offset)
	case n.Op == MatMulT:
		return t.matMulT(n.Args[1], n.Offset, n.Width)
	}
	return t.Mul(n.slope())
}

// pull is the transpose of push: it carries the gradient of n to its i'th argument.
func (n *Node) pull(i int, gradient *Node) *Node {
	x := n.Args[0]
	switch {
	case n.Op == Slice:
		return gradient.pad(n.Offset, x.Width)
	case n.Op == Concat:
		return gradient.Slice(width(n.Args[:i]), n.Args[i].Width)
	case n.Op == MatMul && i == 0:
		return gradient.matMulT(n.Args[1], n.Offset, x.Width)
	case n.Op == MatMul:
		return x.outer(gradient, n.Args[1], n.Offset)
	case n.Op == MatMulT && i == 0:
		return gradient.MatMul(n.Args[1], n.Offset)
	case n.Op == MatMulT:
		return gradient.outer(x, n.Args[1], n.Offset)
	}
	return n.push(i, gradient)
}
