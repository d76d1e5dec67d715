package sampler

func init() { Register(func() Options { return &RARD{defaultBudget, Growing{200, 4, 20}, 2, 0} }) }

// RARD holds the settings of refinement with a distribution (Wu et al., 2023).
type RARD struct {
	Budget  `yaml:",inline"`
	Growing `yaml:",inline"`
	K       float64 `yaml:"k" min:"0" doc:"Power of the residual."`
	C       float64 `yaml:"c" min:"0" doc:"Weight of the uniform part."`
}

// Name implements Options.
func (*RARD) Name() string { return "rar-d" }

// Doc implements Options.
func (*RARD) Doc() string {
	return "Adds candidates in proportion to |r|^k/mean(|r|^k) + c, in rounds."
}

// New implements Options.
func (o *RARD) New(e Env) (Sampler, error) {
	s := InRounds(e, o.Rounds)
	s.Revise = func(n int) error { return s.AddFrom(s.ResidualPower(o.K, o.C), o.Candidates*n, o.added(n), 0) }
	return s, e.Hold(float64(o.Candidates) + o.Growth)
}
