package pde

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// fluxAdvice is how to state a material that changes abruptly.
const fluxAdvice = "with the materials under regions, and k defined by region."

// checkJumps refuses what would lose a condition at a jump. The derivative of a
// jump is a delta, which no point ever hits. And a coefficient that jumps before a
// second derivative leaves the slope continuous, where the flux should be.
func (s *symbolic) checkJumps(backend graph.Backend) error {
	finder := jumpFinder{s, backend(s.graph, graph.Float64)}
	tried := map[formula.Operand]bool{}
	for _, taken := range s.taken {
		if tried[taken.Operand] {
			continue
		}
		tried[taken.Operand] = true
		if where, found := finder.find(taken.Node, taken.In); found {
			return taken.text.Errorf("%q takes a derivative across a jump%s, and would lose what happens there. Smooth the jump, as in tanh(100*x), or write a form such as div(k*grad(u)) %s",
				taken.text.Value, where, fluxAdvice)
		}
	}
	for _, t := range s.interior().Terms {
		if err := s.checkAcrossBorders(t, finder); err != nil {
			return err
		}
		if where, found := finder.inDiffusivity(t); found {
			return t.Errorf("in %q the coefficient of a second derivative jumps%s, which drops the continuity of the flux; the form div(k*grad(u)) keeps it. Write that %s If instead the slope is what is continuous, divide the equation by the coefficient",
				t.Value, where, fluxAdvice)
		}
	}
	return nil
}

// checkAcrossBorders refuses k*lap(u) with a k by region, unless every border has conditions of its own.
func (s *symbolic) checkAcrossBorders(t Term, finder jumpFinder) error {
	if !slices.ContainsFunc(s.blocks, func(b *Block) bool { return b.Kind == Border && len(b.equations) == 0 }) || finder.isWave(t) {
		return nil
	}
	slopeOnly := func(term Term) bool { return term.Value == formula.Slope+continuous }
	coefficients := map[string][]*graph.Node{}
	for _, d := range s.derivativesIn(t.Residual) {
		if d.Order(s.Domain.Space()) == 2 {
			key := fmt.Sprint(d.Unknown, d.Orders)
			coefficients[key] = append(coefficients[key], t.Residual.Derivative(d.node))
		}
	}
	for _, byRegion := range coefficients {
		if slices.ContainsFunc(s.terms(), slopeOnly) && finder.differsAcrossBorders(graph.Sum(byRegion...)) {
			return t.Errorf("in %q the coefficient of a second derivative differs by region, which drops the continuity of the flux. Write div(k*grad(u)), or state the jumps under the region's conditions", t.Value)
		}
	}
	return nil
}

// differsAcrossBorders tells whether a coefficient that no unknown decides jumps at a border.
func (f jumpFinder) differsAcrossBorders(coefficient *graph.Node) bool {
	const points, noticeable = 64, 1e-2
	program, err := f.graph.Compile(f.x, []*graph.Node{coefficient}, nil)
	for _, b := range f.blocks {
		if err != nil || b.Kind != Border {
			continue
		}
		in := b.Draw(0, points)
		inside := Evaluate(f.executor, program, nil, f.Domain.Beside(in, in[len(f.x):], -1))[0]
		outside := Evaluate(f.executor, program, nil, f.Domain.Beside(in, in[len(f.x):], 1))[0]
		if floats.Distance(inside, outside, 2) > noticeable*floats.Norm(inside, 2) {
			return true
		}
	}
	return false
}

// derivativeTaken is the operand of a derivative in an equation or a condition.
type derivativeTaken struct {
	formula.Operand
	text input.Text
}

type jumpFinder struct {
	*symbolic
	executor graph.Executor
}

func (f jumpFinder) isWave(t Term) bool {
	return f.Domain.HasTime() && slices.ContainsFunc(f.derivativesIn(t.Residual), func(d Derivative) bool { return d.Orders[f.Domain.Space()] > 1 })
}

