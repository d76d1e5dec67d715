package solve

import (
	"fmt"

	"github.com/aas-pinn/aas/experiments/evaluate"
)

// Verdict is the judgement of a finished run.
type Verdict struct {
	*evaluate.Estimate
	Residuals  []evaluate.Residual
	Doubts     []string // why it is unreliable, if it is
	Quantities []evaluate.Quantity
	Windows    *Windows // nil unless the time was solved in windows
}

// Windows says how far a solution in windows of time has come.
type Windows struct {
	Count        int     `json:"count"`
	SolvedUntil  float64 `json:"solved_until"`
	TrustedUntil float64 `json:"trusted_until"` // up to which its estimated error is within 1%
}

// Judge estimates the error, and judges by it and by the error against a known solution, which may be nil.
func (s *Solver) Judge(measured *evaluate.Errors) (v Verdict, err error) {
	p := s.whole.Problem
	remedy := "give it more steps, or leave out optimizers so that the solver chooses"
	switch {
	case s.whole.Automatic && s.Progress().Share >= 0.75:
		remedy = "give it more effort"
	case s.whole.Automatic:
		remedy = "try another seed, or start it from a run of an easier problem"
	}
	if windows := s.march.furthest(); windows != nil {
		accounts := windows.accounts()
		v.Estimate, err = s.march.evaluated(windows).Estimate()
		if err != nil {
			return v, err
		}
		v.Residuals = accounts.Residuals()
		v.Windows = &Windows{len(windows), windows.reach(0), accounts.TrustedUntil()}
	} else {
		v.Estimate, err = s.estimate()
		if err != nil {
			return v, err
		}
		v.Residuals, err = s.estimator.Residuals(s.solution())
		if err != nil {
			return v, err
		}
	}
	v.Quantities, err = evaluate.Quantities(s.Evaluator, s.Solution(), v.Estimate)
	if err != nil {
		return v, err
	}
	if reach := s.Solution()[len(s.Solution())-1].End; reach < s.march.last() {
		return s.unfinished(v, reach, remedy), nil
	}
	v.Doubts = evaluate.Doubts(p, v.Estimate, v.Residuals, measured, remedy)
	return v, nil
}

// unfinished judges a solution that ends before its time does. Over the whole span, all of its error is open.
func (s *Solver) unfinished(v Verdict, reach float64, remedy string) Verdict {
	d := s.whole.Problem.Domain
	if !s.march.spentAll() {
		remedy = "ever shorter windows fail there, so the solution may blow up or form a shock"
	}
	v.Doubts = []string{fmt.Sprintf("it is solved only up to %s = %.6g, with an estimated error of %.1e so far; %s", d.Names[d.Space()], reach, v.Largest(), remedy)}
	whole := *v.Estimate
	whole.Errors = nil
	for _, part := range v.Errors {
		whole.Errors = append(whole.Errors, max(part, 1))
	}
	v.Estimate = &whole
	return v
}
