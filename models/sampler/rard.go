package sampler

func init() { Register(func() Options { return &RARD{defaultBudget, Growing{200, 4, 20}, 2, 0, 0} }) }

// RARD holds the settings of refinement with a distribution (Wu et al., 2023).
type RARD struct {
	Budget    `yaml:",inline"`
	Growing   `yaml:",inline"`
	K         float64 `yaml:"k" min:"0" doc:"Power of the residual."`
	C         float64 `yaml:"c" min:"0" doc:"Weight of the uniform part."`
	Tempering float64 `yaml:"tempering" min:"0" below:"1" doc:"Least effective share of the points that are added. The density is flattened by a power until that is met."`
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
	s.Revise = func(n int) error {
		return s.AddFrom(s.ResidualPower(o.K, o.C), o.Candidates*n, o.added(n), Choice{Tempering: o.Tempering})
	}
	return s, e.CheckMemory(float64(o.Candidates) + o.Growth)
}
