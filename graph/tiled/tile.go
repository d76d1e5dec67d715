package tiled

import (
	"unsafe"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// tile is a schedule bound to the memory of one thread.
type tile[T kernel.Float] struct {
	calls           []kernel.Call
	prelude         []kernel.Call // for what is the same at all points
	prepared        int           // the run that the prelude was last made for
	inputs, outputs [][]T
	live            []T
	gradients       []T // of each point, if those are wanted
}

func pointer[T kernel.Float](x []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(x)) }

func (e *executor[T]) newTile(p *plan[T], thread int) *tile[T] {
	const overrun = 16 // rows that a transposition may read past the last buffer
	arena := kernel.Aligned[T]((p.rows + overrun) * p.points)
	t := &tile[T]{}
	m := &memory{e.kernels, e.layout, p.points * e.kernels.Size, pointer(arena), pointer(e.weights), pointer(e.sums[thread]), p.perPoint}
	if p.perPoint {
		t.gradients = kernel.Aligned[T](p.points * e.size)
		m.gradient = pointer(t.gradients)
	}
	view := func(r ref) []T { return arena[(r.at+r.first)*p.points:][:r.width*p.points] }
	for r, value := range p.constants {
		fill(view(r), T(value))
	}
	for _, r := range p.inputs {
		t.inputs = append(t.inputs, view(r))
	}
	t.inputs, t.live = t.inputs[:len(t.inputs)-1], t.inputs[len(t.inputs)-1]
	for _, r := range p.outputs {
		t.outputs = append(t.outputs, view(r))
	}
	for _, st := range p.steps {
		if st.writes[0].uniform {
			t.prelude = append(t.prelude, st.bind(m)...)
		} else {
			t.calls = append(t.calls, st.bind(m)...)
		}
	}
	return t
}

// run evaluates as many points of a batch, from first on, as the tile holds, and returns their number.
func (t *tile[T]) run(b *graph.Batch, first int) int {
	count := min(len(t.live), b.Points-first)
	for i, row := range t.inputs {
		column := b.In[i]
		if len(column) > 1 {
			column = column[first : first+count]
		}
		convert(row, column)
		fill(row[len(column):], row[0])
	}
	fill(t.live[:count], 1)
	clear(t.live[count:])
	clear(t.gradients)
	kernel.Run(t.calls)
	for i, row := range t.outputs {
		if b.Out[i] != nil {
			convert(b.Out[i][first:], row[:count])
		}
	}
	return count
}

func fill[T kernel.Float](x []T, value T) {
	for i := range x {
		x[i] = value
	}
}

func convert[D, S kernel.Float](dst []D, src []S) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = D(x)
	}
}
