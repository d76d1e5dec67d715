package graph

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Tape is the Backend that runs programs on Gorgonia's TapeMachine. It is the
// reference: plain, and in float64 whatever the precision.
func Tape(g *Graph, _ Precision) Executor { return tapeExecutor{g} }

type tapeExecutor struct{ graph *Graph }

// tape is the machine of one program, with what it reads and writes.
type tape struct {
	machine gorgonia.VM
	leaves  map[*Node][]float64
	results map[*Node]*gorgonia.Value
	storage map[*Node]*tensor.Dense
}

func newTape(p *Program) *tape {
	m := p.mirror
	t := &tape{leaves: map[*Node][]float64{}, results: map[*Node]*gorgonia.Value{}, storage: map[*Node]*tensor.Dense{}}
	var reads gorgonia.Nodes
	for _, n := range slices.Concat(p.Outputs, p.Gradients) {
		if n != nil && t.results[n] == nil {
			t.results[n] = new(gorgonia.Value)
			reads = append(reads, gorgonia.Read(m.twin(n), t.results[n]))
		}
	}
	for n, twin := range m.twins {
		if len(n.Args) == 0 {
			t.leaves[n] = slices.Repeat([]float64{n.Number}, n.shape().TotalSize())
			must(gorgonia.Let(twin, n.tensor(t.leaves[n])))
		}
	}
	t.machine = gorgonia.NewTapeMachine(m.expr.SubgraphRoots(reads...)) // without the sums that the backward pass left behind
	return t
}

func (e tapeExecutor) Run(weights, gradient []float64, batches ...Batch) {
	clear(gradient)
	for _, b := range batches {
		m := b.Program.mirror
		if m.tape == nil {
			m.tape = newTape(b.Program)
		}
		for _, w := range e.graph.Matrices() {
			copy(m.tape.leaves[w], w.Of(weights))
		}
		for first := 0; b.Jacobian == nil && first < b.Points; first += tapeRows {
			e.pass(b, first, min(tapeRows, b.Points-first), gradient)
		}
		for i, row := range b.Jacobian {
			clear(row)
			e.pass(b, i, 1, row)
		}
	}
}

// pass runs count points from first on, and adds their gradient.
func (e tapeExecutor) pass(b Batch, first, count int, gradient []float64) {
	p, t := b.Program, b.Program.mirror.tape
	for _, n := range p.Inputs {
		for i := range t.leaves[n] {
			column := b.In[i%n.Width]
			t.leaves[n][i] = column[min(first+min(i/n.Width, count-1), len(column)-1)]
		}
		b.In = b.In[n.Width:]
	}
	clear(t.leaves[p.Live])
	copy(t.leaves[p.Live], slices.Repeat([]float64{1}, count))
	t.machine.Reset()
	must(t.machine.RunAll())
	for _, n := range p.Outputs {
		for i, value := range data(*t.results[n])[:count*n.Width] {
			if column := b.Out[i%n.Width]; column != nil {
				column[first+i/n.Width] = value
			}
		}
		b.Out = b.Out[n.Width:]
	}
	for i, n := range p.Gradients {
		if n != nil && gradient != nil {
			floats.Add(e.graph.Weights[i].Of(gradient), data(*t.results[n]))
		}
	}
}

// Do computes a node on the tape, into storage that is its own.
func (o operation) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	n, results := o.node, o.mirror.tape.storage
	if results[n] == nil {
		results[n] = n.tensor(make([]float64, n.shape().TotalSize()))
	}
	out := results[n].Float64s()
	in := make([][]float64, len(values))
	for i, value := range values {
		in[i] = data(value)
	}
	switch n.Op {
	case Slice:
		copyColumns(out, n.Width, in[0][n.Offset:], n.Args[0].Width, n.Width)
	case Concat:
		for i, part := range n.Args {
			copyColumns(out[width(n.Args[:i]):], n.Width, in[i], part.Width, part.Width)
		}
	case MatMul, MatMulT, Outer:
		n.multiply(out, in[0], in[1])
	case Lookup:
		table, orders := n.Table()
		table.Evaluate(orders, in, out)
	default:
		n.elementwise(out, in)
	}
	return results[n], nil
}

// copyColumns copies the start of each row, between matrices with rows of other lengths.
func copyColumns(to []float64, toStride int, from []float64, fromStride, columns int) {
	for row := range tapeRows {
		copy(to[row*toStride:][:columns], from[row*fromStride:])
	}
}

// multiply computes one of the three products.
func (n *Node) multiply(out, left, right []float64) {
	matrix := func(values []float64, rows, columns int) blas64.General {
		return blas64.General{Rows: rows, Cols: columns, Stride: columns, Data: values}
	}
	inner := n.Args[0].Width
	x := matrix(left, tapeRows, inner)
	switch n.Op {
	case MatMul:
		blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, x, matrix(right[n.Offset*n.Width:], inner, n.Width), 0, matrix(out, tapeRows, n.Width))
	case MatMulT:
		blas64.Gemm(blas.NoTrans, blas.Trans, 1, x, matrix(right[n.Offset*inner:], n.Width, inner), 0, matrix(out, tapeRows, n.Width))
	default:
		clear(out)
		blas64.Gemm(blas.Trans, blas.NoTrans, 1, x, matrix(right, tapeRows, n.Width), 0, matrix(out[n.Offset*n.Width:], inner, n.Width))
	}
}

func (n *Node) tensor(values []float64) *tensor.Dense {
	return tensor.New(tensor.WithShape(n.shape()...), tensor.WithBacking(values))
}

func data(v gorgonia.Value) []float64 { return v.(*tensor.Dense).Float64s() }

// must stops on an error that only a fault in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
