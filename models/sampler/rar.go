package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

func init() { Register(func() Options { return &RAR{defaultBudget, Growing{200, 4, 20}} }) }

// RAR holds the settings of residual-based adaptive refinement (Lu et al., 2021).
type RAR struct {
	Budget  `yaml:",inline"`
	Growing `yaml:",inline"`
}

// Name implements Options.
func (*RAR) Name() string { return "rar" }

// Doc implements Options.
func (*RAR) Doc() string { return "Adds the candidates with the largest residuals, in rounds." }

// New implements Options.
func (o *RAR) New(e Env) (Sampler, error) {
	s := InRounds(e, o.Rounds)
	s.Revise = func(n int) error {
		x := s.Candidates(o.Candidates * n)
		squares, err := s.Score(s.Squares, x)
		order := make([]int, len(squares))
		floats.Argsort(squares, order)
		for _, i := range order[max(0, len(order)-o.added(n)):] {
			s.Add(x, i, 1)
		}
		return err
	}
	return s, e.CheckMemory(float64(o.Candidates) + o.Growth)
}

// Growing holds the settings of the samplers that add to their set from candidates.
type Growing struct {
	Rounds     int     `yaml:"rounds" min:"1" doc:"Number of times that points are added."`
	Growth     float64 `yaml:"growth" above:"0" max:"100" doc:"Points added in all rounds together, over the points of a step."`
	Candidates int     `yaml:"candidates" min:"1" max:"1000" doc:"Uniform candidates scored for each point of a step."`
}

func (o Growing) added(n int) int { return int(math.Ceil(o.Growth * float64(n) / float64(o.Rounds))) }
