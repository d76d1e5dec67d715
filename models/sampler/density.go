package sampler

import (
	"github.com/aas-pinn/aas/models/input"
)

func init() {
	Register(func() Options {
		o := &Density{defaultBudget, DefaultRedrawing, input.Text{Value: "abs(residual)"}}
		o.Replace, o.Anchor = true, true // so that every set follows the formula
		return o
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
	if err != nil {
		return nil, err
	}
	density := formula.NotNegative("density", o.Formula, e.Domain)
	return o.Redraw(e, density, density)
}
