package sampler

import (
	"errors"

	"github.com/aas-pinn/aas/models/input"
)

func init() {
	Register(func() Options {
		return &Density{defaultBudget, Redrawing{20, 10, 0}, input.Text{Value: "abs(residual)"}}
	})
}

// Density holds the settings of a density that the user writes.
type Density struct {
	Budget    `yaml:",inline"`
	Redrawing `yaml:",inline"`
	Formula   input.Text `yaml:"formula" doc:"The density up to a factor, in the coordinates and residual."`
}

// Name implements Options.
func (*Density) Name() string { return "density" }

// Doc implements Options.
func (*Density) Doc() string {
	return "Redraws all points from candidates, in proportion to a formula."
}

// New implements Options.
func (o *Density) New(e Env) (Sampler, error) {
	formula, err := e.Formula(o.Formula)
	s := NewSet(e, o.Every)
	s.round = -1 // the first set follows the formula too
	s.Revise = o.Redraw(s, formula.NotNegative("density", o.Formula, e.Domain))
	return s, errors.Join(err, e.Hold(float64(o.Candidates)))
}
