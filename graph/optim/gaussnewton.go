package optim

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

func init() {
	Register(func() Options {
		return &GaussNewton{Stage: Stage{Steps: 150}, Redraw: 1, Damping: 1e-6, Settle: 0.06, Geodesic: true}
	})
}

// GaussNewton holds the settings of the Levenberg–Marquardt method.
type GaussNewton struct {
	Stage    `yaml:",inline"`
	Redraw   int     `yaml:"redraw" min:"1" doc:"Steps for which a set of points is kept."`
	Damping  float64 `yaml:"damping" above:"0" doc:"First damping, relative to the mean diagonal of JᵀJ."`
	Settle   float64 `yaml:"settle" min:"0" max:"1" doc:"Share of the steps, at the end, that shrink so as to average out the chance in each set of points."`
	Geodesic bool    `yaml:"geodesic" doc:"Bend each step along the curvature of the residuals (geodesic acceleration)."`
}

// Name implements Options.
func (*GaussNewton) Name() string { return "gauss-newton" }

// Doc implements Options.
func (*GaussNewton) Doc() string {
	return "Damped Gauss–Newton (Levenberg–Marquardt) on per-point Jacobians; for up to a few thousand weights, or a few thousand residuals."
}

// Needs implements Options.
func (o *GaussNewton) Needs(size Size) Needs {
	bytes, operations := linearNeeds(size)
	return Needs{
		StepsPerDraw: o.Redraw,
		TicksPerDraw: 50,
		Jacobian:     true,
		Bytes:        bytes,
		Operations:   operations,
		Precision:    graph.Float64,
	}
}

// New implements Options.
func (o *GaussNewton) New(m *machine.Machine, g *graph.Graph) Optimizer {
	vectors := graph.Columns(4, g.Size)
	return &gaussNewton{
		GaussNewton: o,
		machine:     m,
		damping:     o.Damping,
		gradient:    vectors[0],
		velocity:    vectors[1],
		bend:        vectors[2],
		trial:       vectors[3],
	}
}

type gaussNewton struct {
	*GaussNewton
	machine                         *machine.Machine
	solver                          linearSolver // made by the first step, which shows the number of residuals
	done                            int
	damping                         float64
	gradient, velocity, bend, trial []float64
	residuals, ahead, behind        []float64
}

// Step moves the weights by v = -(JᵀJ + λ)⁻¹ Jᵀr, where λ is the damping times the mean diagonal of JᵀJ.
// The damping rises until the loss falls by a quarter of what the linear model promises, -v·Jᵀr + λ|v|².
func (n *gaussNewton) Step(weights []float64, objective Objective, _ bool) (float64, string) {
	const stiffen, least, most = 3, 1e-15, 1e8
	f := objective.(LeastSquares)
	n.residuals = f.Residuals(weights, n.residuals)
	loss := floats.Dot(n.residuals, n.residuals)
	if !numeric.Finite(loss) {
		return loss, ""
	}
	f.Pullback(weights, n.residuals, n.gradient)
	if n.solver == nil {
		n.solver = newLinearSolver(n.machine, Size{len(weights), len(n.residuals)})
	}
	scale := n.solver.form(weights, f) / float64(len(weights))
	if !numeric.Finite(scale) {
		return math.NaN(), ""
	}
	for ; n.damping < most; n.damping *= stiffen {
		if !n.solver.Factor(n.damping * scale) {
			continue
		}
		n.solver.solve(weights, f, n.residuals, n.velocity)
		floats.Scale(-1, n.velocity)
		promised := -floats.Dot(n.velocity, n.gradient) + n.damping*scale*floats.Dot(n.velocity, n.velocity)
		share := n.share()
		floats.Scale(share, n.velocity)
		if n.Geodesic && !n.accelerate(weights, f) {
			continue
		}
		n.ahead = f.Residuals(floats.AddTo(n.trial, weights, n.velocity), n.ahead)
		// A second factor is cheaper than a new JᵀJ, so a poor step is not worth taking.
		gain := (loss - floats.Dot(n.ahead, n.ahead)) / (promised * share * (2 - share))
		if gain > 0.25 {
			copy(weights, n.trial)
			n.done++
			if share == 1 {
				excess := 2*gain - 1
				n.damping = max(n.damping*min(1.5, max(0.4, 1-excess*excess*excess)), least)
			}
			return loss, ""
		}
	}
	return loss, "no step lowers the loss at any damping, so it is at a minimum or at rounding level"
}

// accelerate adds the second-order term to the step (Transtrum and Sethna,
// arXiv:1201.5885), and tells whether that term is small enough to trust.
func (n *gaussNewton) accelerate(weights []float64, f LeastSquares) bool {
	const h = 0.5
	n.ahead = f.Residuals(floats.AddScaledTo(n.trial, weights, h, n.velocity), n.ahead)
	n.behind = f.Residuals(floats.AddScaledTo(n.trial, weights, -h, n.velocity), n.behind)
	for i, r := range n.residuals {
		n.ahead[i] = (2*r - n.ahead[i] - n.behind[i]) / (2 * h * h)
	}
	n.solver.solve(weights, f, n.ahead, n.bend)
	small := math.Sqrt(floats.Dot(n.bend, n.bend)) <= math.Sqrt(floats.Dot(n.velocity, n.velocity))
	floats.Add(n.velocity, n.bend)
	return small
}

// share returns how much of the step to take: all, and then 2/3, 2/4, 2/5 and so on.
func (n *gaussNewton) share() float64 {
	return 2 / max(2, float64(n.done+3)-math.Ceil((1-n.Settle)*float64(n.Steps)))
}

func (n *gaussNewton) Persist(s state.Store) {
	s.Float("damping", &n.damping)
	s.Int("steps", &n.done)
}
