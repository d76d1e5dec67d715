package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
)

// built is a network of two inputs and one output.
type built struct {
	*Network
	graph   *graph.Graph
	program *graph.Program
	weights []float64
}

var points = [][]float64{{0.3, -0.8}, {0.5, 0.1}}

func build(t *testing.T, method Method, activation string, width, depth int) built {
	g := graph.New()
	o := Options{Method: method, Width: width, Depth: depth, Activation: activation, InitialScale: 1, InitialBias: 1, OutputScale: 1}
	n, x, y := New(g, "", o, 2, 1), g.Input("x", 1), g.Input("y", 1)
	u := n.Apply(x, y)
	cost := u.Laplacian([]*graph.Node{x, y}).Add(u).Square()
	p, err := g.Compile([]*graph.Node{x, y}, []*graph.Node{u, cost}, cost)
	if err != nil {
		t.Fatal(err)
	}
	weights := make([]float64, g.Size)
	n.Initialize(weights, rand.New(rand.NewPCG(1, 2)))
	return built{n, g, p, weights}
}

func (b built) values() []float64 {
	out, _ := graphtest.Run(graph.Tape(b.graph, graph.Float64), b.program, b.weights, points)
	return out[0]
}

func (b built) matrix(name string) (values []float64, columns int) {
	for _, w := range b.graph.Weights {
		if w.Name == name {
			return w.Of(b.weights), w.Width
		}
	}
	return nil, 0
}

func (b built) shake() {
	for i := range b.weights {
		b.weights[i] += 0.2 * math.Sin(float64(7*i+1))
	}
}

func TestEveryArchitectureIsDifferentiatedAndGrows(t *testing.T) {
	for _, method := range Methods() {
		for _, activation := range []string{"tanh", "squares-silu"} {
			narrow, wide := build(t, method, activation, 3, 3), build(t, method, activation, 5, 3)
			narrow.shake()
			graphtest.MatchesDifferences(t, narrow.graph, narrow.program, narrow.weights, points, func(out [][]float64) float64 { return floats.Sum(out[1]) })
			if err := wide.Inherit(wide.weights, narrow.matrix); err != nil {
				t.Fatal(err)
			}
			graphtest.Close(t, method.Name()+" after growing", wide.values(), narrow.values(), 1e-13)
		}
	}
}

// With one neuron a layer, the paper's formula can be written out: u = w·((1 − z)·U + z·V) + b.
func TestTheModifiedMLPMixesTwoEncodings(t *testing.T) {
	b := build(t, Default("modified"), "tanh", 1, 2)
	b.shake()
	var want []float64
	for i, x := range points[0] {
		neuron := func(name string) float64 {
			w, _ := b.matrix(name)
			return math.Tanh(w[0]*x + w[1]*points[1][i] + w[2])
		}
		h, u, v := neuron("layer0"), neuron("layer1"), neuron("layer2")
		gate, _ := b.matrix("layer3")
		z := math.Tanh(gate[0]*h + gate[1])
		last, _ := b.matrix("output")
		want = append(want, last[0]*((1-z)*u+z*v)+last[1])
	}
	graphtest.Close(t, "u", b.values(), want, 1e-13)
}

func TestAPirateNetStartsWithItsBlocksSwitchedOff(t *testing.T) {
	b := build(t, Default("pirate"), "tanh", 4, 6)
	before := b.values()
	for _, l := range b.hidden {
		if !l.first {
			floats.Scale(3, l.Of(b.weights))
		}
	}
	graphtest.Close(t, "u", b.values(), before, 1e-14)
}
