package sampler

func init() {
	Register(func() Options { return &RAD{Budget: defaultBudget, Redrawing: DefaultRedrawing, K: 1, C: 1} })
}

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
	return o.Redraw(e, powerOf(e.Squares, o.K, o.C), powerOf(e.Sources, o.K, o.C))
}
