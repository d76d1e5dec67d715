// Package onnx writes programs as ONNX models, in float64 and with only the operators that onnxruntime has for that type.
package onnx

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/graph"
)

// Input is the name of a model's input.
const Input = "points"

// value is the name of a tensor.
type value = string

// Model is one being written.
type Model struct {
	coordinates []string
	graph       message
	count       int              // of the values so far
	constants   map[string]value // by their encoding
	outputs     []value          // each a vector
}

// New starts a model whose points have a column for each coordinate.
func New(coordinates []string) *Model {
	return &Model{coordinates: coordinates, constants: map[string]value{}}
}

// Everywhere makes the outputs those of a program.
func (m *Model) Everywhere(p *graph.Program, weights []float64) {
	m.outputs = m.translate(p, weights, Input)
}

// Between makes them so at the points with from < coordinate ≤ to, and runs the program only there. Where none applies they are NaN.
func (m *Model) Between(coordinate int, from, to float64, p *graph.Program, weights []float64) {
	x := m.flat(m.columns(Input, coordinate, 1))
	if m.outputs == nil {
		m.outputs = slices.Repeat([]value{m.op("Mul", x, m.number(math.NaN()))}, len(p.Outputs))
	}
	within := m.op("And", m.op("Less", m.number(from), x), m.op("Not", m.op("Less", m.number(to), x)))
	rows := m.flat(m.op("NonZero", within))
	for k, values := range m.translate(p, weights, m.op("Gather", Input, rows)) {
		m.outputs[k] = m.op("ScatterElements", m.outputs[k], rows, values)
	}
}

// Encode ends the model. Of outputs with the same name it keeps the first.
func (m *Model) Encode(name string, outputs []string) []byte {
	g := m.graph.text(graphName, name).bytes(graphInput, valueMessage(Input, len(m.coordinates)))
	for k, output := range outputs {
		if slices.Index(outputs, output) == k {
			g = g.bytes(graphNode, nodeMessage("Identity", m.outputs[k:k+1], output, nil))
			g = g.bytes(graphOutput, valueMessage(output))
		}
	}
	return modelMessage(g, strings.Join(m.coordinates, ","))
}

// fresh returns a name that no formula can have.
func (m *Model) fresh() value {
	m.count++
	return "#" + strconv.Itoa(m.count)
}

func (m *Model) op(operator string, inputs ...value) value { return m.opWith(operator, nil, inputs...) }

func (m *Model) opWith(operator string, attributes []attribute, inputs ...value) value {
	output := m.fresh()
	m.graph = m.graph.bytes(graphNode, nodeMessage(operator, inputs, output, attributes))
	return output
}

func constant[T int64 | float64](m *Model, elementType int, shape []int, values []T) value {
	key := string(tensorMessage("", elementType, shape, values))
	if m.constants[key] == "" {
		m.constants[key] = m.fresh()
		m.graph = m.graph.bytes(graphInitializer, tensorMessage(m.constants[key], elementType, shape, values))
	}
	return m.constants[key]
}

func (m *Model) numbers(values []float64, shape ...int) value {
	return constant(m, float64Type, shape, values)
}

func (m *Model) number(x float64) value { return m.numbers([]float64{x}) }

func (m *Model) integers(values ...int) value {
	wide := make([]int64, len(values))
	for i, v := range values {
		wide[i] = int64(v)
	}
	return constant(m, int64Type, []int{len(values)}, wide)
}

func (m *Model) reshape(x value, shape ...int) value { return m.op("Reshape", x, m.integers(shape...)) }

func (m *Model) flat(x value) value { return m.reshape(x, -1) }

func (m *Model) columns(x value, first, count int) value {
	return m.op("Slice", x, m.integers(first), m.integers(first+count), m.integers(1))
}

func (m *Model) cast(x value, elementType int) value {
	return m.opWith("Cast", []attribute{{"to", elementType}}, x)
}

// below returns then where x < limit, and otherwise elsewhere.
func (m *Model) below(x, limit, then, otherwise value) value {
	return m.op("Where", m.op("Less", x, limit), then, otherwise)
}
