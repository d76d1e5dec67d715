package solve

import (
	"cmp"
	"fmt"
	"math"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

// automatic trains until the estimated error is within the tolerance.
//
// SOAP finds the rough solution, and a second-order method refines it. Now and
// then the plan reviews that stage. The loss tells when an estimate is worth its
// cost, and when the network has given what it can and must grow.
type automatic struct {
	*Solver
	width   int
	surplus int  // the points are that many times the usual number
	roughly bool // the stage is SOAP's
	soaps   int  // such stages so far

	// The losses on fresh points since the last review: the sum of their logarithms, and their number.
	logLosses float64
	draws     int
	pace      mark // the root of the loss, at some work

	last     mark    // the last estimate, at some work
	perLoss  float64 // its reducible part over the root of the loss
	goal     float64 // for that part
	cost     int     // of making it
	halved   mark    // the last estimate that halved the one noted before
	best     float64
	bestOnes pde.Tensors

	granted struct{ effort, tolerance float64 } // as the options last had them
}

// mark is a value, and when it was reached.
type mark struct {
	value float64
	at    int
}

func (m *mark) persist(s state.Store) {
	s.Float("value", &m.value)
	s.Int("at", &m.at)
}

func newAutomatic(s *Solver) *automatic {
	a := &automatic{Solver: s, width: s.task.Network.Width, surplus: 1, last: mark{value: math.NaN()}, halved: mark{value: math.Inf(1)}, best: math.Inf(1)}
	a.granted.effort, a.granted.tolerance = s.task.Effort, s.task.Tolerance
	return a
}

func (a *automatic) horizon() train.Horizon {
	const ticks = 8000 // over which a sampler's schedules play out; the run may go on
	return train.Horizon{Ticks: ticks, Points: mostPoints}
}

func (a *automatic) start() error { return a.enter(a.task.Start == nil) }

func (a *automatic) enter(roughly bool) error {
	a.roughly = roughly
	if roughly {
		a.soaps++
	}
	a.logLosses, a.draws, a.pace = 0, 0, mark{}
	return a.Trainer.Continue(a.stage())
}

func (a *automatic) budget() float64 { return a.task.Effort * unitsPerEffort * operationsPerUnit }

func (a *automatic) spent() bool { return float64(a.work) >= a.budget() }

func (a *automatic) reviewDue() bool {
	t := a.Trainer
	if a.roughly {
		return t.InStage == t.Stage.Common().Steps
	}
	return t.InStage%(drawsPerReview*t.Needs.StepsPerDraw) == 0
}

func (a *automatic) rowDue() bool {
	const growth = 1.05 // of the steps from one row to the next
	t := a.Trainer
	if a.roughly {
		return t.InStage%200 == 0
	}
	steps := a.Monitor.Metrics.Column("step")
	return a.reviewDue() && (len(steps) == 0 || float64(t.Steps) > growth*steps[len(steps)-1])
}

func (a *automatic) stepped(stop string) (next func() error, err error) {
	const overfit = 5 // the loss on fresh points over that on points just trained on
	t := a.Trainer
	if (t.InStage-1)%t.Needs.StepsPerDraw == 0 && (!a.roughly || t.InStage > t.Stage.Common().Steps*9/10) {
		a.logLosses += math.Log(t.Loss)
		a.draws++
	}
	if stop == "" && !a.reviewDue() && !(a.spent() && t.InStage%t.Needs.StepsPerDraw == 0) {
		return nil, nil
	}
	rootLoss := math.Sqrt(t.Loss)
	if a.draws > 0 {
		rootLoss = math.Exp(a.logLosses / float64(2*a.draws))
	}
	a.logLosses, a.draws = 0, 0
	if stop == "" && a.roughly {
		stop = "it took all its steps"
	}
	if stop == "" && a.slowed(rootLoss) {
		stop = "the loss now falls slowly"
	}
	if stop == "" && !a.spent() && !a.estimateDue(rootLoss) {
		return nil, nil
	}
	estimate, err := a.review(rootLoss)
	if err != nil {
		return nil, err
	}
	if why := a.reasonToEnd(estimate); why != "" {
		a.endStage(why)
		return nil, a.end()
	}
	return a.change(estimate, stop, rootLoss*rootLoss > overfit*t.Loss), nil
}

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
	if a.perLoss*rootLoss <= a.goal {
		return since > hopeful*a.cost
	}
	return since > routine*a.cost && since > a.work/3
}

