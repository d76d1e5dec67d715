package sampler

import (
	"errors"
	"math"
	"slices"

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
	s := newSet(e, o.Every)
	s.round = -1 // the first set follows the formula too
	s.revise = o.redraw(s, func(x [][]float64, values []float64) error {
		err := formula(x, values)
		if i := slices.IndexFunc(values, func(v float64) bool { return !(v >= 0) || math.IsInf(v, 0) }); i >= 0 && err == nil {
			return o.Formula.Errorf("the density %q must be finite and not negative, but is %g at %s", o.Formula.Value, values[i], e.Domain.Describe(x, i))
		}
		return err
	})
	return s, errors.Join(err, e.Hold(float64(o.Candidates)))
}
