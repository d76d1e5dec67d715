package graph

import (
	"errors"
	"fmt"
	"hash"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// tapeRows is the number of points in the shapes that Gorgonia sees.
const tapeRows = 128

var (
	errCollision = errors.New("two different nodes have one hash in Gorgonia")
	matrixType   = gorgonia.TensorType{Dims: 2, Of: tensor.Float64}
)

// mirror is a program as a gorgonia.ExprGraph. Each program has its own, since
// a second backward pass over one ExprGraph reuses the results of the first.
type mirror struct {
	expr   *gorgonia.ExprGraph
	salt   int
	twins  map[*Node]*gorgonia.Node
	nodes  map[*gorgonia.Node]*Node
	passed map[*Node]map[*gorgonia.Node]int // the gradients handed to each node so far
	merged bool
	tape   *tape // built on first use
}

func newMirror(salt int) *mirror {
	return &mirror{
		expr: gorgonia.NewGraph(), salt: salt, twins: map[*Node]*gorgonia.Node{},
		nodes: map[*gorgonia.Node]*Node{}, passed: map[*Node]map[*gorgonia.Node]int{},
	}
}

// write adds a program's outputs and the backward pass of its cost.
func (m *mirror) write(g *Graph, p *Program, cost *Node) error {
	for _, n := range p.Outputs {
		m.twin(n)
	}
	p.Gradients = make([]*Node, len(g.Weights))
	if cost != nil && cost.trained {
		if err := m.backward(g, p, cost); err != nil {
			return err
		}
	}
	hashes := map[uint32]bool{}
	for _, n := range m.expr.AllNodes() {
		if hashes[n.Hashcode()] {
			return errCollision
		}
		hashes[n.Hashcode()] = true
	}
	return nil
}

func (m *mirror) backward(g *Graph, p *Program, cost *Node) error {
	// Gorgonia refuses a weight that the cost does not vary with.
	reached := map[*Node]bool{cost: true}
	order := Needed(cost)
	for i := len(order) - 1; i >= 0; i-- {
		for j, a := range order[i].Args {
			reached[a] = reached[a] || reached[order[i]] && order[i].varies(j) && a.trained
		}
	}
	var weights gorgonia.Nodes
	for _, w := range g.Weights {
		if reached[w] {
			weights = append(weights, m.twin(w))
		}
	}
	sums, err := gorgonia.Backpropagate(gorgonia.Nodes{m.twin(cost)}, gorgonia.Nodes{m.pass(cost, p.Live)}, weights)
	if m.merged { // Gorgonia's error hides its cause
		return errCollision
	}
	for i, w := range g.Weights {
		if err == nil && reached[w] {
			p.Gradients[i], err = m.receive(w, sums[0])
			sums = sums[1:]
		}
	}
	return err
}

// twin returns the Gorgonia node of n, adding it if it is new.
func (m *mirror) twin(n *Node) *gorgonia.Node {
	if t := m.twins[n]; t != nil {
		return t
	}
	var t *gorgonia.Node
	if len(n.Args) == 0 {
		name := fmt.Sprintf("%v %s %d.%d", n.Op, n.Name, n.id, m.salt)
		t = gorgonia.NewMatrix(m.expr, tensor.Float64, gorgonia.WithShape(n.shape()...), gorgonia.WithName(name))
	} else {
		args := make(gorgonia.Nodes, len(n.Args))
		for i, a := range n.Args {
			args[i] = m.twin(a)
		}
		t = gorgonia.NewUniqueNode(gorgonia.WithType(matrixType), gorgonia.WithOp(operation{n, m}),
			gorgonia.WithChildren(args), gorgonia.In(m.expr), gorgonia.WithShape(n.shape()...))
	}
	m.twins[n], m.nodes[t] = t, n
	return t
}

// pass notes a gradient on its way to n.
func (m *mirror) pass(n, gradient *Node) *gorgonia.Node {
	if m.passed[n] == nil {
		m.passed[n] = map[*gorgonia.Node]int{}
	}
	t := m.twin(gradient)
	m.passed[n][t]++
	return t
}

// receive reads back the sum that Gorgonia made of the gradients passed to n,
// and checks that no merged node has changed its terms.
func (m *mirror) receive(n *Node, sum *gorgonia.Node) (*Node, error) {
	var read func(*gorgonia.Node) *Node
	read = func(t *gorgonia.Node) *Node {
		if term := m.nodes[t]; term != nil {
			m.passed[n][t]--
			return term
		}
		var terms []*Node
		for args := m.expr.From(t.ID()); args.Next(); {
			terms = append(terms, read(args.Node().(*gorgonia.Node)))
		}
		return Sum(terms...)
	}
	gradient := read(sum)
	for _, unread := range m.passed[n] {
		if unread != 0 {
			m.merged = true
			return nil, errCollision
		}
	}
	m.twin(gradient)
	return gradient, nil
}

func (n *Node) shape() tensor.Shape {
	if n.Rows > 0 {
		return tensor.Shape{n.Rows, n.Width}
	}
	return tensor.Shape{tapeRows, n.Width}
}

// operation is a node as a gorgonia.SDOp.
type operation struct {
	node   *Node
	mirror *mirror
}

func (o operation) Arity() int           { return len(o.node.Args) }
func (o operation) ReturnsPtr() bool     { return false }
func (o operation) CallsExtern() bool    { return false }
func (o operation) OverwritesInput() int { return -1 }
func (o operation) String() string       { return o.node.Op.String() }

// Hashcode differs for all nodes, which keeps Gorgonia from merging any two.
func (o operation) Hashcode() uint32 { return uint32(o.node.id) }

func (o operation) WriteHash(h hash.Hash) { _, _ = fmt.Fprint(h, o.node.id, o.mirror.salt) }

func (o operation) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return o.node.shape(), nil }

func (o operation) Type() hm.Type {
	types := make([]hm.Type, o.Arity()+1)
	for i := range types {
		types[i] = matrixType
	}
	return hm.NewFnType(types...)
}

func (o operation) DiffWRT(int) []bool {
	wanted := make([]bool, o.Arity())
	for i, a := range o.node.Args {
		wanted[i] = a.trained && o.node.varies(i)
	}
	return wanted
}

func (o operation) SymDiff(_ gorgonia.Nodes, _, sum *gorgonia.Node) (gorgonia.Nodes, error) {
	gradient, err := o.mirror.receive(o.node, sum)
	if err != nil {
		return nil, err
	}
	gradients := make(gorgonia.Nodes, o.Arity())
	for i, wanted := range o.DiffWRT(0) {
		if wanted {
			gradients[i] = o.mirror.pass(o.node.Args[i], o.node.pull(i, gradient))
		}
	}
	return gradients, nil
}
