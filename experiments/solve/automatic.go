package solve

import (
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
// cost, and when the network has given what it can and must grow. In one or two dimensions the
// estimated error of a network that is nearly right is added to it as a correction.
type automatic struct {
	*piece
	width     int
	surplus   int       // the points are that many times the usual number
	roughly   bool      // the stage is SOAP's
	heldUnits []float64 // of the parameters, while those are held
	refined   int       // second-order steps so far
	foundAt   int       // as many, when the network was first no longer rough; -1 before
	gaveUp    bool      // it has ended for lack of patience
	soaps     int       // such stages so far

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
	attempt  attempt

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

func newAutomatic(p *piece) *automatic {
	a := &automatic{
		piece:   p,
		width:   p.task.Network.Width,
		surplus: 1,
		foundAt: -1,
		last:    mark{value: math.NaN()},
		halved:  mark{value: math.Inf(1)},
		best:    math.Inf(1),
	}
	a.granted.effort = p.task.Effort
	a.granted.tolerance = p.task.Tolerance
	return a
}

func (a *automatic) horizon() train.Horizon {
	const ticks = 8000 // over which a sampler's schedules play out; the run may go on
	return train.Horizon{
		Ticks:       ticks,
		Points:      mostPoints,
		Aided:       a.task.Scaling != "none",
		Correctable: a.task.Correction == "auto" && evaluate.Correctable(a.task.Problem),
	}
}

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
	return t.InStage%(drawsPerReview*t.Needs.StepsPerDraw) == 0 || a.task.near && a.refined == 1
}

func (a *automatic) rowDue(recorded int) bool {
	const growth = 1.05 // of the steps from one row to the next
	t := a.Trainer
	switch {
	case a.correcting():
		return false
	case a.roughly:
		return t.InStage%200 == 0 && a.task.past == nil
	}
	return a.reviewDue() && float64(t.Steps) > growth*float64(recorded)
}

func (a *automatic) step() (next func() error, err error) {
	if a.correcting() {
		return a.correct()
	}
	t := a.Trainer
	stop, err := t.Step()
	if err != nil {
		return nil, err
	}
	if (t.InStage-1)%t.Needs.StepsPerDraw == 0 && (!a.roughly || t.InStage > t.Stage.Common().Steps*9/10) {
		a.logLosses += math.Log(t.Loss)
		a.draws++
	}
	if !a.roughly {
		a.refined++
	}
	lastStep := a.spent() && t.InStage%t.Needs.StepsPerDraw == 0
	if stop == "" && !a.reviewDue() && !lastStep {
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
	if stop == "" && !a.spent() && !a.estimateDue(rootLoss) && !a.outOfPatience() {
		return nil, nil
	}
	if len(a.heldUnits) > 0 {
		return a.afterHolding(stop), nil
	}
	return a.decide(stop, rootLoss)
}

// decide estimates the network's error, and ends the run, corrects the network or changes the stage. Stop is why that cannot go on, if so.
func (a *automatic) decide(stop string, rootLoss float64) (next func() error, err error) {
	const overfit = 5 // the loss on fresh points over that on points just trained on
	t := a.Trainer
	estimate, err := a.review(rootLoss)
	if err != nil {
		return nil, err
	}
	if a.reasonToRest(estimate) == "" && a.worthCorrecting(estimate) {
		return a.beginAttempt(estimate, stop, rootLoss), nil
	}
	cornered := stop != "" && !a.roughly && !a.canGrow() && t.InStage < a.leastSteps()
	a.gaveUp = a.outOfPatience() && !a.spent()
	if why := a.reasonToEnd(estimate, cornered); why != "" {
		a.endStage(why)
		return nil, a.end()
	}
	return a.change(estimate, stop, rootLoss*rootLoss > overfit*t.Loss), nil
}

// reopen goes on with a finished run whose tolerance is not met, if it has more effort or a smaller tolerance than before.
func (a *automatic) reopen() error {
	more := a.task.Effort > a.granted.effort || a.task.Tolerance < a.granted.tolerance
	a.granted.effort = a.task.Effort
	a.granted.tolerance = a.task.Tolerance
	if a.finished && more && a.last.value > a.task.Tolerance && !a.spent() {
		a.finished, a.gaveUp, a.goal = false, false, a.task.Tolerance
		if a.roughly && !a.correcting() {
			return a.enter(false)
		}
	}
	return nil
}

func (a *automatic) method() string {
	if a.correcting() {
		return "correction"
	}
	return a.Trainer.Stage.Name()
}

func (a *automatic) progress(p *Progress) { p.Estimate = a.last.value }

func (a *automatic) Persist(s state.Store) {
	s = s.In("automatic")
	s.Int("width", &a.width)
	s.Int("surplus", &a.surplus)
	s.Bool("roughly", &a.roughly)
	s.Int("soaps", &a.soaps)
	s.Growing("held_units", &a.heldUnits)
	s.Int("refined", &a.refined)
	s.Int("found_at", &a.foundAt)
	s.Bool("gave_up", &a.gaveUp)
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
	a.attempt.persist(s.In("attempt"))
	s.Float("effort", &a.granted.effort)
	s.Float("tolerance", &a.granted.tolerance)
	if s.Restoring() {
		s.Fail(a.resize())
		s.Fail(a.Trainer.Begin(a.stage()))
	}
}
