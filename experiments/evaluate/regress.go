package evaluate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
)

// Regression is the fit to the observations of a solution in windows, whose parameters were held.
type Regression struct {
	Steps []float64 // from each parameter to its best value
	// The largest relative change that they would make in an unknown, and the largest error that the observations leave.
	Change, Open float64

	fit             *fit
	changed, opened []float64 // those two, by unknown
}

// Regress fits the parameters by their sensitivities, which each window has carried on. It returns nil if the windows hold no observation.
func (w Windows) Regress() (*Regression, error) {
	const evenPoints = 4096
	p, pieces := w.Problem, w.Pieces
	frame := p.FrameOf(pieces[0].Tensors)
	frame.Unit = p.PlainFrame().Unit
	model, err := p.NewModel(network.Options{Width: 1, Depth: 1, Activation: "tanh"}, frame, false) // for its blocks and parameters
	if err != nil {
		return nil, err
	}
	e := &estimator{Solution: Solution{Model: model, Weights: make([]float64, model.Graph.Size)}}
	b, in := e.observations()
	in = w.solvedPart(in)
	atData, err := w.responses(in, e.units())
	if err != nil || len(in[0]) == 0 {
		return nil, err
	}
	variations := w.variations()
	observed, misfits := e.misfitsOf(b, in, atData, variations)
	r := &Regression{fit: e.fitParameters(misfits, observed, 0)}
	r.Steps = r.fit.steps

	l := &linearized{quadrature: evenly(w.solvedPart(model.Interior().Draw(0, evenPoints))), fit: r.fit}
	even, err := w.responses(l.x, e.units())
	if err != nil {
		return nil, err
	}
	for j, variation := range variations {
		responses := [][]float64{make([]float64, len(l.weights))}
		for _, response := range even[1:] {
			responses = append(responses, response[j])
		}
		r.changed = append(r.changed, math.Sqrt(meanSquare(r.fit.combine(responses), l.weights))/variation)
		r.opened = append(r.opened, math.Sqrt(l.openVariance(j, responses[1:]))/variation)
	}
	r.Change = floats.Max(r.changed)
	r.Open = floats.Max(r.opened)
	return r, nil
}

// solvedPart returns the points that lie in the windows, by rising time.
func (w Windows) solvedPart(in [][]float64) [][]float64 {
	times := in[w.Problem.Domain.Space()]
	points := slices.Concat(w.Pieces.Split(w.Problem, in)...)
	slices.SortStableFunc(points, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	return graph.Pick(in, points)
}

// responses returns the unknowns at some points, with their estimated error undone, and then their derivatives in each parameter.
func (w Windows) responses(in [][]float64, units []float64) (all [][][]float64, err error) {
	const step = 1e-7 // of a unit; only a transform makes this a difference
	p := w.Problem
	x := in[:p.Domain.Dim()]
	base, _, err := w.Evaluator.Formulas(w.improved(nil), x, p.Shown...)
	all = append(all, base)
	for i := 0; i < len(units) && err == nil; i++ {
		steps := make([]float64, len(units))
		steps[i] = step * units[i]
		var moved [][]float64
		moved, _, err = w.Evaluator.Formulas(w.improved(steps), x, p.Shown...)
		for j := range moved {
			floats.Sub(moved[j], base[j])
			floats.Scale(1/steps[i], moved[j])
		}
		all = append(all, moved)
	}
	return all, err
}

// misfitsOf returns the rows of the observations, and in them the misfit and its derivative in each parameter. Only the observations
// up to the time at which the solution loses them count, since a step of Gauss–Newton cannot mend a whole period.
func (e *estimator) misfitsOf(b *pde.Block, in [][]float64, responses [][][]float64, variations []float64) (*rowSet, [][]float64) {
	const lost = 0.7 // of the variation
	dim := e.Domain.Dim()
	least := 3*len(e.Parameters) + 5
	residuals := graph.Columns(len(b.Terms), len(in[0]))
	squares := make([]float64, len(in[0]))
	for t, term := range b.Terms {
		floats.SubTo(residuals[t], responses[0][term.Observes], in[dim+2*t])
		floats.Mul(residuals[t], b.Mask(t, in))
		for i, r := range residuals[t] {
			squares[i] = max(squares[i], r*r/(variations[term.Observes]*variations[term.Observes]))
		}
	}
	n := min(least, len(squares))
	for n < len(squares) && floats.Sum(squares[n-least:n]) < lost*lost*float64(least) {
		n++
	}
	set := &rowSet{block: b, weights: slices.Repeat([]float64{1 / float64(n)}, n)}
	set.x = graph.Resize(in, len(in), n)
	set.terms = make([]pde.Linearized, len(b.Terms))
	misfits := make([][]float64, len(responses))
	for t, term := range b.Terms {
		// Each unknown counts by its noise, within limits.
		m := b.Misfit(t, set.x, residuals[t][:n])
		variation := variations[term.Observes]
		noise := min(max(math.Sqrt(m.Scattered), 1e-2*variation), variation)
		factor := 1 / noise / math.Sqrt(float64(n))
		if !numeric.Finite(factor) {
			factor = 1
		}
		set.factors = append(set.factors, slices.Repeat([]float64{factor}, n))
		for k, response := range responses {
			column := residuals[t][:n]
			if k > 0 {
				column = floats.MulTo(make([]float64, n), response[term.Observes][:n], b.Mask(t, set.x))
			}
			misfits[k] = append(misfits[k], floats.ScaleTo(make([]float64, n), factor, column)...)
		}
	}
	return set, misfits
}

// addTo joins what the fit leaves to an estimate.
func (r *Regression) addTo(estimate *Estimate) {
	for j, size := range estimate.Errors {
		reducible := math.Hypot(size, r.changed[j])
		estimate.Errors[j] = math.Hypot(reducible, r.opened[j])
		estimate.Reducible = max(estimate.Reducible, reducible)
	}
	estimate.Open = r.Open
	estimate.Uncertainties = r.fit.uncertainties
	estimate.Noise = r.fit.noise
	estimate.Faults = r.fit.faults
}
