package evaluate

import (
	"math"

	"github.com/aas-pinn/aas/models/pde"
)

// Quantity is a number that a problem asks for.
type Quantity struct {
	Name         string
	Value, Error float64
}

// Quantities returns them for a solution. The error of one is what changes with other points for its
// integrals, plus what changes when the estimated error is undone, or else that error's share of it.
func Quantities(evaluator *pde.Evaluator, solution pde.Pieces, estimate *Estimate) (all []Quantity, err error) {
	names, values, err := evaluator.Quantities(solution)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	evaluator.Seed++
	_, resampled, err := evaluator.Quantities(solution)
	evaluator.Seed--
	var better []float64
	if err == nil && estimate.Better != nil {
		_, better, err = evaluator.Quantities(estimate.Better)
	}
	if err != nil {
		return nil, err
	}
	for k, value := range values {
		change := math.Abs(value) * estimate.Largest()
		if better != nil {
			change = math.Abs(better[k]-value) + math.Abs(value)*estimate.Open
		}
		all = append(all, Quantity{names[k], value, change + math.Abs(resampled[k]-value)})
	}
	return all, nil
}
