// Package graph builds the computations of a model as Gorgonia graphs.
//
// A Node stands for a row of numbers at every point of a batch. Points never
// mix, and weights enter only through MatMul, so an executor may take the
// points in any grouping. Nodes are shared and simplified as they are made: a
// zero stays a zero and costs nothing.
//
// Derivatives in the inputs are a transform that adds nodes (Derivative,
// Laplacian, Gradient). Compile then writes the nodes that are needed into a
// gorgonia.ExprGraph and runs Gorgonia's backward pass for the weights. The
// resulting Program runs on Tape, the reference, or on package tiled.
//
// The builders panic on operands that do not fit together, which is a fault of
// the calling code and not of its input.
package graph

import (
	"encoding/binary"
	"math"
	"slices"
)

// Graph owns the nodes and weights of one model.
type Graph struct {
	Weights   []*Node // in their order in the flat vector
	Size      int     // of the flat vector
	Constants []*Node // matrices that are not trained

	count       int
	shared      map[string]*Node
	derivatives map[[2]*Node]*Node
	lookups     []lookup
}

// New returns an empty graph.
func New() *Graph { return &Graph{shared: map[string]*Node{}, derivatives: map[[2]*Node]*Node{}} }

// Len returns the number of nodes made so far.
func (g *Graph) Len() int { return g.count }

// Node is one value of a graph. Its fields are for executors to read.
type Node struct {
	Op     Op
	Args   []*Node
	Width  int
	Rows   int     // of a weight matrix or its gradient; 0 for a value at each point
	Number float64 // of a Const; the exponent of a Pow
	Offset int     // a Slice's first column; a product's first weight row; a Weight's place in the flat vector; a Lookup's number
	Name   string  // of an Input or a Weight

	graph     *Graph
	id        int                 // greater than that of every argument
	trained   bool                // depends on a weight
	pointwise bool                // depends on an input
	values    []float64           // of a constant matrix
	derive    func(x *Node) *Node // of a Function's value or derivative
	base      *Node               // the one node of which this is an elementwise function, or else itself
}

// Graph returns the owner of n.
func (n *Node) Graph() *Graph { return n.graph }

// Trained tells whether n depends on a weight.
func (n *Node) Trained() bool { return n.trained }

// Uniform tells whether n is the same at all points.
func (n *Node) Uniform() bool { return !n.pointwise }

// Input declares values that each batch supplies.
func (g *Graph) Input(name string, width int) *Node {
	return g.add(Node{Op: Input, Name: name, Width: width, pointwise: true})
}

// Weight declares a trainable matrix, stored by rows.
func (g *Graph) Weight(name string, rows, columns int) *Node {
	n := g.add(Node{Op: Weight, Name: name, Rows: rows, Width: columns, Offset: g.Size, trained: true})
	g.Weights = append(g.Weights, n)
	g.Size = g.Size + rows*columns
	return n
}

// Constant declares a matrix that has no gradient and no place in the flat
// vector. Its values, which Of returns, may change between runs of a program.
func (g *Graph) Constant(name string, rows, columns int) *Node {
	n := g.add(Node{Op: Weight, Name: name, Rows: rows, Width: columns, values: make([]float64, rows*columns)})
	g.Constants = append(g.Constants, n)
	return n
}

// Matrices returns the weights, and then the constants.
func (g *Graph) Matrices() []*Node { return slices.Concat(g.Weights, g.Constants) }

// Of returns the values of a matrix: a weight's part of a flat vector, or a constant's own.
func (n *Node) Of(flat []float64) []float64 {
	if !n.trained {
		return n.values
	}
	return flat[n.Offset : n.Offset+n.Rows*n.Width]
}

// Const returns a constant of width 1, which widens to fit other operands.
func (g *Graph) Const(x float64) *Node { return g.filled(x, 1) }

func (g *Graph) filled(x float64, width int) *Node {
	if x == 0 {
		x = 0 // one node for both signs
	}
	return g.share(Node{Op: Const, Number: x, Width: width})
}

// Is tells whether n is the constant x.
func (n *Node) Is(x float64) bool { return n.Op == Const && n.Number == x }

// share returns the node that equals n, which is new only the first time.
func (g *Graph) share(n Node) *Node {
	key := binary.AppendUvarint([]byte{byte(n.Op)}, math.Float64bits(n.Number))
	for _, field := range [...]int{n.Width, n.Rows, n.Offset} {
		key = binary.AppendUvarint(key, uint64(field))
	}
	for _, a := range n.Args {
		key = binary.AppendUvarint(key, uint64(a.id))
	}
	known := g.shared[string(key)]
	if known == nil {
		known = g.add(n)
		g.shared[string(key)] = known
	}
	return known
}

func (g *Graph) add(n Node) *Node {
	n.graph, n.id = g, g.count
	g.count++
	for i, a := range n.Args {
		n.pointwise = n.pointwise || a.pointwise
		n.trained = n.trained || a.trained && n.varies(i)
		switch {
		case a.Op == Const:
		case n.Op.elementwise() && (n.base == nil || n.base == a.base):
			n.base = a.base
		default:
			n.base = &n
		}
	}
	if n.base == nil {
		n.base = &n
	}
	return &n
}

// Needed returns the roots and all that they depend on, arguments first.
func Needed(roots ...*Node) (order []*Node) {
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if !seen[n] {
			seen[n] = true
			for _, a := range n.Args {
				visit(a)
			}
			order = append(order, n)
		}
	}
	for _, n := range roots {
		visit(n)
	}
	return order
}

// Uses tells whether n is, or depends on, any of the others.
func (n *Node) Uses(others ...*Node) bool {
	return slices.ContainsFunc(Needed(n), func(m *Node) bool { return slices.Contains(others, m) })
}
