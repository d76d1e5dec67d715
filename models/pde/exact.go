package pde

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// Exact returns a function that gives a column for each unknown at some points:
// its exact values, or nil if they are not known. It is for measuring only.
func (p *Problem) Exact(backend graph.Backend) (func(x [][]float64) [][]float64, error) {
	s := p.newSystem(graph.New())
	executor := backend(s.graph, graph.Float64)
	programs := make([]*graph.Program, len(p.Shown))
	for j, name := range p.Shown {
		text, ok := p.Spec.Exact.Get(p.variableOf(j).Value)
		if !ok {
			continue
		}
		u, err := s.exact.anywhere.Scalar(input.Text{Value: name, At: text.At})
		if err != nil {
			return nil, err
		}
		programs[j], err = s.graph.Compile(s.x, []*graph.Node{u}, nil)
		if err != nil {
			return nil, text.Errorf("cannot compile the exact %s: %v", name, err)
		}
	}
	return func(x [][]float64) [][]float64 {
		columns := make([][]float64, len(programs))
		for j, program := range programs {
			if program != nil {
				columns[j] = Evaluate(executor, program, nil, x)[0]
			}
		}
		return columns
	}, nil
}

// Verify puts the exact solution into every equation and condition, and refuses
// the first that it does not satisfy. It returns how many it could try: one that
// has an unknown or a parameter with no exact value is passed over.
func (p *Problem) Verify(backend graph.Backend, scaling *Scaling) (verified int, err error) {
	const points = 4096
	s := p.newSystem(graph.New())
	missing := p.standInForMissing(s)
	for _, scope := range s.exact.all() {
		scope.Nonlocal = func(n formula.Nonlocal) (*graph.Node, error) { return s.nonlocal(scope, n) }
	}
	executor := backend(s.graph, graph.Float64)
	for k, place := range p.Places {
		// Measurements have noise. And an exact formula that is the same in all regions leaves a border no terms.
		if place.Kind == Observed || place.Kind == Border && len(place.equations) == 0 {
			continue
		}
		b, err := s.block(place, s.exact)
		if err != nil {
			return 0, err
		}
		in := b.Draw(0, points)
		for t, term := range b.Terms {
			if term.Residual.Uses(missing...) || t >= len(scaling.Size[k]) {
				continue
			}
			single := &Block{place, []Term{term}, b.inputs}
			program, err := single.compile(s.graph, nil, []*graph.Node{term.Residual, term.largestPart()}, nil)
			if err != nil {
				return 0, err
			}
			out := Evaluate(executor, program, nil, in)
			if i := firstViolation(out[0], out[1], scaling.Size[k][t]); i >= 0 {
				return 0, mismatch(term.Text, out[0][i], p.Domain.Describe(in, i))
			}
			verified++
		}
	}
	return verified, nil
}

// standInForMissing gives each unknown and parameter without an exact value an input in its place, and returns those inputs.
func (p *Problem) standInForMissing(s *system) (missing []*graph.Node) {
	names := slices.Clone(p.Parameters)
	for _, v := range p.variables {
		names = append(names, v.Value)
	}
	for _, name := range names {
		if _, ok := p.Spec.Exact.Get(name); ok {
			continue
		}
		marker := s.graph.Input(name, 1)
		missing = append(missing, marker)
		standIn := marker.Mul(graph.Sum(s.x...).Exp()) // with derivatives that are not zero
		for _, scope := range s.exact.all() {
			scope.Set(name, standIn)
			if slices.Contains(p.Unknowns, name+".imag") {
				scope.SetComplex(name, standIn, standIn.Square())
			}
		}
	}
	return missing
}

// firstViolation returns the first point at which a residual is more than rounding beside the largest part of its equation, or -1.
func firstViolation(residuals, largestParts []float64, usualSize float64) int {
	const tolerance = 1e-6
	// The floor forgives a far tail, such as exp(-40) for 0, and terms that cancel within lap.
	floor := 0.1*usualSize + numeric.RMS(largestParts)
	for i, r := range residuals {
		if !(math.Abs(r) <= tolerance*(largestParts[i]+floor)) {
			return i
		}
	}
	return -1
}

func mismatch(equation input.Text, residual float64, point string) error {
	return equation.Errorf("exact does not satisfy %q: the sides differ by %.3g at %s", equation.Value, residual, point)
}
