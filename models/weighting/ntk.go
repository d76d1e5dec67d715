package weighting

import "gonum.org/v1/gonum/floats"

func init() { Register(func() Options { return &NTK{defaultBalancing, 128} }) }

// NTK holds the settings of weights from the neural tangent kernel (Wang, Yu and Perdikaris, 2022).
type NTK struct {
	Balancing `yaml:",inline"`
	Points    int `yaml:"points" min:"1" max:"4096" doc:"The most points of a term on which its trace is taken."`
}

// Name implements Options.
func (*NTK) Name() string { return "ntk" }

// Doc implements Options.
func (*NTK) Doc() string {
	return "Gives the neural tangent kernels of all terms the same mean eigenvalue."
}

// New implements Options.
func (o *NTK) New(Env) (Weighting, error) {
	// The kernel is J·Jᵀ, so its mean eigenvalue is the mean of the squared rows of J.
	meanEigenvalue := func(p Place, term int) (mean float64) {
		rows := p.Jacobian(term, o.Points)
		for _, row := range rows {
			mean += floats.Dot(row, row) / float64(len(rows))
		}
		return mean
	}
	return &balance{Balancing: o.Balancing, size: meanEigenvalue}, nil
}
