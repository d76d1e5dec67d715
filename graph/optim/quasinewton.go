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

func (o *QuasiNewton) needs(bytes int) Needs {
	return Needs{Hold: o.Redraw, Pace: o.Redraw, Bytes: bytes, Precision: graph.Float64}
}

// curvature is an estimate H of the inverse Hessian.
type curvature interface {
	state.Persister
	// apply replaces v by Hv.
	apply(v []float64)
	// learn takes a step s, the change y of the gradient along it, and sᵀH⁻¹s.
	learn(s, y []float64, sBs float64)
	// forget goes back to the identity, and tells whether there was anything to forget.
	forget() bool
}

// quasiNewton searches along -H·gradient for a point that meets the strong Wolfe conditions.
type quasiNewton struct {
	curvature
	loss                             float64
	gradient, direction, trial, next []float64
}

func newQuasiNewton(c curvature, size int) *quasiNewton {
	v := graph.Columns(4, size)
	return &quasiNewton{curvature: c, gradient: v[0], direction: v[1], trial: v[2], next: v[3]}
}

func (q *quasiNewton) Step(weights []float64, f Objective, fresh bool) (float64, string) {
	if fresh {
		q.loss = f.Gradient(weights, q.gradient)
	}
	loss := q.loss
	for numeric.Finite(loss) && !q.search(weights, f) {
		if !q.forget() {
			return loss, "the line search finds no lower loss along the gradient, so it is at a minimum or at rounding level"
		}
	}
	return loss, ""
}

func (q *quasiNewton) search(weights []float64, f Objective) bool {
	q.apply(floats.ScaleTo(q.direction, -1, q.gradient))
	slope := floats.Dot(q.direction, q.gradient)
	if !(slope < 0) {
		return false
	}
	// The loss cannot fall below zero, which bounds a useful first step.
	step, line := min(1, -2*q.loss/slope), optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}
	line.Init(q.loss, slope, step)
	for range 30 {
		loss := f.Gradient(floats.AddScaledTo(q.trial, weights, step, q.direction), q.next)
		if !numeric.Finite(loss) {
			step /= 10
			line.Init(q.loss, slope, step)
			continue
		}
		op, next, err := line.Iterate(loss, floats.Dot(q.direction, q.next))
		if err != nil || !(next > 0) {
			break
		}
		if op == optimize.MajorIteration {
			floats.Scale(step, q.direction)
			q.learn(q.direction, floats.SubTo(q.gradient, q.next, q.gradient), -step*step*slope)
			copy(weights, q.trial)
			q.loss, q.gradient, q.next = loss, q.next, q.gradient
			return true
		}
		step = next
	}
	return false
}

func (q *quasiNewton) Persist(s state.Store) {
	q.curvature.Persist(s)
	s.Float("loss", &q.loss)
	s.Fixed("gradient", q.gradient)
}
