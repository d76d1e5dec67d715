package sampler

import "math"

func init() { Register(func() Options { return &Fixed{defaultBudget} }) }

// Fixed holds the settings of the plain PINN.
type Fixed struct {
	Budget `yaml:",inline"`
}

// Name implements Options.
func (*Fixed) Name() string { return "fixed" }

// Doc implements Options.
func (*Fixed) Doc() string { return "One uniform set, never redrawn: the plain PINN." }

// New implements Options.
func (*Fixed) New(e Env) (Sampler, error) {
	return NewSet(e, math.MaxInt), nil
}
