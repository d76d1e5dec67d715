package solve

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

// assignment is what one network is to solve: the whole problem, or a window of its time.
type assignment struct {
	Task
	guess    pde.Tensors    // the network to start from, or nil
	near     bool           // the guess is about the solution, and needs no SOAP
	past     *evaluate.Past // of a window; nil for a whole problem
	gains    []float64      // of the frame, or nil for those that the problem shows
	patience int            // second-order steps after which a rough network gives up; 0 for never
}

// piece is the training of one network.
type piece struct {
	Trainer *train.Trainer

	task     assignment
	env      train.Env
	plan     plan
	finished bool
	stops    []string // why each stage ended
	work     int      // operations
	// The factor by which richer splines have shown the network's error to be above its estimate; 0 until they have.
	shortfall float64

	estimator    *evaluate.Estimator
	estimatedFor *pde.Model
	latest       *evaluate.Estimate // of the solution as it is, or nil
}

// plan chooses the stages.
type plan interface {
	// Persist also enters the stage that it restores.
	state.Persister
	horizon() train.Horizon
	// start enters the first stage.
	start() error
	// step takes one step. If it then decides on a change, such as another stage, next makes it.
	step() (next func() error, err error)
	// reopen takes up what a restored run's options ask beyond those that it was saved with.
	reopen() error
	// rowDue tells whether the metrics should record the last step, given the step of their last row.
	rowDue(recorded int) bool
	// method names what the next step does.
	method() string
	progress(*Progress)
}

// newPiece compiles every graph, and enters the first stage.
func newPiece(task assignment, machine *machine.Machine, backend graph.Backend) (*piece, error) {
	p := &piece{task: task}
	count := func(operations int) { p.work += operations }
	p.env = train.Env{Machine: machine, Backend: counted(backend, count), Count: count}
	p.plan = &recipe{piece: p}
	if task.Automatic {
		p.plan = newAutomatic(p)
	}
	scaling, err := task.Problem.Scaling(backend)
	if err != nil {
		return nil, err
	}
	if task.gains != nil {
		copy(scaling.Gain, task.gains)
		scaling.Follow(scaling.Frame)
	}
	p.Trainer, err = train.New(task.Problem, scaling, task.Options.Options, p.plan.horizon(), p.env)
	if err != nil {
		return nil, err
	}
	if task.guess != nil {
		if err := p.adoptGuess(); err != nil {
			return nil, task.From.Errorf("cannot start from %s: %v", task.From.Value, err)
		}
	}
	if task.past != nil {
		p.Trainer.FixParameters(task.Problem.PlainFrame().Guess)
	}
	return p, p.plan.start()
}

// adoptGuess takes over a network. Which parameters are held is for this problem to say.
// A recipe keeps the correction as it is, while an automatic run makes its own.
func (p *piece) adoptGuess() error {
	t := p.Trainer
	units := slices.Clone(t.Model.Unit)
	if err := t.Adopt(p.task.guess, p.task.Network); err != nil {
		return err
	}
	for i, unit := range units {
		if unit == 0 || t.Model.Unit[i] == 0 {
			t.Recentre(i, unit)
		}
	}
	if p.task.Automatic {
		return nil
	}
	return t.Model.SetCorrection(p.task.guess)
}

func (p *piece) endStage(why string) {
	p.stops = append(p.stops, fmt.Sprintf("%s ended at step %d: %s", p.Trainer.Stage.Name(), p.Trainer.Steps, why))
}

// finish ends the training, with a mean of zero in each unknown whose mean is free.
func (p *piece) finish() error {
	const evenPoints = 1 << 16
	p.finished = true
	t := p.Trainer
	var values [][]float64
	for j := range t.Model.Unknowns {
		if t.Model.Freedom(j) == pde.Determined {
			continue
		}
		if values == nil {
			program, err := t.Model.Outputs()
			if err != nil {
				return err
			}
			values = pde.Evaluate(t.Executor(graph.Float64), program, t.Weights, t.Model.Interior().Draw(0, evenPoints))
		}
		t.Shift(j, -stat.Mean(values[j], nil))
	}
	return nil
}

// prepareEstimator makes one for the trainer's model, which changes when it grows.
func (p *piece) prepareEstimator() (err error) {
	if p.estimatedFor != p.Trainer.Model {
		p.estimator, err = evaluate.NewEstimator(p.Trainer.Model, p.env)
		p.estimatedFor = p.Trainer.Model
	}
	return err
}

func (p *piece) solution() evaluate.Solution {
	s := evaluate.SolutionOf(p.Trainer)
	s.Past = p.task.past
	return s
}

// estimate returns the estimate for the solution as it is.
func (p *piece) estimate() (*evaluate.Estimate, error) {
	if err := p.prepareEstimator(); err != nil {
		return nil, err
	}
	switch {
	case p.latest != nil:
	case p.task.Automatic && p.Trainer.Model.Correction.Axes() != nil:
		p.latest = p.estimator.Check(p.solution())
	default:
		p.latest = p.estimator.Estimate(p.solution())
		p.latest.Inflate(p.shortfall)
	}
	return p.latest, nil
}

// latestError returns the largest error of the solution as it is, or NaN if that has not been estimated.
func (p *piece) latestError() float64 {
	if p.latest == nil {
		return math.NaN()
	}
	return p.latest.Largest()
}

func (p *piece) tensors() pde.Tensors { return p.Trainer.Model.Tensors(p.Trainer.Weights) }

// Persist implements state.Persister.
func (p *piece) Persist(s state.Store) {
	s.Lines("stops", &p.stops)
	s.Bool("finished", &p.finished)
	p.plan.Persist(s)
	p.Trainer.Persist(s)
	correction := p.Trainer.Model.Correction.Tensors()
	correction.Persist(s.In("correction"))
	if s.Restoring() {
		s.Fail(p.Trainer.Model.SetCorrection(correction))
	}
	s.Int("work", &p.work)
	s.Float("shortfall", &p.shortfall)
}
