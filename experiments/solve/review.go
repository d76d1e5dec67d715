package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/aas-pinn/aas/experiments/evaluate"
)

// slowed tells whether the root of the loss now falls as so low a power of the work that a change would pay.
func (a *automatic) slowed(rootLoss float64) bool {
	const span, leastPower = 1.6, 1.6 // span is the ratio of the work at two looks
	if a.Trainer.InStage < a.leastSteps() || float64(a.work) < span*float64(a.pace.at) {
		return false
	}
	before := a.pace
	a.pace = mark{rootLoss, a.work}
	if before.at == 0 {
		return false
	}
	power := math.Log(before.value/rootLoss) / math.Log(float64(a.work)/float64(before.at))
	return power < leastPower && a.canGrow()
}

// estimateDue tells whether the loss promises the goal, or the last estimate is long past.
// Either way, training must have taken some times the cost of an estimate since.
func (a *automatic) estimateDue(rootLoss float64) bool {
	const hopeful, routine = 5, 15
	since := a.work - a.last.at
	if steps := drawsPerReview * a.Trainer.Needs.StepsPerDraw; a.refined >= fieldForms && a.refined < fieldForms+steps && a.task.Problem.NeedsData() {
		return true
	}
	if a.perLoss*rootLoss <= max(a.goal, a.correctionGoal()) {
		return since > hopeful*a.cost
	}
	return since > routine*a.cost && since > a.work/3
}

// review estimates the network's error, and relates it to the loss.
func (a *automatic) review(rootLoss float64) (*evaluate.Estimate, error) {
	before := a.work
	estimate, err := a.estimate()
	if err != nil {
		return nil, err
	}
	a.cost, a.perLoss = a.work-before, estimate.Reducible/rootLoss
	if a.foundAt < 0 && estimate.Largest() < rough {
		a.foundAt = a.refined
	}
	a.note(estimate)
	return estimate, nil
}

// note takes an estimate of the solution as it is, and keeps that if it is the best.
func (a *automatic) note(estimate *evaluate.Estimate) {
	const besideNoise = 0.1 // what is worth reducing, beside the error that the observations leave
	largest := estimate.Largest()
	a.last = mark{largest, a.work}
	a.goal = max(a.task.Tolerance, besideNoise*estimate.Open)
	if estimate.Reducible < a.halved.value/2 {
		a.halved = mark{estimate.Reducible, a.work}
	}
	if largest < a.best {
		a.best, a.bestOnes = largest, a.tensors()
	}
}

// reasonToRest returns why no more is asked of the run, if so.
func (a *automatic) reasonToRest(estimate *evaluate.Estimate) string {
	switch {
	case estimate.Largest() <= a.task.Tolerance:
		return "the estimate is within the tolerance"
	case estimate.Reducible <= a.goal && estimate.Open > a.task.Tolerance:
		return "the observations allow no smaller error"
	case a.spent():
		return "the effort is spent"
	}
	return ""
}

// reasonToEnd returns why the run ends, if it does. It is cornered if a new optimizer soon gave up, and the network cannot grow.
func (a *automatic) reasonToEnd(estimate *evaluate.Estimate, cornered bool) string {
	// A run is stuck if three quarters of its work, and a tenth of its effort or a unit, have not halved the estimate.
	fruitless := float64(a.work - a.halved.at)
	switch {
	case a.reasonToRest(estimate) != "":
		return a.reasonToRest(estimate)
	case a.gaveUp:
		return "one network does not find the solution over so long a time"
	case cornered:
		return "the loss is at a minimum or at rounding level"
	case len(estimate.Faults) > 0 && !a.roughly && estimate.Reducible < evaluate.Unreliable && fruitless > 0.5*float64(a.work):
		return "no training can mend the problem"
	case fruitless > 0.75*float64(a.work) && fruitless > max(a.budget()/10, operationsPerUnit):
		return "the estimate has stopped falling"
	}
	return ""
}

// end finishes the run, on an earlier solution if that was clearly better.
func (a *automatic) end() error {
	const clearly = 1.3
	if clearly*a.best < a.last.value {
		if err := errors.Join(a.Trainer.Recall(a.bestOnes), a.Trainer.Model.SetCorrection(a.bestOnes)); err != nil {
			return err
		}
		a.latest, a.last.value = nil, a.best
	}
	return a.finish()
}

// change returns what enters the next stage, or nil if this one goes on. Stop is why it cannot, if so.
func (a *automatic) change(estimate *evaluate.Estimate, stop string, overfits bool) func() error {
	rescaled := a.rescale(estimate)
	exhausted := stop != "" && !a.roughly
	morePoints := exhausted && overfits && a.points() < mostPoints
	grow := exhausted && !morePoints && a.canGrow()
	roughly := estimate.Reducible > rough && (grow || rescaled != "" && a.soaps < 4)
	if stop == "" && !roughly {
		return nil
	}
	why := cmp.Or(stop, "the scales were far off")
	if rescaled != "" {
		why += "; " + rescaled
	}
	if morePoints {
		a.surplus *= 3
		why += fmt.Sprintf("; it goes on with %d points", a.points())
	}
	if grow {
		a.width = a.wider()
		why += fmt.Sprintf("; the network grows to a width of %d", a.width)
	}
	a.endStage(why)
	return func() error {
		narrower := a.Trainer.Model.Network.Width
		if err := a.resize(); err != nil {
			return err
		}
		if grow && roughly {
			a.matchFrequencies(narrower)
		}
		return a.enter(roughly)
	}
}

// resize gives the trainer the plan's width. In few dimensions the new neurons are sharper, as the residual is.
func (a *automatic) resize() error {
	const sharper = 3
	t, options := a.Trainer, a.task.Network
	if t.Model.Network.Width == a.width {
		return nil
	}
	options.Width = a.width
	if t.Model.Domain.Dim() <= 3 {
		options.InitialScale *= sharper
	}
	return t.Adopt(t.Model.Tensors(t.Weights), options)
}
