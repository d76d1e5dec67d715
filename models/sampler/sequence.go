package sampler

import (
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
)

func init() {
	for _, s := range []Sequence{
		{defaultBudget, "uniform", "Uniform random points, redrawn at every step.", domain.Uniform},
		{defaultBudget, "sobol", "The next points of a scrambled Sobol sequence at every step.", domain.Sobol},
		{defaultBudget, "halton", "The next points of a scrambled Halton sequence at every step.", domain.Halton},
		{defaultBudget, "lhs", "A new Latin hypercube at every step.", domain.LHS},
	} {
		Register(func() Options { fresh := s; return &fresh })
	}
}

// Sequence holds the settings of the samplers that ignore the residual and redraw at every step.
type Sequence struct {
	Budget    `yaml:",inline"`
	name, doc string
	kind      domain.Kind
}

// Name implements Options.
func (o *Sequence) Name() string { return o.name }

// Doc implements Options.
func (o *Sequence) Doc() string { return o.doc }

// New implements Options.
func (o *Sequence) New(e Env) (Sampler, error) {
	return sequence{e.Domain, e.Sequence(o.kind, e.Domain.Dim(), "points")}, nil
}

type sequence struct {
	domain *domain.Domain
	source *domain.Sequence
}

func (s sequence) Draw(_ int, x [][]float64, _ []float64) error {
	s.domain.Sample(s.source, x)
	return nil
}

func (s sequence) Persist(store state.Store) { s.source.Persist(store) }
