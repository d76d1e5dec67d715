package evaluate

import (
	"math"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// rows is linearised terms at some points, with a factor for each term at each point.
type rows struct {
	x       [][]float64
	terms   []pde.Linearized
	factors [][]float64 // nil for ones
}

func (r rows) count() int { return len(r.terms) * len(r.x[0]) }

func (r rows) factor(term, point int) float64 {
	if r.factors == nil {
		return 1
	}
	return r.factors[term][point]
}

// rowSet is the rows of one block. A set that only steadies the system has no block.
type rowSet struct {
	rows
	block   *pde.Block
	weights []float64 // of the points
	first   int       // row
	noise   float64   // of each row, for observations and the prior
}

// source selects a right-hand side: the residual, or else the derivative in a parameter.
type source func(pde.Linearized) []float64

func (e *estimator) sources() []source {
	all := []source{func(t pde.Linearized) []float64 { return t.Residual }}
	for i := range e.Parameters {
		all = append(all, func(t pde.Linearized) []float64 { return t.Parameters[i] })
	}
	return all
}

// appendTo appends a source's value in each row.
func (r rows) appendTo(b []float64, of source) []float64 {
	for t, term := range r.terms {
		for i, value := range of(term) {
			value *= r.factor(t, i)
			if !numeric.Finite(value) {
				value = 0
			}
			b = append(b, value)
		}
	}
	return b
}

// applyTo returns the value in each row of some splines, which stand for a change of the outputs.
func (r rows) applyTo(e *estimator, splines pde.Correction) []float64 {
	const chunk = 512
	n := len(r.x[0])
	result := make([]float64, r.count())
	e.env.Machine.Do((n+chunk-1)/chunk, func(_, task int) {
		first, end := task*chunk, min((task+1)*chunk, n)
		x := make([][]float64, len(splines.Axes()))
		values := make([]float64, end-first)
		for c := range x {
			x[c] = r.x[c][first:end]
		}
		for t, term := range r.terms {
			for k, d := range term.Derivatives {
				splines[e.Component(d)].Evaluate(d.Orders, x, values)
				for i := first; i < end; i++ {
					if coefficient := r.factor(t, i) * term.Coefficients[k][i]; numeric.Finite(coefficient) {
						result[t*n+i] += coefficient * values[i-first]
					}
				}
			}
		}
	})
	return result
}

// weighted returns a block's rows, each over its term's size.
func (e *estimator) weighted(b *pde.Block, q quadrature, weight float64, sizes []float64) rowSet {
	set := rowSet{rows: rows{x: q.x, terms: e.linearize(b, q.x)}, block: b, weights: q.weights}
	if e.inertia > 0 && b.Kind == pde.Interior {
		e.addInertia(set.rows)
	}
	for t, term := range set.terms {
		factors := make([]float64, len(q.weights))
		for i, w := range q.weights {
			if numeric.Finite(term.Residual[i]) {
				factors[i] = math.Sqrt(weight*w) / sizes[t]
			}
		}
		set.factors = append(set.factors, factors)
	}
	return set
}
