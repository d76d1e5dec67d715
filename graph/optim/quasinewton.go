package optim

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

// QuasiNewton holds the settings that L-BFGS and Broyden share.
type QuasiNewton struct {
	Stage  `yaml:",inline"`
	Redraw int `yaml:"redraw" min:"1" doc:"Steps for which a set of points is kept."`
}

func (o *QuasiNewton) needs(bytes, operations int) Needs {
	return Needs{StepsPerDraw: o.Redraw, TicksPerDraw: o.Redraw, Bytes: bytes, Operations: operations, Precision: graph.Float64}
}

// curvature is an estimate H of the inverse Hessian.
type curvature interface {
	state.Persister
	// descend sets direction to -H·gradient.
	descend(direction, gradient []float64)
	// learn improves H by a move, and turns the direction of that move into the next.
	learn(m move, direction []float64)
	// forget goes back to the identity, and tells whether there was anything to forget.
	forget() bool
}

// move is a step s, and what it did to the gradient.
type move struct {
	step, change, gradient []float64 // s, y, and the gradient at its end
	sBs                    float64   // sᵀH⁻¹s
}

// quasiNewton searches along -H·gradient for a point that meets the Wolfe conditions.
type quasiNewton struct {
	curvature
	firstStep                        float64 // of a search, along the direction
	loss                             float64
	gradient, direction, trial, next []float64
}

func newQuasiNewton(c curvature, size int, firstStep float64) *quasiNewton {
	v := graph.Columns(4, size)
	return &quasiNewton{curvature: c, firstStep: firstStep, gradient: v[0], direction: v[1], trial: v[2], next: v[3]}
}

func (q *quasiNewton) Step(weights []float64, f Objective, fresh bool) (float64, string) {
	if fresh {
		q.loss = f.Gradient(weights, q.gradient)
	}
	if fresh || !(floats.Dot(q.direction, q.gradient) < 0) {
		q.descend(q.direction, q.gradient)
	}
	loss := q.loss
	for numeric.Finite(loss) && !q.search(weights, f) {
		if !q.forget() {
			return loss, "the line search finds no lower loss along the gradient, so it is at a minimum or at rounding level"
		}
		q.descend(q.direction, q.gradient)
	}
	return loss, ""
}

func (q *quasiNewton) search(weights []float64, f Objective) bool {
	const decrease, flatten = 1e-4, 0.95
	slope := floats.Dot(q.direction, q.gradient)
	if !(slope < 0) {
		return false
	}
	// The loss cannot fall below zero, which bounds a useful first step.
	step := min(q.firstStep, -2*q.loss/slope)
	line := optimize.MoreThuente{DecreaseFactor: decrease, CurvatureFactor: flatten}
	line.Init(q.loss, slope, step)
	for range 30 {
		loss := f.Gradient(floats.AddScaledTo(q.trial, weights, step, q.direction), q.next)
		if !numeric.Finite(loss) {
			step /= 10
			line.Init(q.loss, slope, step)
			continue
		}
		slopeThere := floats.Dot(q.direction, q.next)
		if loss < q.loss+decrease*step*slope && slopeThere > flatten*slope {
			copy(weights, q.trial)
			floats.ScaleTo(q.trial, step, q.direction)
			floats.SubTo(q.gradient, q.next, q.gradient)
			q.learn(move{step: q.trial, change: q.gradient, gradient: q.next, sBs: -step * step * slope}, q.direction)
			q.loss, q.gradient, q.next = loss, q.next, q.gradient
			return true
		}
		operation, next, err := line.Iterate(loss, slopeThere)
		if err != nil || operation == optimize.MajorIteration || !(next > 0) { // at rounding level, it accepts a step that gains nothing
			break
		}
		step = next
	}
	return false
}

func (q *quasiNewton) Persist(s state.Store) {
	q.curvature.Persist(s)
	s.Float("loss", &q.loss)
	s.Fixed("gradient", q.gradient)
	s.Fixed("direction", q.direction)
}
