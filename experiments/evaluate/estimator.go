// Package evaluate measures a solution, estimates its error and judges it.
//
// The error e of a computed solution solves the linearised problem 𝓛′e = -r, with
// the residuals of the conditions as its data. In up to three dimensions that is
// solved by least squares on splines, and beyond by random walks. Only a Monitor
// sees a known solution, and nothing flows back from it.
package evaluate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// Solution is a network with its weights, and what is known of where its features lie.
type Solution struct {
	*pde.Model
	Weights []float64
	Scaling *pde.Scaling
	Points  [][]float64 // that it was last trained on
	Past    *Past       // nil unless it is on a window of time
}

// SolutionOf returns a trainer's solution as it now is.
func SolutionOf(t *train.Trainer) Solution {
	return Solution{Model: t.Model, Weights: slices.Clone(t.Weights), Scaling: t.Scaling, Points: t.Points()}
}

// Estimator estimates the errors of the solutions of one model.
type Estimator struct {
	env         train.Env
	executor    graph.Executor
	linearizers map[*pde.Block]*pde.Linearizer
	residuals   map[*pde.Block]*graph.Program
	outputs     *graph.Program
}

// NewEstimator compiles the linearisation of a model.
func NewEstimator(m *pde.Model, env train.Env) (*Estimator, error) {
	e := &Estimator{
		env: env, executor: env.Backend(m.Graph, graph.Float64),
		linearizers: map[*pde.Block]*pde.Linearizer{}, residuals: map[*pde.Block]*graph.Program{},
	}
	blocks := append(slices.Clone(m.Blocks), m.Values)
	if m.NeedsData() && fitsSplines(m.Problem) {
		blocks = append(blocks, m.Roughness())
	}
	var err error
	for _, b := range blocks {
		e.linearizers[b], err = m.NewLinearizer(b, e.executor, env.Backend)
		if err != nil {
			return nil, err
		}
		e.residuals[b], err = m.Residuals(b)
		if err != nil {
			return nil, err
		}
	}
	e.outputs, err = m.Outputs()
	return e, err
}

// Correctable tells whether a correction pays. In three dimensions, training gains more in the same time.
func Correctable(p *pde.Problem) bool { return p.Domain.Dim() <= 2 }

// fitsSplines tells whether a mesh is affordable.
func fitsSplines(p *pde.Problem) bool {
	return p.Domain.Dim() <= 2 || p.Domain.Dim() == 3 && p.Components() <= 6
}

// estimator is an Estimator at work on one solution.
type estimator struct {
	*Estimator
	Solution
	uniform   [][]float64
	landmarks [][]float64 // points near the solution's features
	inertia   float64     // of a step in pseudo-time, or 0
	smoothing smoothing   // of the prior
	extents   []Extent
	equations []pde.Linearized         // at a few points
	sizes     map[*pde.Block][]float64 // of each term: what a smooth change of the solution's own size causes in it
}

// Extent is the size of one of the network's outputs.
type Extent struct {
	Mean   float64
	Spread float64 // about the mean, on even points or on the training points, whichever is larger
}

func (e *Estimator) begin(s Solution) *estimator {
	const evenPoints, mostLandmarks, sizedPoints = 4096, 512, 512
	at := &estimator{Estimator: e, Solution: s, sizes: map[*pde.Block][]float64{}}
	seed := domain.Seed(0, "estimate")
	at.uniform = s.Interior().Draw(seed, evenPoints)
	for c, column := range s.Points {
		at.landmarks = append(at.landmarks, slices.Clone(column[:min(len(column), mostLandmarks)]))
		for _, peak := range s.Scaling.Peaks {
			at.landmarks[c] = append(at.landmarks[c], peak[c])
		}
	}
	near := at.run(e.outputs, at.landmarks)
	for j, even := range at.run(e.outputs, at.uniform) {
		mean := stat.Mean(even, nil)
		floats.AddConst(-mean, even)
		floats.AddConst(-mean, near[j])
		at.extents = append(at.extents, Extent{mean, max(numeric.RMS(even), numeric.RMS(near[j]))})
	}
	for _, b := range s.Blocks {
		terms := at.linearize(b, b.Draw(seed, sizedPoints))
		at.sizes[b] = at.responses(terms, slices.Repeat([]float64{1}, s.Domain.Dim()))
		if b.Kind == pde.Interior {
			at.equations = terms
		}
	}
	return at
}

func (e *estimator) run(p *graph.Program, in [][]float64) [][]float64 {
	return pde.Evaluate(e.executor, p, e.Weights, in)
}

func (e *estimator) values(x [][]float64) [][]float64 { return e.run(e.residuals[e.Values], x) }

func (e *estimator) linearize(b *pde.Block, in [][]float64) []pde.Linearized {
	return e.linearizers[b].At(e.Weights, in)
}

// amplitude returns the size of an output. One that is nearly constant keeps some of its expected size.
func (e *estimator) amplitude(unknown int) float64 {
	const leastShare = 1e-2
	return max(e.extents[unknown].Spread, leastShare*e.Scaling.Amplitude[unknown])
}

// responses returns what a change of the solution's own size causes in each term, if it has some half waves along each coordinate.
func (e *estimator) responses(terms []pde.Linearized, halfWaves []float64) []float64 {
	sizes := make([]float64, len(terms))
	for t, term := range terms {
		for k, d := range term.Derivatives {
			size := numeric.RMS(term.Coefficients[k]) * e.amplitude(d.Unknown)
			for c, order := range d.Orders {
				if order > 0 {
					size *= e.Gain[c] * math.Pow(halfWaves[c]*math.Pi/e.Domain.Width(c), float64(order))
				}
			}
			sizes[t] += size
		}
		sizes[t] = cmp.Or(sizes[t], 1)
	}
	return sizes
}

// observations returns the block of the observations and its inputs, or nil.
func (e *estimator) observations() (*pde.Block, [][]float64) {
	const most = 1 << 14
	for _, b := range e.Blocks {
		if b.Kind == pde.Observed {
			return b, b.Draw(0, most)
		}
	}
	return nil, nil
}

// outputScales returns the size of each unknown's change for a unit change of its output, which a transform alters.
func (e *estimator) outputScales() []float64 {
	scales := make([]float64, len(e.Unknowns))
	for j, term := range e.linearize(e.Values, e.uniform) {
		for k, d := range term.Derivatives {
			if d.Unknown == j && d.IsValue() {
				scales[j] = math.Hypot(scales[j], numeric.RMS(term.Coefficients[k])) // over the regions
			}
		}
	}
	return scales
}
