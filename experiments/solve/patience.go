package solve

import (
	"github.com/aas-pinn/aas/experiments/evaluate"
)

// outOfPatience tells whether a shorter span of time would be better. That is so if the network is still rough after
// the steps that it was granted, if a correction has left it poor, or if as a whole it is poor after a good part of its effort.
func (a *automatic) outOfPatience() bool {
	const share, poor = 0.1, evaluate.Unreliable / 3
	if a.task.patience == 0 {
		return false
	}
	uncorrectable := a.attempt.network.at > 0 && a.best > max(poor, a.task.Tolerance)
	stalled := a.task.past == nil && float64(a.work) > share*a.budget() && a.best > poor
	return uncorrectable || a.refined >= a.task.patience && (a.best > rough || stalled)
}

// ease returns the factor on the length of the next window of time, from how soon this one was found and how well it was solved.
func (a *automatic) ease() float64 {
	const good = evaluate.Unreliable / 20 // for a window that its effort did not bring to the tolerance
	patience := float64(a.foundAt) / float64(a.task.patience)
	unsolved := a.last.value > a.task.Tolerance
	switch {
	case unsolved && a.task.Effort <= leastEffort && a.last.value < rough/3: // more windows could not be paid for
		return 1.4
	case unsolved && a.task.Effort <= leastEffort:
		return 1
	case unsolved && (a.Trainer.Model.Correction != nil || a.last.value > 3*good):
		return 0.75
	case unsolved && a.last.value > good:
		return 1
	case patience == 0 && !unsolved:
		return 1.6
	case patience < 0.35:
		return 1.25
	case patience < 0.7:
		return 1
	}
	return 0.8
}
