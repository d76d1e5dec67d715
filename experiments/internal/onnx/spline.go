package onnx

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/spline"
)

// Every table of a solution is one of these.
type (
	splined interface{ AsSpline() *spline.Spline }
	written interface {
		Write(arguments []*graph.Node) *graph.Node
	}
)

func (t translation) lookup(n *graph.Node) value {
	table, orders := n.Table()
	if table, ok := table.(written); ok {
		return t.of(table.Write(n.Args))
	}
	s := table.(splined).AsSpline()
	// Each axis adds a dimension, of the functions that are not zero at a point, to these indices and their products.
	index, product := t.integers(0), t.number(1)
	for c, axis := range s.Axes {
		shape := slices.Repeat([]int{1}, 1+len(s.Axes))
		shape[0], shape[1+c] = -1, axis.Degree+1
		functions, values := t.basis(axis, t.flat(t.of(n.Args[c])), orders[c])
		index = t.op("Add", t.op("Mul", index, t.integers(axis.Functions())), t.reshape(functions, shape...))
		product = t.op("Mul", product, t.reshape(values, shape...))
	}
	terms := t.op("Mul", product, t.op("Gather", t.numbers(s.Coefficients, len(s.Coefficients)), index))
	sum := t.op("ReduceSum", terms, t.integers([]int{1, 2, 3}[:len(s.Axes)]...))
	return t.reshape(sum, -1, 1)
}

// basis returns, in a row for each x, the numbers of the functions on its cell and one derivative of each.
func (m *Model) basis(a *spline.Axis, x value, order int) (functions, values value) {
	cells, count := a.Cells(), a.Degree+1
	low, high := a.Edges[0], a.Edges[cells]
	if a.Periodic {
		turns := m.op("Div", m.op("Sub", x, m.number(low)), m.number(high-low))
		x = m.op("Sub", x, m.op("Mul", m.floor(turns), m.number(high-low)))
	}
	x = m.clip(x, low, high)
	edges := m.numbers(a.Edges, cells+1)
	cell := m.search(edges, cells, x)
	start := m.op("Gather", edges, cell)
	end := m.op("Gather", edges, m.op("Add", cell, m.integers(1)))
	share := m.reshape(m.op("Div", m.op("Sub", x, start), m.op("Sub", end, start)), -1, 1)

	// Horner's rule, with a table for each power of the share of the cell.
	polynomials := a.Polynomials(order)
	values = m.op("Mul", share, m.numbers(make([]float64, count), 1, count))
	for _, coefficients := range slices.Backward(polynomials) {
		values = m.op("Add", m.op("Mul", values, share), m.op("Gather", m.numbers(coefficients, cells, count), cell))
	}
	offsets := make([]int, count)
	for k := range offsets {
		offsets[k] = k
	}
	return m.op("Mod", m.op("Add", m.reshape(cell, -1, 1), m.integers(offsets...)), m.integers(a.Functions())), values
}

func (m *Model) floor(x value) value {
	truncated := m.cast(m.cast(x, int64Type), float64Type)
	return m.below(x, truncated, m.op("Sub", truncated, m.number(1)), truncated)
}

// search returns the last cell whose lower edge is below x, or else the first, by bisection.
func (m *Model) search(edges value, cells int, x value) value {
	cell := m.cast(m.op("Less", x, x), int64Type)
	for remaining := cells; remaining > 1; remaining -= remaining / 2 {
		trial := m.op("Add", cell, m.integers(remaining/2))
		cell = m.below(m.op("Gather", edges, trial), x, trial, cell)
	}
	return cell
}
