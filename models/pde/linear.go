package pde

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
)

// Linearized is a term near the current solution, at some points. When the network's
// outputs change by e and the parameters by δk, the residual becomes
//
//	Residual + Σ Coefficients[d]·(Derivatives[d] of e) + Σ Parameters[i]·δk[i]
type Linearized struct {
	Residual     []float64
	Derivatives  []Derivative
	Coefficients [][]float64
	Parameters   [][]float64
}

// Linearizer linearises the terms of one block.
type Linearizer struct {
	*Block
	Derivatives [][]Derivative // of each term

	model          *Model
	executor       graph.Executor // of the model
	symbolic       graph.Executor
	values, slopes *graph.Program
}

// NewLinearizer compiles the linearisation of one of the model's blocks, its Values or its Roughness.
func (m *Model) NewLinearizer(b *Block, executor graph.Executor, backend graph.Backend) (*Linearizer, error) {
	s := m.symbolic
	var twin *Block
	switch {
	case b == m.Values:
		twin = s.values
	case b.Kind == Prior:
		twin = s.roughness()
	default:
		twin = s.blocks[slices.Index(m.Blocks, b)]
	}
	l := &Linearizer{Block: b, model: m, executor: executor, symbolic: backend(s.graph, graph.Float64)}
	var slopes []*graph.Node
	for _, t := range twin.Terms {
		derivatives := s.derivativesIn(t.Residual)
		l.Derivatives = append(l.Derivatives, derivatives)
		for _, d := range derivatives {
			slopes = append(slopes, t.Residual.Derivative(d.node))
		}
		for _, k := range s.parameters {
			slopes = append(slopes, t.Residual.Derivative(k))
		}
	}
	// The network supplies the derivatives that the slopes of a nonlinear term depend on.
	values := b.residuals()
	inputs := slices.Clone(s.parameters)
	for _, d := range s.derivativesIn(slopes...) {
		values = append(values, m.system.derivative(m.system.components[d.Unknown][d.Region], d))
		inputs = append(inputs, d.node)
	}
	var err error
	l.values, err = b.compile(m.Graph, nil, values, nil)
	if err != nil {
		return nil, err
	}
	l.slopes, err = twin.compile(s.graph, inputs, slopes, nil)
	return l, err
}

// At linearises each term at the block's inputs.
func (l *Linearizer) At(weights []float64, in [][]float64) []Linearized {
	values := Evaluate(l.executor, l.values, weights, in)
	all := slices.Clone(in)
	for _, k := range l.model.Fitted(weights) {
		all = append(all, []float64{k})
	}
	slopes := Evaluate(l.symbolic, l.slopes, nil, append(all, values[len(l.Terms):]...))
	take := func(n int) (taken [][]float64) {
		taken, slopes = slopes[:n], slopes[n:]
		return taken
	}
	terms := make([]Linearized, len(l.Terms))
	for t, derivatives := range l.Derivatives {
		terms[t] = Linearized{values[t], derivatives, take(len(derivatives)), take(len(l.model.Parameters))}
	}
	return terms
}

// RoughOrder is the order of the derivatives in Roughness.
const RoughOrder = 3

// Roughness returns a block with a high derivative of each output, in one coordinate after another.
func (m *Model) Roughness() *Block { return m.system.roughness() }

func (s *system) roughness() *Block {
	if s.rough != nil {
		return s.rough
	}
	s.rough = &Block{Place: &Place{Kind: Prior, Name: "the smoothness prior"}, inputs: s.x}
	for j, output := range s.outputs {
		for _, x := range s.x {
			t := Term{Text: s.variableOf(j).Text}
			t.Residual = output
			for range RoughOrder {
				t.Residual = t.Residual.Derivative(x)
			}
			s.rough.Terms = append(s.rough.Terms, t)
		}
	}
	return s.rough
}
