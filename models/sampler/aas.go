package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
)

func init() {
	Register(func() Options {
		return &AAS{Budget: defaultBudget, Learning: defaultLearning, Beta: 1e-4, Penalty: "fisher", Normalize: true, Every: 10, Coverage: 1, Tempering: 0.1, Ramp: 0.3, Importance: 1, Contrast: 100}
	})
}

// AAS holds the settings of adversarial adaptive sampling (Tang, Zhai, Wan and Yang, 2024).
type AAS struct {
	Budget     `yaml:",inline"`
	Beta       float64 `yaml:"beta" min:"0" doc:"Weight of the penalty that keeps the flow from collapsing."`
	Penalty    string  `yaml:"penalty" enum:"fisher,gradient" doc:"fisher is ∫|∇p|²/p on the box scaled to [-1, 1]; gradient is the paper's ∫|∇p|²."`
	Normalize  bool    `yaml:"normalize" doc:"Divide r² by its mean, which frees beta from the problem's units."`
	Every      int     `yaml:"every" min:"1" doc:"Descent steps for each ascent step."`
	Coverage   float64 `yaml:"coverage" min:"0" max:"2" doc:"The ascent divides r² by the frozen density to this power. With 0, as in the paper, the flow seeks the largest peak; with 1 it covers all in proportion to r²."`
	Tempering  float64 `yaml:"tempering" min:"0" below:"1" doc:"Least effective share of the points in an ascent step. The residuals are flattened by a power until it is met."`
	Ramp       float64 `yaml:"ramp" min:"0" max:"1" doc:"Share of the training over which the importance weights come in."`
	Importance float64 `yaml:"importance" min:"0" max:"1" doc:"Points are weighted by the density to minus this power; 0 is the paper's unweighted descent."`
	Contrast   float64 `yaml:"contrast" min:"1" doc:"The power is lowered until a typical point of the flow weighs no less than one over this."`
	Learning   `yaml:",inline"`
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
		if sides[c] = 2; o.Penalty == "gradient" {
			a.power, sides[c] = 2, e.Domain.Max[c]-e.Domain.Min[c]
		}
		a.volume *= sides[c]
	}
	// Both penalties are E_p[p^(power-1) |∇ log p|²]. The ratio is 1, but carries the gradient of p.
	g := l.flow.Graph
	frozen, gain, price := g.Input("frozen", 1), g.Input("gain", 1), g.Input("price", 1)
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
	inputs        [][]float64
}

func (a *aas) Draw(clock int, x [][]float64, weights []float64) error {
	for ; a.ascents < clock/a.options.Every; a.ascents++ {
		if err := a.ascend(a.options.Points); err != nil {
			return err
		}
	}
	if err := a.draw(len(weights)); err != nil {
		return err
	}
	for c := range x {
		copy(x[c], a.x[c])
	}
	if a.options.Importance > 0 {
		a.weigh(weights, a.options.Importance*min(1, float64(clock+1)/(a.options.Ramp*float64(a.Steps))))
	}
	return nil
}

// weigh sets tempered importance weights with a mean of 1. In many dimensions the
// density spans so many orders that full weights would hide the peak again.
func (a *aas) weigh(weights []float64, power float64) {
	n := float64(len(weights))
	for i, p := range a.mixed {
		weights[i] = math.Log(p)
	}
	typical := floats.Sum(weights) / n / (1 - a.UniformShare)
	if limit := math.Log(a.options.Contrast); typical > limit {
		power *= limit / typical
	}
	for i, logDensity := range weights {
		weights[i] = math.Exp(-power * logDensity)
	}
	floats.Scale(n/floats.Sum(weights), weights)
}

// ascend takes one step up E_p[r²] - β·penalty, for p restricted to the domain.
func (a *aas) ascend(n int) error {
	if err := a.survey(n); err != nil {
		return err
	}
	a.inputs = graph.Resize(a.inputs, 3, n)
	gain, price := a.inputs[0], a.inputs[1]
	for i := range gain {
		price[i] = a.restricted(a.logFlow[i])
		gain[i] = price[i] / a.mixed[i]
		a.residual[i] *= math.Pow(a.mixed[i], -a.options.Coverage)
	}
	floats.Scale(1/floats.Sum(gain), gain)
	a.temper(gain, a.inputs[2])
	mean, unit := floats.Dot(gain, a.residual), 1.0
	if a.options.Normalize && mean > 0 {
		unit = mean
	}
	// Dividing p by its mass in the domain adds the objective's own value to the
	// baseline. Nothing else holds that mass, so a weak pull on its logarithm does.
	baseline := mean/unit - a.power*a.penalty - 0.05*(1-a.inside)*mean/unit
	for i, weight := range gain {
		if gain[i] = weight * (a.residual[i]/unit - baseline); a.power == 2 {
			weight *= price[i] / a.volume
		}
		price[i] = a.options.Beta * weight
	}
	a.training.Out = a.inputs[2:]
	a.train(a.logFlow, gain, price)
	if penalty := floats.Sum(a.inputs[2]); !math.IsNaN(0 * penalty) {
		a.penalty = penalty
	}
	return nil
}

// temper flattens the residuals until enough points count. Far from a peak in
// many dimensions, the nearest point would otherwise be the whole gradient.
func (a *aas) temper(weights, scratch []float64) {
	for range 12 {
		floats.MulTo(scratch, weights, a.residual)
		if sum := floats.Sum(scratch); sum*sum >= a.options.Tempering*float64(len(weights))*floats.Dot(scratch, scratch) {
			return
		}
		largest := floats.Max(a.residual)
		for i, r := range a.residual { // to the power 3/4
			root := math.Sqrt(r / largest)
			a.residual[i] = largest * root * math.Sqrt(root)
		}
	}
}

func (a *aas) Persist(s state.Store) {
	a.learned.Persist(s)
	s.Int("ascents", &a.ascents)
	s.Float("penalty", &a.penalty)
}
