package solve

import (
	"cmp"
	"slices"
	"strings"
)

func (a *automatic) start() error {
	if a.task.guess == nil {
		a.matchFrequencies(0)
		a.holdGuesses()
	}
	return a.enter(!a.task.near)
}

// holdGuesses keeps parameters that no observations lead at their guesses, until training has found
// the solution nearest to them. An eigenvalue would otherwise slide to that of the smoothest mode.
func (a *automatic) holdGuesses() {
	t := a.Trainer
	if t.Model.Observed() || a.task.past != nil {
		return
	}
	a.heldUnits = slices.Clone(t.Model.Unit[:len(t.Model.Spec.Parameters)])
	for i := range a.heldUnits {
		t.Recentre(i, 0)
	}
}

// afterHolding returns what enters the next stage while parameters are held, and at last frees them.
func (a *automatic) afterHolding(stop string) func() error {
	const steps = 360 // of the second order
	if !a.roughly && a.refined < steps && stop == "" && !a.spent() {
		return nil
	}
	a.endStage(cmp.Or(stop, "the parameters may now move"))
	return func() error {
		if !a.roughly {
			for i, unit := range a.heldUnits {
				a.Trainer.Recentre(i, unit)
			}
			a.heldUnits = nil
		}
		return a.enter(false)
	}
}

// matchFrequencies fits the neurons from one on to the residual, if they are sines.
func (a *automatic) matchFrequencies(first int) {
	if strings.HasPrefix(a.task.Network.Activation, "sin") {
		a.Trainer.MatchFrequencies(first)
	}
}
