package sampler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

func init() {
	Register(func() Options {
		return &AAS{
			Budget: defaultBudget, Learning: defaultLearning, Beta: 1e-4, Penalty: "fisher", Normalize: true, Every: 10,
			Coverage: 1, Tempering: 0.1, Anchor: true, Importance: 1, Contrast: 100, Ramp: 0.15,
		}
	})
}

// AAS holds the settings of adversarial adaptive sampling (Tang, Zhai, Wan and Yang, 2024).
type AAS struct {
	Budget     `yaml:",inline"`
	Beta       float64 `yaml:"beta" min:"0" doc:"Weight of the penalty on the density's gradient."`
	Penalty    string  `yaml:"penalty" enum:"fisher,gradient" doc:"fisher is ∫|∇p|²/p on the box scaled to [-1, 1]; gradient is the paper's ∫|∇p|²."`
	Normalize  bool    `yaml:"normalize" doc:"Divide r² by its mean, which frees beta from the problem's units."`
	Every      int     `yaml:"every" min:"1" doc:"Descent steps for each ascent step."`
	Coverage   float64 `yaml:"coverage" min:"0" max:"2" doc:"The ascent divides r² by the frozen density to this power. With 0, as in the paper, the flow seeks the largest peak; with 1 it covers all in proportion to r²."`
	Tempering  float64 `yaml:"tempering" min:"0" below:"1" doc:"Least effective share of the points in an ascent step. r² is flattened by a power until it is met."`
	Anchor     bool    `yaml:"anchor" doc:"The flow climbs to the sources before training. The more concentrated they are, the larger the share of its reward that they keep."`
	Importance float64 `yaml:"importance" min:"0" max:"1" doc:"The descent weighs points by the density to minus this power; 0 is the paper's unweighted descent."`
	Contrast   float64 `yaml:"contrast" min:"1" doc:"That power is lowered until a typical point of the densest part weighs no less than one over this."`
	Ramp       float64 `yaml:"ramp" min:"0" max:"1" doc:"Share of the training over which that power rises from 0."`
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
	anchor        float64 // the sources' share of the reward
	penalty       float64 // at the last ascent
	scratch       [][]float64
}

func (a *aas) Draw(clock int, x [][]float64, weights []float64) error {
	o := a.options
	if clock == 0 && o.Anchor {
		a.findSources()
	}
	for ; a.ascents < clock/o.Every; a.ascents++ {
		if _, err := a.ascend(a.Squares, a.anchor); err != nil {
			return err
		}
	}
	if err := a.draw(len(weights)); err != nil {
		return err
	}
	for c := range x {
		copy(x[c], a.x[c])
	}
	if o.Importance > 0 {
		a.weigh(weights, o.Importance*min(1, float64(clock+1)/(o.Ramp*float64(a.Steps))))
	}
	return nil
}

// findSources climbs to concentrated sources. In many dimensions their far tails
// are the only sign of a peak, and the network's own errors, spread over the whole
// volume, would drown them. It gives up if an equation is singular at a zero network.
func (a *aas) findSources() {
	const mostSteps, concentrated = 300, 1e3 // a typical density above which uniform points see too little
	for range mostSteps {
		if tempered, err := a.ascend(a.Sources, 0); !tempered || err != nil {
			break
		}
	}
	if typical := stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(a.mixed)), nil); typical > concentrated {
		a.anchor = 1 - math.Log(concentrated)/math.Log(typical)
	}
}

// weigh sets importance weights with a mean of 1. In many dimensions the density
// spans so many orders that the full power would hide the peak again.
func (a *aas) weigh(weights []float64, power float64) {
	n := float64(len(weights))
	var sum, squares float64 // of the logarithms above zero; their ratio is typical of the densest part
	for i, p := range a.mixed {
		if weights[i] = math.Log(p); p > 1 {
			sum, squares = sum+weights[i], squares+weights[i]*weights[i]
		}
	}
	if limit := math.Log(a.options.Contrast); squares > limit*sum {
		power *= limit * sum / squares
	}
	for i, logDensity := range weights {
		weights[i] = math.Exp(-power * logDensity)
	}
	floats.Scale(n/floats.Sum(weights), weights)
}

// ascend takes one step up E_p[reward] - β·penalty, for p restricted to the domain.
// The reward comes from the squares and, for a share, from the sources.
func (a *aas) ascend(squares Field, share float64) (tempered bool, err error) {
	if err := a.survey(a.options.Points, squares); err != nil {
		return false, err
	}
	a.scratch = graph.Resize(a.scratch, 4, len(a.residual))
	weights, price, sources, spare := a.scratch[0], a.scratch[1], a.scratch[2], a.scratch[3]
	for i := range weights {
		price[i] = a.restricted(a.logFlow[i])
		weights[i] = price[i] / a.mixed[i]
	}
	floats.Scale(1/floats.Sum(weights), weights)
	reward := a.residual
	mean, tempered := a.shape(reward, weights, spare)
	if share > 0 && a.Sources(a.x, sources) == nil {
		if own, _ := a.shape(sources, weights, spare); own > 0 {
			floats.Scale(1-share, reward)
			floats.AddScaled(reward, share*mean/own, sources)
		}
	}
	if a.options.Normalize && mean > 0 {
		floats.Scale(1/mean, reward)
		mean = 1
	}
	// Dividing p by its mass in the domain adds the objective's own value to the
	// baseline. Nothing else holds that mass, so a weak pull on its logarithm does.
	baseline := mean - a.power*a.penalty - 0.05*(1-a.inside)*mean
	for i, weight := range weights {
		if reward[i] = weight * (reward[i] - baseline); a.power == 2 {
			weight *= price[i] / a.volume
		}
		price[i] = a.options.Beta * weight
	}
	a.training.Out = a.scratch[3:]
	a.train(a.logFlow, reward, price)
	if numeric.AllFinite(spare) {
		a.penalty = floats.Sum(spare)
	}
	return tempered, nil
}

// shape turns squares into a reward, and returns its weighted mean. It flattens
// them until enough points count: far from a peak in many dimensions, the nearest
// point would otherwise be the whole gradient.
func (a *aas) shape(squares, weights, spare []float64) (mean float64, tempered bool) {
	for i, p := range a.mixed {
		squares[i] *= math.Pow(p, -a.options.Coverage)
	}
	for round := 0; ; round++ {
		mean = floats.Sum(floats.MulTo(spare, weights, squares))
		if round == 30 || mean >= math.Sqrt(a.options.Tempering*float64(len(weights)))*floats.Norm(spare, 2) {
			return mean, round > 0
		}
		largest := floats.Max(squares)
		for i, r := range squares { // to the power 3/4
			root := math.Sqrt(r / largest)
			squares[i] = largest * root * math.Sqrt(root)
		}
	}
}

func (a *aas) Persist(s state.Store) {
	a.learned.Persist(s)
	s.Int("ascents", &a.ascents)
	s.Float("anchor", &a.anchor)
	s.Float("penalty", &a.penalty)
}
