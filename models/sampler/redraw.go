package sampler

// Redrawing holds the settings of the samplers that replace their set from candidates.
type Redrawing struct {
	Every      int  `yaml:"every" min:"1" doc:"Steps between redraws."`
	Candidates int  `yaml:"candidates" min:"1" max:"1000" doc:"Uniform candidates scored for each point of a step."`
	Replace    bool `yaml:"replace" doc:"A candidate may be drawn several times, so that even a sharp density is followed in proportion."`
	Weighing   `yaml:",inline"`
	Seeking    `yaml:",inline"`
}

// DefaultRedrawing is that of RAD.
var DefaultRedrawing = Redrawing{Every: 20, Candidates: 10, Weighing: unweighted}

// Redraw returns a sampler that draws its set anew from a density in each round. The first set is
// uniform. With Anchor it follows a density of its own, if that can be computed.
func (o Redrawing) Redraw(e Env, density, first Field) (Sampler, error) {
	s := NewSet(e, o.Every)
	s.weighing = o.Weighing
	if o.Anchor {
		s.round = -1
	}
	how := Choice{Importance: o.Importance, Tempering: o.Tempering, Replace: o.Replace}
	s.Revise = func(n int) error {
		s.Empty()
		if s.round == 0 && s.AddFrom(first, o.Candidates*n, n, how) == nil {
			return nil
		}
		return s.AddFrom(density, o.Candidates*n, n, how)
	}
	return s, e.CheckMemory(float64(o.Candidates))
}
