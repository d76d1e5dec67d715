package graph

import "math"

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

// scalar computes an elementwise node from one element of each argument.
func (n *Node) scalar(x []float64) float64 {
	switch n.Op {
	case Add:
		return x[0] + x[1]
	case Mul:
		return x[0] * x[1]
	case Square:
		return x[0] * x[0]
	case Recip:
		return 1 / x[0]
	case Pow:
		return math.Pow(x[0], n.Number)
	case Where:
		if x[0] < x[1] {
			return x[2]
		}
		return x[3]
	}
	return [...]func(float64) float64{
		Sqrt: math.Sqrt, Exp: math.Exp, Log: math.Log, Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh, Atan: math.Atan,
	}[n.Op](x[0])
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
