package weighting

import "gonum.org/v1/gonum/floats"

func init() { Register(func() Options { return &GradNorm{defaultBalancing} }) }

// GradNorm holds the settings of gradient-norm weights (Wang, Sankaran, Wang and Perdikaris, 2023).
type GradNorm struct {
	Balancing `yaml:",inline"`
}

// Name implements Options.
func (*GradNorm) Name() string { return "grad-norm" }

// Doc implements Options.
func (*GradNorm) Doc() string { return "Gives the gradients of all terms the same norm." }

// New implements Options.
func (o *GradNorm) New(Env) (Weighting, error) {
	norm := func(p Place, term int) float64 { return floats.Norm(p.Gradient(term), 2) }
	return &balance{Balancing: o.Balancing, size: norm}, nil
}
