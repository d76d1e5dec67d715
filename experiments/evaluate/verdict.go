package evaluate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// Unreliable is the relative error above which a solution is unreliable.
const Unreliable = 0.01

// Residual is how well one equation or condition holds on fresh points.
type Residual struct {
	Place    string  `json:"place"`
	Equation string  `json:"equation"`
	RMS      float64 `json:"rms"`
	Max      float64 `json:"max"`
	// Relative is RMS over that of the largest term. What a smooth change of the solution's own
	// size would cause counts as a term in a condition, and stands in where only one term is not zero.
	Relative float64 `json:"relative"`
}

// Residuals computes the residuals on fresh points.
func (e *Estimator) Residuals(s Solution) (all []Residual, err error) {
	const freshPoints = 1 << 14
	at := e.begin(s)
	for _, b := range s.Blocks {
		program, err := s.Parts(b)
		if err != nil {
			return nil, err
		}
		in := b.Draw(domain.Seed(0, "fresh"), freshPoints)
		parts := at.run(program, in)
		for t, residuals := range at.run(e.residuals[b], in) {
			term, largest := b.Terms[t], 0.0
			for _, part := range parts[:len(term.Parts)] {
				largest = max(largest, numeric.RMS(part))
			}
			switch {
			case nonZero(term, parts) < 2:
				largest = at.sizes[b][t]
			case b.IsCondition():
				largest = max(largest, at.sizes[b][t])
			}
			parts = parts[len(term.Parts):]
			r := Residual{Place: b.Name, Equation: term.Value, RMS: numeric.RMS(residuals), Max: floats.Norm(residuals, math.Inf(1))}
			if !numeric.AllFinite(residuals) {
				r.Max = math.Inf(1)
			}
			r.Relative = r.RMS / largest
			all = append(all, r)
		}
	}
	return all, nil
}

func nonZero(term pde.Term, parts [][]float64) (count int) {
	for _, part := range parts[:len(term.Parts)] {
		if numeric.RMS(part) > 0 {
			count++
		}
	}
	return count
}

// Doubts gives the reasons, if any, for which a solution is unreliable. The measured
// errors may be nil. The remedy says how to get more training.
func Doubts(p *pde.Problem, estimate *Estimate, residuals []Residual, measured *Errors, remedy string) []string {
	doubts := slices.Clone(estimate.Faults)
	if estimate.Strays != "" {
		doubts = append(doubts, estimate.Strays)
	}
	for _, r := range residuals {
		if !numeric.Finite(r.Max) {
			doubts = append(doubts, fmt.Sprintf("%q (%s) is not finite at some fresh points; a positive transform, such as exp(u), may help", r.Equation, r.Place))
		}
	}
	worst := floats.MaxIdx(estimate.Errors)
	size := fmt.Sprintf("the estimated error of %s is %s", p.Unknowns[worst], percent(estimate.Errors[worst]))
	switch {
	case estimate.Largest() > Unreliable && len(estimate.Faults) > 0:
		doubts = append(doubts, size)
	case estimate.Largest() > Unreliable && estimate.Reducible < estimate.Largest()/2:
		doubts = append(doubts, size+", most of it from the observations: they are too few or too noisy, or the equations cannot fit them; add data or conditions, or try other first guesses")
	case estimate.Largest() > Unreliable:
		if estimate.Where != "" {
			size += ", and " + estimate.Where
		}
		if p.Domain.HasTime() {
			remedy = "shorten the time span or " + remedy
		}
		doubts = append(doubts, size+"; "+remedy)
	case measured != nil && !(measured.RelVariation <= Unreliable):
		doubts = append(doubts, fmt.Sprintf("the error against the known solution is %s, though the estimate is %.1e; check that solution, or %s", percent(measured.RelVariation), estimate.Largest(), remedy))
	}
	return doubts
}

func percent(share float64) string {
	if !(share < 0.995) {
		return "100% or more"
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
