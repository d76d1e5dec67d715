package sampler

func init() { Register(func() Options { return &RAD{defaultBudget, Redrawing{20, 10, 0}, 1, 1} }) }

// RAD holds the settings of residual-based adaptive distribution (Wu et al., 2023).
type RAD struct {
	Budget    `yaml:",inline"`
	Redrawing `yaml:",inline"`
	K         float64 `yaml:"k" min:"0" doc:"Power of the residual."`
	C         float64 `yaml:"c" min:"0" doc:"Weight of the uniform part."`
}

// Name implements Options.
func (*RAD) Name() string { return "rad" }

// Doc implements Options.
func (*RAD) Doc() string {
	return "Redraws all points from candidates, in proportion to |r|^k/mean(|r|^k) + c."
}

// New implements Options.
func (o *RAD) New(e Env) (Sampler, error) {
	s := NewSet(e, o.Every)
	s.Revise = o.Redraw(s, s.ResidualPower(o.K, o.C))
	return s, e.Hold(float64(o.Candidates))
}

// Redrawing holds the settings of the samplers that replace their set from candidates.
type Redrawing struct {
	Every      int     `yaml:"every" min:"1" doc:"Steps between redraws."`
	Candidates int     `yaml:"candidates" min:"1" max:"1000" doc:"Uniform candidates scored for each point of a step."`
	Importance float64 `yaml:"importance" min:"0" max:"1" doc:"Points are weighted by the density to minus this power; 0 is the published method."`
}

// Redraw returns the Revise of a set that is drawn anew from a density.
func (o Redrawing) Redraw(s *Set, density Field) func(n int) error {
	return func(n int) error {
		s.Empty()
		return s.AddFrom(density, o.Candidates*n, n, o.Importance)
	}
}
