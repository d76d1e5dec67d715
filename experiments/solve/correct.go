package solve

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/graph/state"
)

// rough is the error above which a network has not found the solution. SOAP still helps there, and a correction is not trusted.
const rough = 0.1

// fieldForms is the second-order steps in which an unknown field takes shape, long after the observed unknowns have.
const fieldForms = 480

// attempt is the last try at correcting the network. The estimated error is added to
// the solution, and the error of that sum is estimated on richer splines, until it is
// within the tolerance. If it stops falling, the correction is dropped and training goes on.
type attempt struct {
	network    mark      // its estimate, and the work, at the start
	parameters []float64 // at the start
	rootLoss   float64
	stop       string  // why the optimizer could go no further, if so
	inertia    float64 // of the next step in pseudo-time, or 0
	relaxed    int     // such steps so far
	started    int     // the work after the last of them, or at the start
	applied    float64 // the size of the last change
	newton     bool    // that change was too large for one linearisation
	fruitless  int     // estimates in a row that were little below the one before
	reached    mark    // the last estimate of a corrected solution
}

func (c *attempt) persist(s state.Store) {
	c.network.persist(s.In("network"))
	s.Growing("parameters", &c.parameters)
	s.Float("root_loss", &c.rootLoss)
	s.Text("stop", &c.stop)
	s.Float("inertia", &c.inertia)
	s.Int("relaxed", &c.relaxed)
	s.Int("started", &c.started)
	s.Float("applied", &c.applied)
	s.Bool("newton", &c.newton)
	s.Int("fruitless", &c.fruitless)
	c.reached.persist(s.In("reached"))
}

func (a *automatic) correcting() bool { return a.Trainer.Model.Correction.Axes() != nil }

// correctionGoal returns the network's error at which a correction is worth trying.
func (a *automatic) correctionGoal() float64 {
	const progress = 2   // of the network, since the last attempt
	const stalled = 2400 // second-order steps
	switch {
	case a.Trainer.Model.Correction == nil:
		return 0
	case a.refined < fieldForms && a.task.Problem.NeedsData():
		return 0
	case a.attempt.network.at == 0 && a.task.patience == 0 && a.refined >= stalled: // no shorter window will help
		return math.Inf(1)
	case a.attempt.network.at == 0:
		return rough
	case a.work-a.attempt.reached.at < a.attempt.reached.at-a.attempt.network.at: // it has trained for less than that attempt took
		return 0
	}
	return min(rough, a.attempt.network.value/progress)
}

func (a *automatic) worthCorrecting(estimate *evaluate.Estimate) bool {
	return estimate.Correction != nil && len(estimate.Faults) == 0 && a.roughness(estimate) < a.correctionGoal() && !a.spent()
}

// roughness returns the network's error. Where observations stand in for conditions, only the observed
// unknowns count, since the others need the prior, which only the correction knows.
func (a *automatic) roughness(estimate *evaluate.Estimate) (size float64) {
	if !a.task.Problem.NeedsData() {
		return estimate.Reducible
	}
	const bent = 4 // a network that has bent to the noise is further off than one that is rough
	for j := range estimate.Noise {
		size = max(size, min(estimate.Errors[j], estimate.Reducible)/bent)
	}
	return size
}

// beginAttempt returns what applies the first correction.
func (a *automatic) beginAttempt(estimate *evaluate.Estimate, stop string, rootLoss float64) func() error {
	t := a.Trainer
	a.attempt = attempt{
		network: mark{a.roughness(estimate), a.work}, reached: mark{estimate.Reducible, a.work},
		parameters: t.Model.Fitted(t.Weights), rootLoss: rootLoss, stop: stop, started: a.work,
	}
	if estimate.Reducible > rough && !t.Model.Domain.HasTime() && !t.Model.Linear() && !t.Model.NeedsData() {
		a.attempt.inertia = 1
		return a.relax
	}
	return a.apply(estimate, true)
}

