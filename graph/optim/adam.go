package optim

import (
	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

func init() {
	Register(func() Options {
		return &Adam{FirstOrder{Stage: Stage{Steps: 50000}, Rate: 3e-3, Warmup: 0.02, Decay: 1e-3, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-12}}
	})
}

// Adam holds the settings of Adam.
type Adam struct {
	FirstOrder `yaml:",inline"`
}

// Name implements Options.
func (*Adam) Name() string { return "adam" }

// Doc implements Options.
func (*Adam) Doc() string { return "Adam with warm-up and cosine decay." }

// New implements Options.
func (o *Adam) New(m *machine.Machine, g *graph.Graph) Optimizer {
	a := &adam{Adam: o, machine: m, gradient: dense.New(1, g.Size)}
	a.moments = newMoments(m.Double, a.gradient)
	a.task = func(int, int) { a.update(o.coefficients(a.done)) }
	return a
}

type adam struct {
	*Adam
	moments
	machine  *machine.Machine
	gradient dense.Matrix
	task     func(int, int)
	done     int
}

func (a *adam) Step(weights []float64, f Objective, _ bool) (float64, string) {
	loss := f.Gradient(weights, a.gradient.Row(0))
	if numeric.Finite(loss) {
		a.machine.Do(1, a.task)
		floats.Sub(weights, a.gradient.Row(0))
		a.done++
	}
	return loss, ""
}

func (a *adam) Persist(s state.Store) {
	a.moments.Persist(s)
	s.Int("steps", &a.done)
}
