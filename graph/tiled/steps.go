package tiled

import (
	"slices"
	"unsafe"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// step is work on one tile, not yet bound to memory.
type step struct {
	reads, writes []ref
	inPlace       bool // the result may take the place of an operand
	bind          func(*memory) []kernel.Call
}

// memory is where one thread keeps a tile.
type memory struct {
	*kernel.Kernels
	*layout
	row                      int // bytes in a row of the arena
	arena, weights, gradient unsafe.Pointer
	perPoint                 bool // gradient has a whole layout for each point
}

func (m *memory) at(r ref) unsafe.Pointer { return unsafe.Add(m.arena, (r.at+r.first)*m.row) }

func (m *memory) each(refs []ref) (pointers []unsafe.Pointer) {
	for _, r := range refs {
		pointers = append(pointers, m.at(r))
	}
	return pointers
}

var functions = map[graph.Op]kernel.Function{
	graph.Recip: kernel.Recip, graph.Sqrt: kernel.Sqrt, graph.Pow: kernel.Pow, graph.Exp: kernel.Exp, graph.Log: kernel.Log,
	graph.Sin: kernel.Sin, graph.Cos: kernel.Cos, graph.Tanh: kernel.Tanh, graph.Atan: kernel.Atan, graph.Where: kernel.Where,
}

// Rough costs, in multiply-adds, by which work is cut into chunks.
const functionCost, termCost, callCost = 25, 4, 30

func (s *schedule) add(cost int, st step) {
	s.steps = append(s.steps, st)
	if !st.writes[0].uniform {
		s.cost += cost + callCost
	}
}

func (s *schedule) function(result ref, n *graph.Node) {
	operands := s.all(n.Args)
	s.add(functionCost*result.width, step{operands, []ref{result}, true, func(m *memory) []kernel.Call {
		c := m.Apply(functions[n.Op], result.width*m.row, m.at(result), m.each(operands)...)
		m.SetCoefficients(&c, n.Number)
		return []kernel.Call{c}
	}})
}

func (s *schedule) lookup(result ref, n *graph.Node) {
	operands := s.all(n.Args)
	s.add(functionCost, step{operands, []ref{result}, false, func(m *memory) []kernel.Call {
		if m.Size == 4 {
			return bindLookup[float32](m, n, result, operands)
		}
		return bindLookup[float64](m, n, result, operands)
	}})
}

func bindLookup[T kernel.Float](m *memory, n *graph.Node, result ref, operands []ref) []kernel.Call {
	table, orders := n.Table()
	points := m.row / m.Size
	row := func(r ref) []T { return unsafe.Slice((*T)(m.at(r)), points) }
	x := graph.Columns(len(operands), points)
	values := make([]float64, points)
	return []kernel.Call{kernel.Plain(func() {
		for i, operand := range operands {
			convert(x[i], row(operand))
		}
		table.Evaluate(orders, x, values)
		convert(row(result), values)
	})}
}

// polynomial schedules the elementwise part of a sum.
func (s *schedule) polynomial(result ref, of *sum, accumulate bool) {
	var coefficients []float64
	var factors [][]ref
	if accumulate {
		coefficients, factors = []float64{1}, [][]ref{{result}}
	}
	for _, t := range of.terms {
		coefficients = append(coefficients, t.coefficient)
		factors = append(factors, s.all(t.factors))
	}
	if len(factors) == 0 { // constants alone, as in (1 + c) - c
		zero := newRef(result.width)
		zero.pinned, s.constants[zero] = true, 0
		coefficients, factors = []float64{1}, [][]ref{{zero}}
	}
	inPlace := len(factors) <= 2 && result.width == result.rows // one call, which writes the whole buffer
	s.add(termCost*len(factors)*result.width, step{slices.Concat(factors...), []ref{result}, inPlace, func(m *memory) []kernel.Call {
		terms := make([]kernel.Term, len(factors))
		for i := range terms {
			terms[i] = kernel.Term{Coefficient: coefficients[i], Factors: m.each(factors[i])}
		}
		return m.Polynomial(result.width*m.row, m.at(result), of.constant, terms...)
	}})
}

// product multiplies several operands by the weights that n uses.
func (s *schedule) product(results, operands []ref, n *graph.Node, accumulate bool) {
	weight, depth := n.Args[1], n.Args[0].Width
	s.add(len(results)*depth*n.Width, step{operands, results, false, func(m *memory) []kernel.Call {
		place := m.places[weight]
		p := kernel.Product{
			Rows: n.Width, Depth: depth, ARow: m.Size, AStep: place.stride * m.Size, BStep: m.row, CRow: m.row, Accumulate: accumulate,
			Segments: []kernel.Segment{{A: unsafe.Add(m.weights, place.row(n.Offset)*m.Size)}},
		}
		if n.Op == graph.MatMulT {
			p.ARow, p.AStep = p.AStep, p.ARow
		}
		for i := range results {
			p.B = append(p.B, m.Columns(m.at(operands[i]), m.row)...)
			p.C = append(p.C, m.Columns(m.at(results[i]), m.row)...)
		}
		return m.Multiply(p)
	}})
}

// transposedRows bounds the scratch space of an outer product, to keep it in the first cache.
const transposedRows = 256

// gradient schedules the Outer nodes of one weight, a few right operands at a time.
func (s *schedule) gradient(weight *graph.Node, outers []*graph.Node, lanes int) {
	var rights []*graph.Node
	for _, o := range outers {
		if !slices.Contains(rights, o.Args[1]) {
			rights = append(rights, o.Args[1])
		}
	}
	padded := kernel.RoundUp(weight.Width, lanes)
	for batch := range slices.Chunk(rights, max(1, transposedRows/padded)) {
		o := outerProduct{weight: weight, padded: padded, rights: s.all(batch), scratch: newRef(len(batch) * padded)}
		reads := append(slices.Clone(o.rights), o.scratch)
		cost := 0
		for _, n := range outers {
			if right := slices.Index(batch, n.Args[1]); right >= 0 {
				left := s.value(n.Args[0])
				o.include(n.Offset, left, right)
				reads = append(reads, left)
				cost = cost + (left.width+termCost)*padded
			}
		}
		s.add(cost, step{reads, []ref{o.scratch}, false, o.bind})
	}
}

// outerProduct adds Σ leftᵀ·right to a weight's gradient. The sum runs over
// points, which lie along the vectors, so the right operands are transposed first.
type outerProduct struct {
	weight  *graph.Node
	padded  int // the weight's width in whole vectors
	rights  []ref
	scratch ref
	bands   []band
}

// band is the operands that add to the same rows of the gradient.
type band struct {
	first  int
	lefts  []ref
	rights []int
}

func (o *outerProduct) include(first int, left ref, right int) {
	i := slices.IndexFunc(o.bands, func(b band) bool { return b.first == first && b.lefts[0].width == left.width })
	if i < 0 {
		i = len(o.bands)
		o.bands = append(o.bands, band{first: first})
	}
	b := &o.bands[i]
	b.lefts = append(b.lefts, left)
	b.rights = append(b.rights, right)
}

func (o *outerProduct) bind(m *memory) (calls []kernel.Call) {
	place := m.places[o.weight]
	points := m.row / m.Size
	across := o.padded * m.Size
	for i, right := range o.rights {
		calls = append(calls, m.Transpose(unsafe.Add(m.at(o.scratch), i*points*across), across, m.at(right), m.row, right.width, m.row)...)
	}
	depth := points
	if m.perPoint {
		depth = 1
	}
	for _, b := range o.bands {
		for point := 0; point < points; point += depth {
			p := kernel.Product{
				Rows:       b.lefts[0].width,
				Depth:      depth,
				ARow:       m.row,
				AStep:      m.Size,
				BStep:      across,
				CRow:       place.stride * m.Size,
				Accumulate: true,
				B:          m.Columns(m.at(o.scratch), across),
				C:          m.Columns(unsafe.Add(m.gradient, (point*m.size+place.row(b.first))*m.Size), across),
			}
			for i, left := range b.lefts {
				p.Segments = append(p.Segments, kernel.Segment{
					A:       unsafe.Add(m.at(left), point*m.Size),
					BOffset: (b.rights[i]*points + point) * across,
				})
			}
			calls = append(calls, m.Multiply(p)...)
		}
	}
	return calls
}
