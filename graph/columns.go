package graph

import (
	"fmt"
	"slices"
)

func width(parts []*Node) (total int) {
	for _, p := range parts {
		total += p.Width
	}
	return total
}

// parts returns what n is concatenated from.
func (n *Node) parts() []*Node {
	if n.Op == Concat {
		return n.Args
	}
	return []*Node{n}
}

// Join puts nodes side by side.
func Join(nodes ...*Node) *Node {
	g := nodes[0].graph
	var parts []*Node
	for _, n := range nodes {
		for _, p := range n.parts() {
			if last := len(parts) - 1; last >= 0 && parts[last].adjoins(p) {
				p = parts[last].extend(p.Width)
				parts = parts[:last]
			}
			parts = append(parts, p)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return g.share(Node{Op: Concat, Args: parts, Width: width(parts)})
}

// adjoins tells whether next carries on the constant or the slice n.
func (n *Node) adjoins(next *Node) bool {
	return n.Op == Const && next.Is(n.Number) ||
		n.Op == Slice && next.Op == Slice && n.Args[0] == next.Args[0] && n.Offset+n.Width == next.Offset
}

func (n *Node) extend(columns int) *Node {
	if n.Op == Const {
		return n.graph.filled(n.Number, n.Width+columns)
	}
	return n.Args[0].Slice(n.Offset, n.Width+columns)
}

// Slice returns that many columns of n from first on.
func (n *Node) Slice(first, columns int) *Node {
	switch {
	case first < 0 || columns < 1 || first+columns > n.Width:
		panic(fmt.Sprintf("graph: columns %d to %d of %d", first, first+columns, n.Width))
	case columns == n.Width:
		return n
	case n.Op == Const:
		return n.graph.filled(n.Number, columns)
	case n.Op == Slice:
		return n.Args[0].Slice(n.Offset+first, columns)
	case n.Op == Concat:
		var parts []*Node
		for _, p := range n.Args {
			if from, to := max(first, 0), min(first+columns, p.Width); from < to {
				parts = append(parts, p.Slice(from, to-from))
			}
			first -= p.Width
		}
		return Join(parts...)
	}
	return n.graph.share(Node{Op: Slice, Args: []*Node{n}, Width: columns, Offset: first})
}

// Columns splits n into nodes of width 1.
func (n *Node) Columns() []*Node {
	columns := make([]*Node, n.Width)
	for i := range columns {
		columns[i] = n.Slice(i, 1)
	}
	return columns
}

func (n *Node) repeat(times int) *Node {
	if n.Op == Const {
		return n.graph.filled(n.Number, times)
	}
	return Join(slices.Repeat([]*Node{n}, times)...)
}

// pad puts n at column first of a row of zeros.
func (n *Node) pad(first, total int) *Node {
	parts := []*Node{n}
	if first > 0 {
		parts = []*Node{n.graph.filled(0, first), n}
	}
	if rest := total - first - n.Width; rest > 0 {
		parts = append(parts, n.graph.filled(0, rest))
	}
	return Join(parts...)
}

func (n *Node) padded() bool {
	return n.Op == Concat && slices.ContainsFunc(n.Args, func(p *Node) bool { return p.Is(0) })
}

// addParts adds concatenations piece by piece, so that their zeros drop out.
func addParts(a, b *Node) *Node {
	var ends []int
	for _, n := range []*Node{a, b} {
		end := 0
		for _, p := range n.Args {
			end += p.Width
			ends = append(ends, end)
		}
	}
	slices.Sort(ends)
	var sums []*Node
	first := 0
	for _, end := range slices.Compact(ends) {
		sums = append(sums, a.Slice(first, end-first).Add(b.Slice(first, end-first)))
		first = end
	}
	return Join(sums...)
}

// MatMul multiplies n by the rows of a weight matrix from first on.
func (n *Node) MatMul(weight *Node, first int) *Node {
	parts := n.parts()
	switch last := parts[len(parts)-1]; {
	case weight.Op != Weight || first+n.Width > weight.Rows:
		panic(fmt.Sprintf("graph: %d columns times rows from %d of %s", n.Width, first, weight.Name))
	case n.Is(0):
		return n.graph.filled(0, weight.Width)
	case parts[0].Is(0):
		return Join(parts[1:]...).MatMul(weight, first+parts[0].Width)
	case last.Is(0):
		return n.Slice(0, n.Width-last.Width).MatMul(weight, first)
	}
	return n.graph.share(Node{Op: MatMul, Args: []*Node{n, weight}, Width: weight.Width, Offset: first})
}

// Row returns one row of a weight matrix at every point.
func (n *Node) Row(i int) *Node { return n.graph.Const(1).MatMul(n, i) }

// Affine applies a layer whose bias is the last row of its weight matrix.
func (n *Node) Affine(weight *Node) *Node { return n.MatMul(weight, 0).Add(weight.Row(n.Width)) }

func (n *Node) matMulT(weight *Node, first, rows int) *Node {
	if n.Is(0) {
		return n.graph.filled(0, rows)
	}
	return n.graph.share(Node{Op: MatMulT, Args: []*Node{n, weight}, Width: rows, Offset: first})
}

func (n *Node) outer(y, weight *Node, first int) *Node {
	return n.graph.share(Node{Op: Outer, Args: []*Node{n, y}, Rows: weight.Rows, Width: weight.Width, Offset: first})
}
