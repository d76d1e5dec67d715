package solve

import "github.com/aas-pinn/aas/experiments/evaluate"

// Verdict is the judgement of a finished run.
type Verdict struct {
	*evaluate.Estimate
	Residuals []evaluate.Residual
	Doubts    []string // why it is unreliable, if it is
}

// Judge estimates the error, and judges by it and by the error against a known solution, which may be nil.
func (s *Solver) Judge(measured *evaluate.Errors) (v Verdict, err error) {
	if v.Estimate, err = s.estimate(); err != nil {
		return v, err
	}
	if v.Residuals, err = s.estimator.Residuals(evaluate.SolutionOf(s.Trainer)); err != nil {
		return v, err
	}
	remedy := "give it more steps, or leave out optimizers so that the solver chooses"
	switch {
	case s.task.Automatic && s.Progress().Share >= 1:
		remedy = "give it more effort"
	case s.task.Automatic:
		remedy = "try another seed, or start it from a run of an easier problem"
	}
	v.Doubts = evaluate.Doubts(s.task.Problem, v.Estimate, v.Residuals, measured, remedy)
	return v, nil
}