// relax takes a step in pseudo-time. The inertia falls while the steps stay moderate, and at last Newton's method takes over.
func (a *automatic) relax() error {
	const moderate, least, mostSteps = 0.2, 0.01, 60
	step := a.estimator.Relax(a.solution(), a.attempt.inertia)
	if step.Correction == nil {
		a.attempt.inertia = 0
		return a.dropCorrection(step)
	}
	a.attempt.relaxed++
	a.attempt.inertia *= min(max(step.Change/moderate, 0.4), 2)
	if a.attempt.inertia < least || a.attempt.relaxed == mostSteps || a.spent() {
		a.attempt.inertia = 0
	}
	err := a.apply(step, true)()
	a.attempt.applied = math.Inf(1)
	a.attempt.newton = true
	a.attempt.started = a.work
	return err
}

// apply returns what adds an estimated error to the solution. What a nonlinear problem keeps of it is about its square.
func (a *automatic) apply(estimate *evaluate.Estimate, converging bool) func() error {
	const curvature = 10
	t, size := a.Trainer, estimate.Change
	nonlinear := len(t.Model.Parameters) > 0 && a.task.past == nil || !t.Model.Linear()
	a.attempt.applied = size
	a.attempt.newton = converging && nonlinear && curvature*size*size > max(estimate.Unresolved, a.goal)
	return func() error {
		copy(t.Model.Correction, estimate.Correction)
		t.Model.Move(t.Weights, estimate.Steps)
		a.latest = nil
		return nil
	}
}

// correct takes one step of an attempt.
func (a *automatic) correct() (next func() error, err error) {
	const contraction, leastGain, patience = 0.7, 1.5, 3
	if err := a.prepareEstimator(); err != nil {
		return nil, err
	}
	if a.attempt.inertia > 0 {
		return a.relax, nil
	}
	if a.attempt.newton {
		step := a.estimator.Relinearize(a.solution())
		if step.Correction != nil && step.Change < a.attempt.applied {
			return a.apply(step, step.Change < contraction*a.attempt.applied), nil
		}
	}
	estimate, err := a.estimate()
	if err != nil {
		return nil, err
	}
	a.attempt.fruitless++
	if leastGain*estimate.Reducible < a.attempt.reached.value {
		a.attempt.fruitless = 0
	}
	a.attempt.reached = mark{estimate.Reducible, a.work}
	a.attempt.newton = false
	a.note(estimate)
	if why := a.reasonToRest(estimate); why != "" {
		a.endStage(fmt.Sprintf("the network is corrected on %d splines, and %s", len(a.Trainer.Model.Correction[0].Coefficients), why))
		return nil, a.end()
	}
	if a.attempt.fruitless < patience && estimate.Reducible < 1 && estimate.Correction != nil && a.affordsRicher() {
		return a.apply(estimate, true), nil
	}
	a.learnShortfall(estimate)
	return func() error { return a.dropCorrection(estimate) }, nil
}

// learnShortfall compares the network's estimate with what the last check says of the network.
func (a *automatic) learnShortfall(check *evaluate.Estimate) {
	const clearly, most = 2, 30
	if a.task.Problem.NeedsData() {
		return
	}
	known := max(1, a.shortfall)
	found := min(known*check.Network/a.attempt.network.value, most)
	if !(found > clearly) {
		found = 1
	}
	a.shortfall = found
	if !a.bestOnes.Corrected() {
		a.best *= found / known
	}
}

// affordsRicher tells whether the attempt may take more work: a few seconds' worth, or as much as went before it.
func (a *automatic) affordsRicher() bool {
	const inAnyCase = 0.4 * operationsPerUnit
	started := a.attempt.started
	return float64(a.work-started) < math.Max(inAnyCase, float64(started))
}

// dropCorrection goes back to the network, and decides as if no attempt had been made. But
// a rough network may have failed for its scales, which the last estimate now knows better.
func (a *automatic) dropCorrection(last *evaluate.Estimate) error {
	t := a.Trainer
	clear(t.Model.Correction)
	t.Model.Move(t.Weights, floats.SubTo(t.Model.Fitted(t.Weights), a.attempt.parameters, t.Model.Fitted(t.Weights)))
	a.latest = nil
	if a.attempt.network.value > rough && last.Reducible < rough {
		if rescaled := a.rescale(last); rescaled != "" {
			a.endStage("the correction has shown other scales; " + rescaled)
			return a.enter(true)
		}
	}
	next, err := a.decide(a.attempt.stop, a.attempt.rootLoss)
	if err != nil || next == nil {
		return err
	}
	return next()
}