// review estimates the error, and keeps the best solution.
func (a *automatic) review(rootLoss float64) (*evaluate.Estimate, error) {
	const besideNoise = 0.1 // what is worth reducing, beside the error that the observations leave
	before := a.work
	estimate, err := a.estimate()
	if err != nil {
		return nil, err
	}
	largest := estimate.Largest()
	a.last, a.cost = mark{largest, a.work}, a.work-before
	a.perLoss, a.goal = estimate.Reducible/rootLoss, max(a.task.Tolerance, besideNoise*estimate.Open)
	if estimate.Reducible < a.halved.value/2 {
		a.halved = mark{estimate.Reducible, a.work}
	}
	if largest < a.best {
		a.best, a.bestOnes = largest, a.Trainer.Model.Tensors(a.Trainer.Weights)
	}
	return estimate, nil
}

func (a *automatic) reasonToEnd(estimate *evaluate.Estimate) string {
	// A run is stuck if three quarters of its work, and a tenth of its effort, have not halved the estimate.
	fruitless := float64(a.work - a.halved.at)
	switch {
	case estimate.Largest() <= a.task.Tolerance:
		return "the estimate is within the tolerance"
	case estimate.Reducible <= a.goal && estimate.Open > a.task.Tolerance/2:
		return "the observations allow no smaller error"
	case a.spent():
		return "the effort is spent"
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
		if err := a.Trainer.Recall(a.bestOnes); err != nil {
			return err
		}
		a.latest, a.last.value = nil, a.best
	}
	return a.finish()
}

// change returns what enters the next stage, or nil if this one goes on. Stop is why it cannot, if so.
func (a *automatic) change(estimate *evaluate.Estimate, stop string, overfits bool) func() error {
	const rough = 0.1 // an error at which SOAP still helps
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
		if err := a.resize(); err != nil {
			return err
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

// reopen goes on with a finished run whose tolerance is not met, if it has more effort or a smaller tolerance than before.
func (a *automatic) reopen() error {
	more := a.task.Effort > a.granted.effort || a.task.Tolerance < a.granted.tolerance
	a.granted.effort, a.granted.tolerance = a.task.Effort, a.task.Tolerance
	if a.finished && more && a.last.value > a.task.Tolerance && !a.spent() {
		a.finished, a.goal = false, a.task.Tolerance
		if a.roughly {
			return a.enter(false)
		}
	}
	return nil
}

func (a *automatic) progress(p *Progress) {
	p.Share, p.Estimate = float64(a.work)/a.budget(), a.last.value
}

func (a *automatic) Persist(s state.Store) {
	s = s.In("automatic")
	s.Int("width", &a.width)
	s.Int("surplus", &a.surplus)
	s.Bool("roughly", &a.roughly)
	s.Int("soaps", &a.soaps)
	s.Float("log_losses", &a.logLosses)
	s.Int("draws", &a.draws)
	a.pace.persist(s.In("pace"))
	a.last.persist(s.In("last"))
	s.Float("per_loss", &a.perLoss)
	s.Float("goal", &a.goal)
	s.Int("cost", &a.cost)
	a.halved.persist(s.In("halved"))
	s.Float("best", &a.best)
	a.bestOnes.Persist(s.In("best"))
	s.Float("effort", &a.granted.effort)
	s.Float("tolerance", &a.granted.tolerance)
	if s.Restoring() {
		s.Fail(a.resize())
		s.Fail(a.Trainer.Begin(a.stage()))
	}
}
