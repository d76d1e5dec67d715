package graph

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Tape is the Backend that runs programs on Gorgonia's TapeMachine. It is the
// reference: plain, slow, and in float64 whatever the precision.
func Tape(g *Graph, _ Precision) Executor { return tapeExecutor{g} }

type tapeExecutor struct{ graph *Graph }

// tape is the machine of one program, with what it reads and writes.
type tape struct {
	machine gorgonia.VM
	leaves  map[*Node][]float64
	results map[*Node]*gorgonia.Value
}

func newTape(p *Program) *tape {
	m := p.mirror
	t := &tape{leaves: map[*Node][]float64{}, results: map[*Node]*gorgonia.Value{}}
	for _, n := range slices.Concat(p.Outputs, p.Gradients) {
		if n != nil && t.results[n] == nil {
			t.results[n] = new(gorgonia.Value)
			gorgonia.Read(m.twin(n), t.results[n])
		}
	}
	for n, twin := range m.twins {
		if len(n.Args) == 0 {
			t.leaves[n] = slices.Repeat([]float64{n.Number}, n.shape().TotalSize())
			must(gorgonia.Let(twin, n.tensor(t.leaves[n])))
		}
	}
	t.machine = gorgonia.NewTapeMachine(m.expr)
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

// Do computes a node on the tape.
func (o operation) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	n := o.node
	in, args := make([][]float64, len(values)), make([]*mat.Dense, len(values))
	for i, a := range n.Args {
		in[i] = data(values[i])
		args[i] = mat.NewDense(a.shape()[0], a.Width, in[i])
	}
	rows := func(m *mat.Dense, count int) *mat.Dense {
		return m.Slice(n.Offset, n.Offset+count, 0, m.RawMatrix().Cols).(*mat.Dense)
	}
	result := mat.NewDense(n.shape()[0], n.Width, nil)
	switch n.Op {
	case Slice:
		result.Copy(args[0].Slice(0, tapeRows, n.Offset, n.Offset+n.Width))
	case Concat:
		for i, part := range args {
			result.Slice(0, tapeRows, width(n.Args[:i]), n.Width).(*mat.Dense).Copy(part)
		}
	case MatMul:
		result.Mul(args[0], rows(args[1], n.Args[0].Width))
	case MatMulT:
		result.Mul(args[0], rows(args[1], n.Width).T())
	case Outer:
		rows(result, n.Args[0].Width).Mul(args[0].T(), args[1])
	case Lookup:
		table, orders := n.Table()
		table.Evaluate(orders, in, result.RawMatrix().Data)
	default:
		x, out := make([]float64, len(in)), result.RawMatrix().Data
		for i := range out {
			for k := range x {
				x[k] = in[k][i]
			}
			out[i] = n.scalar(x)
		}
	}
	return n.tensor(result.RawMatrix().Data), nil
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
