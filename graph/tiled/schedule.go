package tiled

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
)

// buffer is the storage of a value within a tile: one row of points for each of its columns.
type buffer struct {
	rows     int
	at       int // first row in the arena
	lastRead int // index of a step
	pinned   bool
	placed   bool
	uniform  bool // written once in a run, not for each tile
}

// ref is some rows of a buffer.
type ref struct {
	*buffer
	first, width int
}

func newRef(width int) ref { return ref{&buffer{rows: width}, 0, width} }

func refFor(n *graph.Node) ref {
	r := newRef(n.Width)
	r.pinned, r.uniform = n.Uniform(), n.Uniform()
	return r
}

// schedule is a program as a list of steps on one tile of points.
type schedule struct {
	steps           []step
	inputs, outputs []ref // one row each; the last input is Live
	constants       map[ref]float64
	rows            int // of the arena
	cost            int // vector operations for one vector of points

	fuser  fuser
	sums   map[*graph.Node]*sum
	levels map[*graph.Node]int
	peers  map[peerKey][]*graph.Node
	values map[*graph.Node]ref
}

// peerKey is shared by products that can run as one: they use the same weights
// and lie as many products deep, so that none depends on another.
type peerKey struct {
	op                         graph.Op
	weight                     *graph.Node
	level, first, depth, width int
	uniform                    bool
}

// newSchedule orders the work on demand, so that a value is made just before it is read.
func newSchedule(p *graph.Program, weights []*graph.Node, lanes int) *schedule {
	s := &schedule{
		constants: map[ref]float64{}, sums: map[*graph.Node]*sum{}, levels: map[*graph.Node]int{},
		peers: map[peerKey][]*graph.Node{}, values: map[*graph.Node]ref{},
	}
	roots := slices.Clone(p.Outputs)
	outers := map[*graph.Node][]*graph.Node{}
	for i, w := range weights {
		outers[w] = addends(p.Gradients[i])
		for _, o := range outers[w] {
			roots = append(roots, o.Args...)
		}
	}
	s.fuser = newFuser(roots)
	s.deepest(roots)
	for _, n := range append(slices.Clone(p.Inputs), p.Live) {
		s.values[n] = newRef(n.Width)
		s.inputs = append(s.inputs, pin(s.values[n])...)
	}
	for _, n := range p.Outputs {
		s.outputs = append(s.outputs, pin(s.value(n))...)
	}
	depth := func(w *graph.Node) (level int) {
		for _, o := range outers[w] {
			level = max(level, s.deepest(o.Args))
		}
		return level
	}
	for _, w := range slices.SortedStableFunc(slices.Values(weights), func(a, b *graph.Node) int { return depth(a) - depth(b) }) {
		s.gradient(w, outers[w], lanes)
	}
	s.allocate()
	return s
}

func addends(n *graph.Node) []*graph.Node {
	switch {
	case n == nil:
		return nil
	case n.Op == graph.Add:
		return append(addends(n.Args[0]), addends(n.Args[1])...)
	}
	return []*graph.Node{n}
}

// pin keeps r for the whole tile, and returns its rows.
func pin(r ref) (rows []ref) {
	r.pinned = true
	for i := range r.width {
		rows = append(rows, ref{r.buffer, r.first + i, 1})
	}
	return rows
}

func (s *schedule) deepest(nodes []*graph.Node) (level int) {
	for _, n := range nodes {
		level = max(level, s.level(n))
	}
	return level
}

// level counts the products on the longest path to n. On the way it flattens
// the sums and finds the peers.
func (s *schedule) level(n *graph.Node) int {
	level, known := s.levels[n]
	switch {
	case known:
	case !isSum(n):
		level = s.deepest(n.Args)
	default:
		s.sums[n] = s.fuser.flatten(n)
		level = s.deepest(s.sums[n].operands())
		if len(s.sums[n].products) > 0 {
			level++
			key := keyOf(s.sums[n].products[0], level)
			s.peers[key] = append(s.peers[key], n)
		}
	}
	s.levels[n] = level
	return level
}

func keyOf(product *graph.Node, level int) peerKey {
	return peerKey{product.Op, product.Args[1], level, product.Offset, product.Args[0].Width, product.Width, product.Uniform()}
}

func (s *schedule) all(nodes []*graph.Node) (refs []ref) {
	for _, n := range nodes {
		refs = append(refs, s.value(n))
	}
	return refs
}

// value returns where n is stored, after scheduling it if need be.
func (s *schedule) value(n *graph.Node) ref {
	r, done := s.values[n]
	if done {
		return r
	}
	r = refFor(n)
	switch flat := s.sums[n]; {
	case n.Op == graph.Const:
		s.constants[r] = n.Number
	case n.Op == graph.Slice:
		r = s.value(n.Args[0])
		r.first, r.width = r.first+n.Offset, n.Width
	case n.Op == graph.Concat:
		part := ref{buffer: r.buffer}
		for _, a := range n.Args {
			part.first, part.width = part.first+part.width, a.Width
			if own := s.sums[a]; own != nil && s.fuser.absorbs(a) && len(own.products) == 0 {
				s.polynomial(part, own, false)
			} else {
				s.polynomial(part, &sum{terms: []term{{1, []*graph.Node{a}}}}, false)
			}
		}
	case n.Op == graph.Lookup:
		s.lookup(r, n)
	case flat == nil:
		s.function(r, n)
	case len(flat.products) == 0:
		s.polynomial(r, flat, false)
	default:
		s.together(s.peers[keyOf(flat.products[0], s.levels[n])])
		return s.values[n]
	}
	s.values[n] = r
	return r
}

// together schedules sums whose first products are peers.
func (s *schedule) together(peers []*graph.Node) {
	var results, operands []ref
	for _, n := range peers {
		operands = append(operands, s.all(s.sums[n].operands())[0])
		results = append(results, refFor(n))
	}
	s.product(results, operands, s.sums[peers[0]].products[0], false)
	for i, n := range peers {
		sum := s.sums[n]
		for _, p := range sum.products[1:] {
			s.product(results[i:i+1], s.all(p.Args[:1]), p, true)
		}
		if len(sum.terms) > 0 || sum.constant != 0 {
			s.polynomial(results[i], sum, true)
		}
		s.values[n] = results[i]
	}
}
