// Package tiled compiles a finished graph into a fused, tiled, parallel program.
//
// Points are independent, so the whole forward and backward pass runs on one
// tile of them at a time and stays in cache. The points of a tile lie along the
// vectors, which makes a value of any width, 1 included, fill them. Chains of
// sums and products become single kernels, and the derivative channels that
// share a weight matrix share one pass over it.
//
// Tiles are grouped into chunks by a rule that ignores the number of threads,
// and the chunks' gradients are added in order, so results are the same to the
// last bit on any number of threads.
package tiled

import (
	"math/bits"
	"unsafe"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/kernel"
	"github.com/aas-pinn/aas/graph/machine"
)

// Backend returns the backend that runs on m.
func Backend(m *machine.Machine) graph.Backend {
	return func(g *graph.Graph, precision graph.Precision) graph.Executor {
		if precision == graph.Float32 {
			return newExecutor[float32](m, m.Single, g)
		}
		return newExecutor[float64](m, m.Double, g)
	}
}

type executor[T kernel.Float] struct {
	*layout
	machine  *machine.Machine
	kernels  *kernel.Kernels
	matrices []*graph.Node // the trained ones, then the constants
	trained  []*graph.Node
	plans    map[planKey]*plan[T]

	weights    []T
	sums       [][]T                   // each thread's gradient of its current chunk
	slots      [][]T                   // each chunk's gradient
	reductions map[int][][]kernel.Call // by the number of slots, then by matrix

	// The current run. Tasks are bound once, so that a run allocates nothing.
	chunks                       []chunk[T]
	batches                      []graph.Batch
	flat, gradient               []float64
	filled                       int // slots
	runs                         int
	packTask, runTask, totalTask func(thread, i int)
}

type planKey struct {
	program  *graph.Program
	perPoint bool
}

// plan is a scheduled program with its tile on each thread.
type plan[T kernel.Float] struct {
	*schedule
	planKey
	points  int // in a tile
	trained bool
	tiles   []*tile[T]
}

// chunk is the points of a batch that one task takes.
type chunk[T kernel.Float] struct {
	plan              *plan[T]
	batch, first, end int
	slot              []T
}

func newExecutor[T kernel.Float](m *machine.Machine, k *kernel.Kernels, g *graph.Graph) *executor[T] {
	e := &executor[T]{
		layout: newLayout(g.Matrices(), k.Size), machine: m, kernels: k, matrices: g.Matrices(), trained: g.Weights,
		plans: map[planKey]*plan[T]{}, reductions: map[int][][]kernel.Call{},
	}
	e.weights = kernel.Aligned[T](e.size)
	for range m.Threads() {
		e.sums = append(e.sums, kernel.Aligned[T](e.size))
	}
	e.packTask, e.runTask, e.totalTask = e.pack, e.runChunk, e.total
	return e
}

// tileBudget is the most memory that a tile wider than one cache line may take.
const tileBudget = 320 << 10

func (e *executor[T]) plan(key planKey) *plan[T] {
	p := e.plans[key]
	if p == nil {
		p = &plan[T]{planKey: key, tiles: make([]*tile[T], e.machine.Threads())}
		p.schedule = newSchedule(key.program, e.trained, e.kernels.Vector/e.kernels.Size)
		lines := 4
		for lines > 1 && (key.perPoint || p.rows*lines*kernel.Line > tileBudget) {
			lines /= 2
		}
		p.points = lines * kernel.Line / e.kernels.Size
		for _, n := range key.program.Gradients {
			p.trained = p.trained || n != nil && !key.perPoint
		}
		e.plans[key] = p
	}
	return p
}

// Run implements graph.Executor.
func (e *executor[T]) Run(weights, gradient []float64, batches ...graph.Batch) {
	e.flat = weights
	e.gradient = gradient
	e.batches = append(e.batches[:0], batches...)
	e.chunks, e.filled, e.runs = e.chunks[:0], 0, e.runs+1
	for i, b := range batches {
		e.divide(i, b)
	}
	e.machine.Do(len(e.matrices), e.packTask)
	e.machine.Do(len(e.chunks), e.runTask)
	if gradient == nil || e.filled == 0 {
		clear(gradient)
		return
	}
	if e.reductions[e.filled] == nil {
		e.planReduction()
	}
	e.machine.Do(len(e.trained), e.totalTask)
}

// divide cuts a batch into a power of two of chunks, each long enough to repay its own gradient.
func (e *executor[T]) divide(index int, b graph.Batch) {
	const leastWork, workPerLine, maxChunks, slotBudget = 40_000, 500, 64, 16 << 20
	p := e.plan(planKey{b.Program, b.Jacobian != nil})
	tiles, bytes := (b.Points+p.points-1)/p.points, e.size*e.kernels.Size
	count := b.Points * e.kernels.Size / kernel.Line * p.cost / leastWork
	summed := p.trained && e.gradient != nil
	if summed {
		count = min(count*leastWork/(leastWork+workPerLine*bytes/kernel.Line), max(8, slotBudget/bytes))
	}
	count = min(1<<bits.Len(uint(min(count, maxChunks)/2)), tiles)
	for i := range count {
		c := chunk[T]{p, index, i * tiles / count * p.points, min((i+1)*tiles/count*p.points, b.Points), nil}
		if summed {
			if e.filled == len(e.slots) {
				e.slots = append(e.slots, kernel.Aligned[T](e.size))
			}
			c.slot = e.slots[e.filled]
			e.filled++
		}
		e.chunks = append(e.chunks, c)
	}
}

func (e *executor[T]) pack(_, matrix int) {
	w := e.matrices[matrix]
	place, flat := e.places[w], w.Of(e.flat)
	for i := range w.Rows {
		convert(e.weights[place.row(i):], flat[i*w.Width:][:w.Width])
	}
}

func (e *executor[T]) unpack(flat []float64, packed []T, w *graph.Node) {
	place := e.places[w]
	for i := range w.Rows {
		convert(flat[w.Offset+i*w.Width:], packed[place.row(i):][:w.Width])
	}
}

func (e *executor[T]) runChunk(thread, i int) {
	c := &e.chunks[i]
	if c.plan.tiles[thread] == nil {
		c.plan.tiles[thread] = e.newTile(c.plan, thread)
	}
	t, b := c.plan.tiles[thread], &e.batches[c.batch]
	if t.prepared != e.runs {
		kernel.Run(t.prelude)
		t.prepared = e.runs
	}
	clear(e.sums[thread][:len(c.slot)])
	for first := c.first; first < c.end; first += c.plan.points {
		count := t.run(b, first)
		for point := 0; c.plan.perPoint && point < count; point++ {
			for _, w := range e.trained {
				e.unpack(b.Jacobian[first+point], t.gradients[point*e.size:], w)
			}
		}
	}
	copy(c.slot, e.sums[thread])
}

// planReduction plans, for each matrix, the sum of the filled slots into the first.
func (e *executor[T]) planReduction() {
	for _, w := range e.trained {
		place := e.places[w]
		terms := make([]kernel.Term, e.filled)
		for i := range terms {
			terms[i] = kernel.Term{Coefficient: 1, Factors: []unsafe.Pointer{pointer(e.slots[i][place.start:])}}
		}
		calls := e.kernels.Polynomial(w.Rows*place.stride*e.kernels.Size, terms[0].Factors[0], 0, terms...)
		e.reductions[e.filled] = append(e.reductions[e.filled], calls)
	}
}

func (e *executor[T]) total(_, matrix int) {
	kernel.Run(e.reductions[e.filled][matrix])
	e.unpack(e.gradient, e.slots[0], e.matrices[matrix])
}
