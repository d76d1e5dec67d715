package onnx

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
)

// translation is a program on some points. A node becomes a matrix with a row for each point, or with one row if it is uniform.
type translation struct {
	*Model
	weights []float64
	column  value // the shape of one: the number of points, and 1
	values  map[*graph.Node]value
}

// translate returns a vector for each output.
func (m *Model) translate(p *graph.Program, weights []float64, points value) (outputs []value) {
	t := translation{m, weights, m.op("Shape", m.columns(points, 0, 1)), map[*graph.Node]value{}}
	for c, x := range p.Inputs {
		t.values[x] = m.columns(points, c, 1)
	}
	for _, n := range p.Outputs {
		outputs = append(outputs, m.flat(t.atEachPoint(n)))
	}
	return outputs
}

func (t translation) of(n *graph.Node) value {
	if t.values[n] == "" {
		t.values[n] = t.write(n)
	}
	return t.values[n]
}

func (t translation) atEachPoint(n *graph.Node) value {
	if n.Uniform() {
		return t.op("Expand", t.of(n), t.column)
	}
	return t.of(n)
}

var sameOperators = map[graph.Op]string{
	graph.Add: "Add", graph.Mul: "Mul", graph.Sqrt: "Sqrt", graph.Exp: "Exp", graph.Log: "Log", graph.Sin: "Sin", graph.Tanh: "Tanh",
}

func (t translation) write(n *graph.Node) value {
	switch n.Op {
	case graph.Const:
		return t.numbers(slices.Repeat([]float64{n.Number}, n.Width), 1, n.Width)
	case graph.MatMul:
		rows := n.Args[0].Width
		return t.op("MatMul", t.of(n.Args[0]), t.numbers(n.Args[1].Of(t.weights)[n.Offset*n.Width:][:rows*n.Width], rows, n.Width))
	case graph.Concat:
		return t.concat(n)
	case graph.Lookup:
		return t.lookup(n)
	}
	var x []value
	for _, a := range n.Args {
		x = append(x, t.of(a))
	}
	switch n.Op {
	case graph.Slice:
		return t.columns(x[0], n.Offset, n.Width)
	case graph.Square:
		return t.op("Mul", x[0], x[0])
	case graph.Recip:
		return t.op("Div", t.number(1), x[0])
	case graph.Pow:
		return t.op("Pow", x[0], t.number(n.Number))
	case graph.Cos:
		return t.cos(x[0])
	case graph.Atan:
		return t.atan(x[0])
	case graph.Where:
		return t.below(x[0], x[1], x[2], x[3])
	}
	return t.op(sameOperators[n.Op], x...)
}

func (t translation) concat(n *graph.Node) value {
	part := t.atEachPoint
	if n.Uniform() {
		part = t.of
	}
	var parts []value
	for _, a := range n.Args {
		parts = append(parts, part(a))
	}
	return t.opWith("Concat", []attribute{{"axis", 1}}, parts...)
}

func (m *Model) cos(x value) value { return m.op("Sin", m.op("Add", x, m.number(math.Pi/2))) }

// atan refines the float32 value y by atan x - y ≈ tan(atan x - y) = (x·cos y - sin y)/(x·sin y + cos y).
func (m *Model) atan(x value) value {
	const huge = 1e30
	x = m.clip(x, -huge, huge)
	y := m.cast(m.op("Atan", m.cast(x, float32Type)), float64Type)
	sin, cos := m.op("Sin", y), m.cos(y)
	rise := m.op("Sub", m.op("Mul", x, cos), sin)
	run := m.op("Add", m.op("Mul", x, sin), cos)
	return m.op("Add", y, m.op("Div", rise, run))
}

func (m *Model) clip(x value, low, high float64) value {
	return m.op("Clip", x, m.number(low), m.number(high))
}
