package tiled

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// sum is a tree of additions and multiplications, flattened so that none of
// its inner nodes is stored.
type sum struct {
	constant float64
	terms    []term
	products []*graph.Node // matrix products, the deepest first
}

type term struct {
	coefficient float64
	factors     []*graph.Node
}

// fuser counts the readers of each node, since only a node with one may be
// absorbed. A constant factor costs nothing, so it is looked through.
type fuser map[*graph.Node]int

func newFuser(roots []*graph.Node) fuser {
	f := fuser{}
	read := func(nodes []*graph.Node) {
		for _, n := range nodes {
			_, x := n.Scaled()
			f[x]++
		}
	}
	read(roots)
	for _, n := range graph.Needed(roots...) {
		if _, x := n.Scaled(); x == n {
			read(n.Args)
		}
	}
	return f
}

// absorbs leaves alone what is the same at all points, since that is computed only once.
func (f fuser) absorbs(n *graph.Node) bool { return f[n] == 1 && !n.Uniform() }

func isProduct(n *graph.Node) bool { return n.Op == graph.MatMul || n.Op == graph.MatMulT }

func isSum(n *graph.Node) bool {
	return n.Op == graph.Add || n.Op == graph.Mul || n.Op == graph.Square || isProduct(n)
}

// flatten returns the sum that computes n.
func (f fuser) flatten(n *graph.Node) *sum {
	s := &sum{}
	_, x := n.Scaled()
	f.expand(s, 1, n, x == n)
	slices.SortStableFunc(s.products, func(a, b *graph.Node) int { return b.Args[0].Width - a.Args[0].Width })
	return s
}

// expand adds c*n to s. A root is opened however many readers it has.
func (f fuser) expand(s *sum, c float64, n *graph.Node, root bool) {
	scale, n := n.Scaled()
	c *= scale
	switch open := root || f.absorbs(n); {
	case n.Op == graph.Const:
		s.constant += c * n.Number
	case open && n.Op == graph.Add:
		f.expand(s, c, n.Args[0], false)
		f.expand(s, c, n.Args[1], false)
	case open && isProduct(n) && c == 1:
		s.products = append(s.products, n)
	case open:
		s.terms = append(s.terms, term{c, f.factors(n, kernel.MaxFactors)})
	default:
		s.terms = append(s.terms, term{c, []*graph.Node{n}})
	}
}

// factors splits n into at most that many.
func (f fuser) factors(n *graph.Node, most int) []*graph.Node {
	switch {
	case most >= 2 && n.Op == graph.Square:
		return []*graph.Node{n.Args[0], n.Args[0]}
	case most >= 2 && n.Op == graph.Mul:
		var all []*graph.Node
		for i, a := range n.Args {
			if room := most - len(all) - (1 - i); f.absorbs(a) {
				all = append(all, f.factors(a, room)...)
			} else {
				all = append(all, a)
			}
		}
		return all
	}
	return []*graph.Node{n}
}

// operands returns the nodes that must be stored before s is computed.
func (s *sum) operands() (nodes []*graph.Node) {
	for _, p := range s.products {
		nodes = append(nodes, p.Args[0])
	}
	for _, t := range s.terms {
		nodes = append(nodes, t.factors...)
	}
	return nodes
}
