package pde

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// Handover is the state that one window of time hands on to the next: each output
// with its derivatives in time, below the highest order that the equations hold.
type Handover struct {
	derivatives []Derivative
	values      func(x [][]float64) [][]float64
}

// Marches tells whether the problem can be solved one window of time after another.
func (p *Problem) Marches() bool {
	d := p.Domain
	if !d.HasTime() || d.Periodic[d.Space()] || d.HasFamily() || p.RunsBackward() || p.NeedsData() || p.fixesTime() {
		return false
	}
	_, conditioned := p.Spec.Conditions.Get(domain.Initial)
	return len(p.handed()) > 0 && (conditioned || len(p.Spec.Transform) > 0)
}

// fixesTime tells whether a point has a time of its own.
func (p *Problem) fixesTime() bool {
	return slices.ContainsFunc(p.Spec.Points.Keys(), func(name string) bool { return p.Domain.Fixed(name)[p.Domain.Space()] })
}

// handed lists the derivatives of a Handover.
func (p *Problem) handed() (derivatives []Derivative) {
	s, time := p.symbolic, p.Domain.Space()
	highest := make([]int, len(p.Unknowns))
	for _, d := range s.derivativesIn(s.interior().residuals()...) {
		highest[d.Unknown] = max(highest[d.Unknown], d.Orders[time])
	}
	for j, order := range highest {
		for k := range order {
			derivatives = append(derivatives, Derivative{Unknown: j, Orders: append(make([]int, time), k)})
		}
	}
	return derivatives
}

// Handover returns the state that a piece hands on. The evaluator serves it for as long as it is used.
func (e *Evaluator) Handover(piece Piece) (*Handover, error) {
	l, err := e.load(piece.Tensors)
	if err != nil {
		return nil, err
	}
	h := &Handover{derivatives: e.problem.handed()}
	c, err := l.compiledAs("handover", func() (c Compiled, err error) {
		var nodes []*graph.Node
		for _, d := range h.derivatives {
			nodes = append(nodes, l.system.derivative(l.system.outputs[d.Unknown], d))
		}
		c.Program, err = l.Values.compile(l.Graph, nil, nodes, nil)
		return c, err
	})
	h.values = func(x [][]float64) [][]float64 {
		_, _ = e.load(piece.Tensors) // another piece may have taken the model; this one has loaded before
		return Evaluate(l.executor, c.Program, l.weights, x)
	}
	return h, err
}

// Window returns the problem on a part of its time, without observations and with other guesses of the
// parameters. Unless that part is the first, a handover takes the place of the initial conditions.
func (p *Problem) Window(start, end float64, parameters []float64, before *Handover) (*Problem, error) {
	spec := p.Spec
	spec.Time = slices.Clone(spec.Time)
	spec.Parameters = slices.Clone(spec.Parameters)
	spec.Observations = input.Data{}
	for i, value := range parameters {
		spec.Parameters[i].Value.Value = strconv.FormatFloat(value, 'g', -1, 64)
	}
	for i, t := range []float64{start, end} {
		spec.Time[0].Value.Range[i].Value = strconv.FormatFloat(t, 'g', -1, 64)
	}
	if before != nil {
		spec.Conditions = slices.Clone(spec.Conditions)
		spec.Conditions.Set(domain.Initial, []input.Text{{}})
	}
	return newProblem(spec, p.tables, nil, before)
}

// derivative returns that of a node with the orders of d.
func (s *system) derivative(node *graph.Node, d Derivative) *graph.Node {
	for c, order := range d.Orders {
		for range order {
			node = node.Derivative(s.x[c])
		}
	}
	return node
}

// handedBlock writes the conditions of a handover, whose values are inputs.
func (s *system) handedBlock(place *Place) *Block {
	b := &Block{Place: place, inputs: slices.Clone(s.x)}
	time := s.Domain.Space()
	for _, d := range place.handover.derivatives {
		own := s.derivative(s.outputs[d.Unknown], d)
		value := s.graph.Input("handed on", 1)
		name := strings.TrimSuffix(s.Unknowns[d.Unknown]+"_"+strings.Repeat(s.Domain.Names[time], d.Orders[time]), "_")
		b.inputs = append(b.inputs, value)
		b.Terms = append(b.Terms, Term{
			Text:     input.Text{Value: name + " goes on from the window before"},
			Equation: formula.Equation{Residual: own.Sub(value), Parts: []*graph.Node{own, value}},
		})
	}
	return b
}

// IsHandover tells whether the place holds the state at the end of the window before.
func (p *Place) IsHandover() bool { return p.handover != nil }

// TakeOver fills in the values of a handover, at the points that the inputs hold. It leaves other blocks alone.
func (b *Block) TakeOver(in [][]float64) {
	if !b.IsHandover() {
		return
	}
	dim := b.domain.Dim()
	for k, values := range b.handover.values(in[:dim]) {
		copy(in[dim+k], values)
	}
}

// Continued returns a first guess for the next window of time: the piece's network, which goes on from where that ends.
func (piece Piece) Continued(p *Problem, start, end float64) Tensors {
	guess := piece.Uncorrected()
	time := p.Domain.Space()
	edit := func(name string) Tensor {
		t := &guess[slices.IndexFunc(guess, func(t Tensor) bool { return t.Name == name })]
		t.Values = slices.Clone(t.Values)
		return *t
	}
	edit("centre").Values[time], edit("stretch").Values[time] = (start+end)/2, 2/(end-start)
	if guess.Get("frequencies").Values != nil { // they are not trained, so it starts over from its first time
		return guess
	}
	// Time is the last input, and the bias follows it. The old z is z + 2.
	layer := edit("layer0")
	columns := layer.columns()
	weights := layer.Values[len(layer.Values)-2*columns:][:columns]
	biases := layer.Values[len(layer.Values)-columns:]
	floats.AddScaled(biases, 2, weights)
	return guess
}
