package train

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/weighting"
)

// readWeights gives each block the config's weight: a number, or a formula for its points.
func (t *Trainer) readWeights() error {
	var keys []string
	for _, b := range t.loss.blocks {
		keys = append(keys, b.Key)
	}
	for _, w := range t.options.Weights {
		if !slices.Contains(keys, w.Key.Value) {
			return w.Key.Errorf("there is no loss term %q to weigh%s", w.Key.Value, input.Suggest(w.Key.Value, keys))
		}
	}
	for _, b := range t.loss.blocks {
		b.weight = 1
		text, set := t.options.Weights.Get(b.Key)
		number, notNumber := strconv.ParseFloat(text.Value, 64)
		switch {
		case !set:
		case notNumber != nil:
			formula, err := t.formula(text)
			if err != nil {
				return err
			}
			b.profile = formula.NotNegative("weight", text, t.Model.Domain)
		case number < 0 || !numeric.Finite(number):
			return text.Errorf("weights.%s must be at least 0 and finite, not %s", b.Key, text.Value)
		default:
			b.weight = number
		}
	}
	return nil
}

func (t *Trainer) startWeighting() (err error) {
	t.weighting, err = t.options.Weighting.New(weighting.Env{Domain: t.Model.Domain, Backward: t.Model.RunsBackward()})
	return err
}

// reweigh applies the config's formulas and its weighting to new points.
func (t *Trainer) reweigh(clock int) error {
	var failure error
	places := make([]weighting.Place, len(t.loss.blocks))
	for k, b := range t.loss.blocks {
		x := b.points[:t.Model.Domain.Dim()]
		if b.profile != nil {
			values := make([]float64, len(b.weights))
			if err := b.profile(x, values); err != nil {
				return err
			}
			floats.Mul(b.weights, values)
		}
		places[k] = weighting.Place{
			Name: b.Name, Kind: b.Kind, Points: x, PointWeights: b.weights, TermWeights: b.adapted,
			Residuals: func() [][]float64 { return t.scaledResiduals(b) },
			Gradient:  func(term int) []float64 { return t.termGradient(b, term) },
			Jacobian: func(term, n int) [][]float64 {
				failure = errors.Join(failure, t.loss.compileJacobian())
				if failure != nil {
					return nil
				}
				return t.termJacobian(b, term, n)
			},
		}
	}
	t.weighting.Weigh(clock, places)
	t.weighTerms()
	return failure
}

func (t *Trainer) scaledResiduals(b *block) [][]float64 {
	residuals := pde.Evaluate(t.loss.executor, b.values, t.Weights, b.points)
	for term, column := range residuals {
		floats.Scale(b.scales[term], column)
	}
	t.loss.count(b, len(b.weights))
	return residuals
}

// only returns a block's factors with all terms but one switched off.
func (b *block) only(term int) [][]float64 {
	factors := graph.Columns(len(b.Terms), 1)
	factors[term][0] = b.scales[term]
	return factors
}

func (t *Trainer) termGradient(b *block, term int) []float64 {
	gradient := make([]float64, len(t.Weights))
	batch := b.descentBatch()
	batch.In = slices.Concat(b.points, [][]float64{b.weights}, b.only(term))
	t.loss.executor.Run(t.Weights, gradient, batch)
	t.loss.count(b, batch.Points)
	return gradient
}

func (t *Trainer) termJacobian(b *block, term, n int) [][]float64 {
	n = min(n, len(b.weights))
	picks := numeric.Resample(b.weights, n, 0.5)
	rows := graph.Columns(n, len(t.Weights))
	in := slices.Concat(graph.Pick(b.points, picks), b.only(term))
	t.loss.executor.Run(t.Weights, nil, graph.Batch{Program: b.seeded, Points: n, In: in, Jacobian: rows})
	t.loss.count(b, n)
	return rows
}

// TermLosses returns each term's part of the loss on the present points, by a name such as boundary or equations.2.
// It counts as no work and no evaluations.
func (t *Trainer) TermLosses(executor graph.Executor) (losses input.Map[float64]) {
	for _, b := range t.loss.blocks {
		for term, residuals := range pde.Evaluate(executor, b.values, t.Weights, b.points) {
			name := b.Name
			if len(b.Terms) > 1 {
				name += "." + strconv.Itoa(term+1)
			}
			floats.Mul(residuals, b.seeds(term))
			losses.Set(name, math.Pow(floats.Norm(residuals, 2), 2))
		}
	}
	return losses
}
