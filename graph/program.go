package graph

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
)

// MaxNodes limits the size of a program before its backward pass, whose time
// grows with the square of it.
const MaxNodes = 20_000

// Program is a finished graph, ready for an executor.
type Program struct {
	Inputs, Outputs []*Node
	// Live is one more input, which the executor sets: 1 at a real point, 0 at
	// padding. Padding must repeat a real point, so that it adds no NaN.
	Live *Node
	// Gradients holds, for each of the graph's weights, the gradient of the cost
	// summed over the points: a sum of Outer nodes, or nil if it is zero.
	Gradients []*Node
	// Operations is about how many multiply-adds the outputs take at one point,
	// and with Gradients if there are any.
	Operations int

	mirror *mirror
}

// Compile finishes a graph. The cost, a node of one column, may be nil.
func (g *Graph) Compile(inputs, outputs []*Node, cost *Node) (*Program, error) {
	roots := slices.Clone(outputs)
	if cost != nil {
		roots = append(roots, cost)
	}
	needed := Needed(roots...)
	if len(needed) > MaxNodes {
		return nil, fmt.Errorf("the graph has %d nodes, and the limit is %d", len(needed), MaxNodes)
	}
	for _, n := range needed {
		if n.Op == Input && !slices.Contains(inputs, n) {
			return nil, fmt.Errorf("the graph needs %s, which is not among its inputs", n.Name)
		}
	}
	p := &Program{Inputs: inputs, Outputs: outputs, Live: g.Input("live", 1)}
	// Gorgonia merges nodes whose 32-bit hashes collide. Another salt gives other hashes.
	for salt := 0; ; salt++ {
		p.mirror = newMirror(salt)
		err := p.mirror.write(g, p, cost)
		if !errors.Is(err, errCollision) || salt == 50 {
			p.Operations = operations(slices.Concat(outputs, p.Gradients))
			return p, err
		}
	}
}

// ExprGraph returns the program as Gorgonia holds it, with its backward pass. It must not be changed.
func (p *Program) ExprGraph() *gorgonia.ExprGraph { return p.mirror.expr }

func operations(roots []*Node) (total int) {
	const arithmetic, function = 2, 20 // for one number, with its loads and its store
	for _, n := range Needed(slices.DeleteFunc(roots, func(n *Node) bool { return n == nil })...) {
		switch {
		case n.Uniform():
		case n.Op == MatMul || n.Op == MatMulT || n.Op == Outer:
			total += n.Args[0].Width * n.Width
		case n.Op >= Recip:
			total += function * n.Width
		case n.Rows == 0:
			total += arithmetic * n.Width
		}
	}
	return total
}

// Batch is a program and the points to run it on.
type Batch struct {
	Program *Program
	Points  int
	// In and Out have a slice for each column of the inputs and the outputs. An
	// input of length 1 holds at all points; a nil output is not wanted.
	In, Out [][]float64
	// Jacobian, if set, receives in its i'th row the gradient of the cost at
	// point i. The batch then adds nothing to the summed gradient.
	Jacobian [][]float64
}

// Executor runs the programs of one graph.
type Executor interface {
	// Run evaluates the batches at a flat vector of weights. It sets gradient,
	// unless that is nil, to the gradient of all their costs together.
	Run(weights, gradient []float64, batches ...Batch)
}

// Precision is the arithmetic of an executor.
type Precision string

// The precisions.
const (
	Float32 Precision = "float32"
	Float64 Precision = "float64"
)

// Backend makes the executor for a graph whose weights are all declared.
type Backend func(*Graph, Precision) Executor

// Columns allocates that many columns of n values.
func Columns(columns, n int) [][]float64 {
	all := make([][]float64, columns)
	for i := range all {
		all[i] = make([]float64, n)
	}
	return all
}

// Resize returns that many columns of n values, in the storage of old where it suffices.
func Resize(old [][]float64, columns, n int) [][]float64 {
	if len(old) != columns || columns > 0 && cap(old[0]) < n {
		return Columns(columns, n)
	}
	for i := range old {
		old[i] = old[i][:n]
	}
	return old
}

// Clone returns a copy of columns.
func Clone(columns [][]float64) [][]float64 {
	copied := make([][]float64, len(columns))
	for c, column := range columns {
		copied[c] = slices.Clone(column)
	}
	return copied
}

// Pick returns some rows of columns.
func Pick(columns [][]float64, rows []int) [][]float64 {
	picked := Columns(len(columns), len(rows))
	for c, column := range columns {
		for i, row := range rows {
			picked[c][i] = column[row]
		}
	}
	return picked
}
