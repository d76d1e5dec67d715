// Package kernel holds the vector and matrix kernels: generated assembly and a
// portable twin.
//
// A Call is a kernel with all its arguments bound. Callers plan a list of calls
// once and run it many times. Lengths and strides are in bytes, and lengths are
// whole vectors.
package kernel

//go:generate go run ./gen

import (
	"math"
	"slices"
	"unsafe"
)

// Line is the size of a cache line, and a multiple of every vector.
const Line = 64

type routine = func(*Call)

// Kernels are the routines of one instruction set in one precision.
type Kernels struct {
	Name   string
	Size   int // bytes in an element
	Vector int // bytes in a vector

	functions   [functionCount]routine
	polynomials map[degrees]routine
	products    [][maxRows]routine // by columns and rows of the block, less one
	transpose   routine
}

// Set is the kernels of one instruction set.
type Set struct{ Single, Double *Kernels }

// Sets returns the sets that this processor can run, fastest first.
func Sets() []Set { return append(nativeSets(), Set{portable[float32](), portable[float64]()}) }

// Call is a kernel and its arguments.
type Call struct {
	run          routine
	count        int // of vectors, or of blocks
	pointers     [8]unsafe.Pointer
	coefficients [4]uint64 // bits, in the kernel's precision

	segments                                             *Segment
	depth, aOffset, aRow, aStep, bStep, cRow, accumulate int
}

// Run makes the calls in order.
func Run(calls []Call) {
	for i := range calls {
		calls[i].run(&calls[i])
	}
}

// Plain returns a call of Go code.
func Plain(f func()) Call { return Call{run: func(*Call) { f() }} }

// Function names an elementwise kernel.
type Function int

// The elementwise kernels. Most have one operand.
const (
	Recip Function = iota
	Sqrt
	Exp
	Log
	Pow // to the power of the first coefficient
	Sin
	Cos
	Tanh
	Atan
	Where // c where a < b, else d
	// Moments is Adam's update. From a gradient it moves the running means of g
	// and g², its other operands, at the rates c0 and c1, and yields
	// c3*first/(√second+c2).
	Moments
	functionCount
)

// Apply binds a function. The result may be one of the operands.
func (k *Kernels) Apply(f Function, bytes int, result unsafe.Pointer, operands ...unsafe.Pointer) Call {
	c := Call{run: k.functions[f], count: bytes / k.Vector}
	if f == Atan { // too rare to be worth assembly
		c.run = map[int]routine{4: each[float32](math.Atan), 8: each[float64](math.Atan)}[k.Size]
		c.count = bytes / Line
	}
	c.pointers[0] = result
	copy(c.pointers[1:], operands)
	return c
}

// SetCoefficients gives a call its scalar arguments.
func (k *Kernels) SetCoefficients(c *Call, values ...float64) {
	for i, v := range values {
		c.coefficients[i] = math.Float64bits(v)
		if k.Size == 4 {
			*(*float32)(unsafe.Pointer(&c.coefficients[i])) = float32(v)
		}
	}
}

// MaxFactors is the highest degree of a Term.
const MaxFactors = 3

// Term is a coefficient times one to MaxFactors arrays.
type Term struct {
	Coefficient float64
	Factors     []unsafe.Pointer
}

type degrees [3]int

// Polynomial plans result = constant + the sum of the terms. The result may be
// a factor of the first two terms only.
func (k *Kernels) Polynomial(bytes int, result unsafe.Pointer, constant float64, terms ...Term) (calls []Call) {
	for len(terms) > 0 {
		var batch []Term
		if len(calls) > 0 {
			batch, constant = []Term{{1, []unsafe.Pointer{result}}}, 0
		}
		for factors := len(batch); len(terms) > 0 && len(batch) < 3 && factors+len(terms[0].Factors) <= 6; terms = terms[1:] {
			batch = append(batch, terms[0])
			factors = factors + len(terms[0].Factors)
		}
		slices.SortStableFunc(batch, func(a, b Term) int { return len(b.Factors) - len(a.Factors) })
		c := Call{count: bytes / k.Vector}
		pointers := append(c.pointers[:0], result)
		coefficients := [4]float64{3: constant}
		shape := degrees{}
		for i, t := range batch {
			pointers = append(pointers, t.Factors...)
			coefficients[i] = t.Coefficient
			shape[i] = len(t.Factors)
		}
		c.run = k.polynomials[shape]
		k.SetCoefficients(&c, coefficients[:]...)
		calls = append(calls, c)
	}
	return calls
}

// Float is an element type.
type Float interface{ float32 | float64 }

// Aligned returns n zeros that start on a cache line.
func Aligned[T Float](n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	all := make([]T, n+Line/size)
	skip := int(-uintptr(unsafe.Pointer(&all[0]))%Line) / size
	return all[skip : skip+n]
}

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
