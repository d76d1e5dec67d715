package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

func init() {
	Register(func() Options {
		return &AAS{
			Budget: defaultBudget, Learning: defaultLearning(), Beta: 1e-4, Penalty: "fisher", Normalize: true, Every: 10,
			Coverage: 1, Weighing: Weighing{Importance: 1, Contrast: unweighted.Contrast, Ramp: unweighted.Ramp},
		}
	})
}

// AAS holds the settings of adversarial adaptive sampling (Tang, Zhai, Wan and Yang, 2024).
type AAS struct {
	Budget    `yaml:",inline"`
	Beta      float64 `yaml:"beta" min:"0" doc:"Weight of the penalty on the density's gradient."`
	Penalty   string  `yaml:"penalty" enum:"fisher,gradient" doc:"fisher is ∫|∇p|²/p on the box scaled to [-1, 1]; gradient is the paper's ∫|∇p|²."`
	Normalize bool    `yaml:"normalize" doc:"Divide r² by its mean, which frees beta from the problem's units."`
	Every     int     `yaml:"every" min:"1" doc:"Descent steps for each ascent step."`
	Coverage  float64 `yaml:"coverage" min:"0" max:"2" doc:"The ascent divides r² by the frozen density to this power. With 0, as in the paper, the flow seeks the largest peak; with 1 it covers all in proportion to r²."`
	Weighing  `yaml:",inline"`
	Learning  `yaml:",inline"`
}

// Name implements Options.
func (*AAS) Name() string { return "aas" }

// Doc implements Options.
func (*AAS) Doc() string {
	return "Adversarial adaptive sampling: a flow moves the points to where the residual is large."
}

// New implements Options.
func (o *AAS) New(e Env) (Sampler, error) {
	l, err := newLearned(e, o.Learning, e.Steps/o.Every)
	if err != nil {
		return nil, err
	}
	a := &aas{learned: l, options: o, power: 1, volume: e.Domain.Fill()}
	sides := make([]float64, e.Domain.Dim())
	for c := range sides {
		sides[c] = 2
		if o.Penalty == "gradient" {
			a.power, sides[c] = 2, e.Domain.Max[c]-e.Domain.Min[c]
		}
		a.volume *= sides[c]
	}
	// Both penalties are E_p[p^(power-1) |∇ log p|²]. The ratio is 1, but carries the gradient of p.
	g := l.flow.Graph
	frozen := g.Input("frozen", 1)
	gain := g.Input("gain", 1)
	price := g.Input("price", 1)
	_, logDensity := l.flow.Forward(l.point)
	ratio := logDensity.Sub(frozen).Exp()
	penalty := price.Mul(ratio.Pow(a.power)).Mul(l.flow.Score(l.point, sides))
	l.training.Program, err = g.Compile([]*graph.Node{l.point, frozen, gain, price}, []*graph.Node{penalty}, penalty.Sub(gain.Mul(ratio)))
	return a, err
}

type aas struct {
	*learned
	options       *AAS
	power, volume float64
	ascents       int
	penalty       float64 // at the last ascent
	scratch       [][]float64
}

func (a *aas) Draw(clock int, x [][]float64, weights []float64) error {
	o := a.options
	if clock == 0 && o.Anchor {
		a.findSources(a.ascend)
	}
	for ; a.ascents < clock/o.Every; a.ascents++ {
		if _, err := a.ascend(a.Squares, a.anchored); err != nil {
			return err
		}
	}
	if err := a.draw(len(weights), o.UniformShare); err != nil {
		return err
	}
	for c := range x {
		copy(x[c], a.x[c])
	}
	if o.Importance > 0 {
		for i, p := range a.mixed {
			weights[i] = math.Log(p)
		}
		o.weigh(weights, clock, a.Steps)
	}
	return nil
}

// ascend takes one step up E_p[reward] − β·penalty, for p restricted to the domain. With the
// ratio ρ = p/p′ to the frozen density, the program lowers Σ price·ρ^power·|∇ log p|² − Σ gain·ρ.
func (a *aas) ascend(squares Field, anchored float64) (flattened bool, err error) {
	const pull = 0.05
	o := a.options
	s, err := a.survey(o.Points, squares, o.Coverage, anchored, true)
	if err != nil {
		return false, err
	}
	if o.Normalize && s.mean > 0 {
		floats.Scale(1/s.mean, s.rewards)
		s.mean = 1
	}
	a.scratch = graph.Resize(a.scratch, 3, o.Points)
	gains, prices, penalties := a.scratch[0], a.scratch[1], a.scratch[2]
	// Dividing p by its mass in the domain adds the objective's own value to the
	// baseline. Nothing else holds that mass, so a weak pull on its logarithm does.
	baseline := s.mean - a.power*a.penalty - pull*(1-a.inside)*s.mean
	for i, share := range s.shares {
		gains[i] = share * (s.rewards[i] - baseline)
		prices[i] = o.Beta * share
		if a.power == 2 {
			prices[i] *= a.restricted(a.logFlow[i]) / a.volume
		}
	}
	a.training.Out = a.scratch[2:]
	a.train(a.logFlow, gains, prices)
	if numeric.AllFinite(penalties) {
		a.penalty = floats.Sum(penalties)
	}
	return s.flattened, nil
}

func (a *aas) Persist(s state.Store) {
	a.learned.Persist(s)
	s.Int("ascents", &a.ascents)
	s.Float("penalty", &a.penalty)
}
