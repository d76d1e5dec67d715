package graph

import "slices"

// Derivative returns ∂n/∂x by forward mode. If x has several columns, n must be
// an elementwise function of it.
func (n *Node) Derivative(x *Node) *Node {
	g, key := n.graph, [2]*Node{n, x}
	d := g.derivatives[key]
	switch {
	case d != nil:
		return d
	case n == x:
		d = g.filled(1, n.Width)
	case n.id < x.id:
		d = g.filled(0, n.Width)
	case n.derive != nil:
		d = n.derive(x)
	case n.base != n && n.base.id > x.id:
		// One slope serves all directions, however many ops lie between n and its base.
		d = n.base.Derivative(x)
		if !d.Is(0) {
			d = d.Mul(n.Derivative(n.base))
		}
	default:
		d = n.pushAll(func(a *Node) *Node { return a.Derivative(x) })
	}
	g.derivatives[key] = d
	return d
}

// pushAll is the chain rule: the change in n, given the change in each argument.
func (n *Node) pushAll(change func(*Node) *Node) *Node {
	sum := n.graph.filled(0, n.Width)
	if n.Op == Concat {
		parts := make([]*Node, len(n.Args))
		for i, a := range n.Args {
			parts[i] = change(a)
		}
		return Join(parts...)
	}
	for i, a := range n.Args {
		if a.Op != Weight && n.varies(i) {
			sum = sum.Add(n.push(i, change(a)))
		}
	}
	return sum
}

// Laplacian returns the sum of the second derivatives of n in the inputs xs. It
// carries that sum through the graph as one channel, not one for each input.
func (n *Node) Laplacian(xs []*Node) *Node {
	dot := func(a, b *Node) *Node {
		sum := a.graph.filled(0, a.Width)
		for _, x := range xs {
			sum = sum.Add(a.Derivative(x).Mul(b.Derivative(x)))
		}
		return sum
	}
	known := map[*Node]*Node{}
	var laplacian func(*Node) *Node
	laplacian = func(n *Node) *Node {
		l := known[n]
		switch z := n.base; {
		case l != nil:
		case n.derive != nil || n.Op == Lookup:
			l = n.graph.Const(0)
			for _, x := range xs {
				l = l.Add(n.Derivative(x).Derivative(x))
			}
		case z != n:
			slope := n.Derivative(z)
			l = slope.Mul(laplacian(z)).Add(slope.Derivative(z).Mul(dot(z, z)))
		case n.Op == Mul:
			l = n.pushAll(laplacian).Add(dot(n.Args[0], n.Args[1]).Scale(2))
		default: // linear in its arguments
			l = n.pushAll(laplacian)
		}
		known[n] = l
		return l
	}
	return laplacian(n)
}

// Gradient returns the derivative of n, which has one column, in each column of
// x. It works in reverse mode, so its cost does not grow with the width of x.
func (n *Node) Gradient(x *Node) *Node {
	order := Needed(n)
	reached := map[*Node]bool{x: true}
	for _, m := range order {
		reached[m] = reached[m] || slices.ContainsFunc(m.Args, func(a *Node) bool { return reached[a] })
	}
	gradients := map[*Node]*Node{x: n.graph.filled(0, x.Width), n: n.graph.Const(1)}
	for _, m := range slices.Backward(order) {
		for i, a := range m.Args {
			if gradients[m] == nil || !reached[a] || !m.varies(i) {
				continue
			}
			part := m.pull(i, gradients[m])
			if gradients[a] != nil {
				part = part.Add(gradients[a])
			}
			gradients[a] = part
		}
	}
	return gradients[x]
}
