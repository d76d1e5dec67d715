package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/pde"
)

// Windows is a solution in windows of time, with an account of each.
type Windows struct {
	Accounts
	Pieces    pde.Pieces
	Problem   *pde.Problem
	Evaluator *pde.Evaluator
}

// Estimate returns the estimate for all the windows together.
func (w Windows) Estimate() (*Estimate, error) {
	p := w.Problem
	estimate := &Estimate{Errors: w.errors(), Reducible: w.Largest(), Resolution: 256}
	estimate.Corrected = math.Sqrt(w.mean(func(a *Account) float64 { return a.Corrected * a.Corrected }))
	estimate.Where = fmt.Sprintf("it can be trusted up to %s = %.3g", p.Domain.Names[p.Domain.Space()], w.TrustedUntil())
	estimate.Uncertainties = slices.Repeat([]float64{math.Inf(1)}, len(p.Parameters))
	if fitsSplines(p) {
		estimate.Field = w.field
		estimate.Better = w.improved(nil)
	}
	for _, a := range w.Accounts {
		estimate.Strays = cmp.Or(estimate.Strays, a.Strays)
	}
	if !p.Observed() {
		return estimate, nil
	}
	regression, err := w.Regress()
	if regression != nil {
		regression.addTo(estimate)
	}
	return estimate, err
}

func (w Windows) field(x [][]float64) [][]float64 {
	p := w.Problem
	errors, _, err := w.Evaluator.Formulas(w.Pieces, x, p.Shown...)
	better, _, betterErr := w.Evaluator.Formulas(w.improved(nil), x, p.Shown...)
	if err != nil || betterErr != nil {
		return nil
	}
	for j := range errors {
		floats.Sub(errors[j], better[j])
		errors[j] = WithoutFreedom(p, w.Pieces, j, x, errors[j])
	}
	return errors
}

// improved returns the solution with its estimated error undone, and with its parameters moved by some small steps.
func (w Windows) improved(steps []float64) pde.Pieces {
	pieces := slices.Clone(w.Pieces)
	for k, a := range w.Accounts {
		correction := a.Improved
		for i, step := range steps {
			correction = correction.AddCorrection(step, a.Sensitivities[i])
		}
		pieces[k].Tensors = slices.Concat(pieces[k].Uncorrected(), correction)
	}
	return pieces
}

// Follows tells whether the estimate can follow a problem's observations and parameters through windows of time.
func Follows(p *pde.Problem) bool {
	if p.Observed() {
		return fitsSplines(p)
	}
	return len(p.Parameters) == 0
}
