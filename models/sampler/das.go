package sampler

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
)

func init() {
	for _, grow := range []bool{true, false} {
		Register(func() Options {
			return &DAS{
				Budget:    defaultBudget,
				Stages:    20,
				FlowSteps: 100,
				Size:      10,
				Weighing:  unweighted,
				Learning:  defaultLearning(),
				grow:      grow,
			}
		})
	}
}

// DAS holds the settings of deep adaptive sampling (Tang, Wan and Yang, 2023).
type DAS struct {
	Budget    `yaml:",inline"`
	Stages    int `yaml:"stages" min:"2" max:"1000" doc:"Stages of training; the flow is fitted between them."`
	FlowSteps int `yaml:"flow_steps" min:"1" doc:"Adam steps in each fit of the flow."`
	Size      int `yaml:"size" min:"1" max:"100" doc:"Points drawn for a stage, over the points of a step."`
	Weighing  `yaml:",inline"`
	Learning  `yaml:",inline"`
	grow      bool
}

// Name implements Options.
func (o *DAS) Name() string {
	if o.grow {
		return "das-g"
	}
	return "das-r"
}

// Doc implements Options.
func (o *DAS) Doc() string {
	if o.grow {
		return "Fits a flow to r² between stages, and adds its points to the set."
	}
	return "Fits a flow to r² between stages, and replaces the set by its points."
}

// New implements Options.
func (o *DAS) New(e Env) (Sampler, error) {
	stages := 1
	if o.grow {
		stages = o.Stages
	}
	if err := e.CheckMemory(float64(o.Size * stages)); err != nil {
		return nil, err
	}
	l, err := newLearned(e, o.Learning, (o.Stages-1)*o.FlowSteps)
	if err != nil {
		return nil, err
	}
	d := &das{options: o, Set: InRounds(e, o.Stages-1), learned: l}
	d.round, d.Revise, d.weighing = -1, d.nextStage, o.Weighing
	target := l.flow.Graph.Input("target", 1)
	_, logDensity := l.flow.Forward(l.point)
	l.training.Program, err = l.flow.Graph.Compile([]*graph.Node{l.point, target}, nil, target.Mul(logDensity).Neg())
	return d, err
}

type das struct {
	*Set
	*learned
	options *DAS
}

// nextStage fits the flow to r², and draws from it. The first stage is uniform, unless it starts at the sources.
func (d *das) nextStage(n int) error {
	uniform := d.UniformShare
	switch {
	case d.round > 0:
		for range d.options.FlowSteps {
			if _, err := d.fit(d.Set.Squares, d.anchored); err != nil {
				return err
			}
		}
	case d.Anchor:
		d.findSources(d.fit)
	default:
		uniform = 1
	}
	if err := d.draw(d.options.Size*n, uniform); err != nil {
		return err
	}
	if !d.options.grow {
		d.Empty()
	}
	// Shuffled, since an even spread of a Sobol sequence is not uniform.
	for _, i := range rand.New(rand.NewPCG(d.Set.Seed, uint64(d.round))).Perm(len(d.mixed)) {
		d.Add(d.x, i, math.Pow(d.mixed[i], -d.options.Importance))
	}
	return nil
}

// fit takes one step down the cross-entropy −∫ r² log p.
func (d *das) fit(squares Field, anchored float64) (flattened bool, err error) {
	s, err := d.survey(d.options.Points, squares, 1, anchored, false)
	if err == nil && s.mean > 0 {
		floats.Mul(s.rewards, s.shares)
		floats.Scale(1/s.mean, s.rewards)
		d.train(s.rewards)
	}
	return s.flattened, err
}

func (d *das) Persist(s state.Store) {
	d.Set.Persist(s.In("set"))
	d.learned.Persist(s.In("flow"))
}