// inDiffusivity passes over waves, in which c^2*u_xx is meant as it stands.
func (f jumpFinder) inDiffusivity(t Term) (where string, found bool) {
	space := f.Domain.Space()
	derivatives := f.derivativesIn(t.Residual)
	if f.isWave(t) {
		return "", false
	}
	for _, d := range derivatives {
		for c := range space {
			if d.Orders[c] < 2 {
				continue
			}
			where, found = f.find(t.Residual.Derivative(d.node), f.x[c])
			if found {
				return where, true
			}
		}
	}
	return "", false
}

// find looks for a jump of n across the coordinate x, at each comparison that n holds.
func (f jumpFinder) find(n, x *graph.Node) (where string, found bool) {
	for _, choice := range graph.Needed(n) {
		if choice.Op != graph.Where {
			continue
		}
		gap := choice.Args[0].Sub(choice.Args[1])
		if gap.Derivative(x).Is(0) {
			continue
		}
		where, found = f.jumpAtZero(n, gap)
		if found {
			return where, true
		}
	}
	return "", false
}

// jumpAtZero bisects random segments for the zeros of gap, and compares n on both
// sides. The unknowns and their derivatives vary along a segment as the coordinates do.
func (f jumpFinder) jumpAtZero(n, gap *graph.Node) (where string, found bool) {
	const segments, halvings, beside, noticeable = 512, 36, 1e-10, 1e-3
	inputs := slices.Concat(f.x, f.normal, f.parameters)
	for _, d := range f.derivativesIn(n, gap) {
		inputs = append(inputs, d.node)
	}
	program, err := f.graph.Compile(inputs, []*graph.Node{n, gap}, nil)
	if err != nil { // the equation itself is too large, and is refused as such
		return "", false
	}
	from := f.randomInputs(len(inputs), segments, 1)
	to := f.randomInputs(len(inputs), segments, 2)
	at := func(shares []float64, shift float64) (in [][]float64, values, gaps []float64) {
		in = graph.Columns(len(inputs), segments)
		for c, column := range in {
			for i, share := range shares {
				column[i] = from[c][i] + (share+shift)*(to[c][i]-from[c][i])
			}
		}
		out := Evaluate(f.executor, program, nil, in)
		return in, out[0], out[1]
	}
	shares := make([]float64, segments)
	_, typical, gapsAtStart := at(shares, 0)
	for k := 1; k <= halvings; k++ {
		stride := math.Ldexp(1, -k)
		_, _, gaps := at(shares, stride)
		for i := range shares {
			if (gaps[i] < 0) == (gapsAtStart[i] < 0) {
				shares[i] += stride
			}
		}
	}
	before, left, leftGaps := at(shares, -beside)
	after, right, rightGaps := at(shares, beside)
	jumps := floats.SubTo(make([]float64, segments), left, right)
	size, dim := numeric.RMS(typical), f.Domain.Dim()
	for i, jump := range jumps {
		crosses := leftGaps[i]*rightGaps[i] < 0 && f.inside(before[:dim], i) && f.inside(after[:dim], i)
		if !crosses || !(math.Abs(jump) > noticeable*size) {
			continue
		}
		if len(f.derivativesIn(gap)) > 0 {
			return "", true
		}
		return " at " + f.Domain.Describe(before, i), true
	}
	return "", false
}

func (f jumpFinder) inside(x [][]float64, i int) bool {
	point := make([][]float64, len(x))
	for c := range x {
		point[c] = []float64{x[c][i]}
	}
	return f.Domain.Keep(point) == 1
}

// randomInputs returns points of the box, the parameters' guesses, and other numbers of many sizes.
func (f jumpFinder) randomInputs(count, n int, seed uint64) [][]float64 {
	d := f.Domain
	rng := rand.New(rand.NewPCG(seed, 0))
	columns := graph.Columns(count, n)
	for c, column := range columns {
		parameter := c - len(f.x) - len(f.normal)
		for i := range column {
			switch {
			case c < d.Dim():
				column[i] = d.Min[c] + d.Width(c)*rng.Float64()
			case parameter >= 0 && parameter < len(f.guesses):
				column[i] = f.guesses[parameter]
			default:
				column[i] = rng.NormFloat64() * math.Exp(rng.NormFloat64())
			}
		}
	}
	return columns
}
