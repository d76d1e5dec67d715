package solve

import (
	"fmt"

	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/input"
)

// recipe runs a list of optimizers as it is written.
type recipe struct {
	*piece
	stage   int
	earlier int       // steps that this stage took before the run came back to it
	planned []float64 // the steps of each stage, as the options last had them
}

func (r *recipe) horizon() (h train.Horizon) {
	for _, stage := range r.task.Optimizers {
		needs := stage.Needs(optim.Size{})
		h.Ticks += (stage.Common().Steps + needs.StepsPerDraw - 1) / needs.StepsPerDraw * needs.TicksPerDraw
		h.Points = max(h.Points, stage.Common().Points)
	}
	h.Correctable = r.task.Correction == "auto" && r.task.Problem.Spans(r.task.guess)
	return h
}

func (r *recipe) start() error {
	for _, stage := range r.task.Optimizers {
		if err := optim.Fits(stage, r.Trainer.Size(stage)); err != nil {
			return input.Errorf(r.task.Problem.Spec.At, "%v", err)
		}
	}
	r.notePlan()
	return r.enter(0, 0)
}

func (r *recipe) notePlan() {
	r.planned = nil
	for _, stage := range r.task.Optimizers {
		r.planned = append(r.planned, float64(stage.Common().Steps))
	}
}

func (r *recipe) enter(stage, earlier int) error {
	r.stage, r.earlier = stage, earlier
	options := r.task.Optimizers[stage]
	return r.Trainer.Begin(optim.WithSteps(options, options.Common().Steps-earlier))
}

func (r *recipe) step() (next func() error, err error) {
	t := r.Trainer
	stop, err := t.Step()
	if err != nil {
		return nil, err
	}
	if stop == "" && t.InStage >= t.Stage.Common().Steps {
		stop = "it took all its steps"
	}
	if stop == "" {
		return nil, nil
	}
	r.endStage(stop)
	if r.stage+1 == len(r.task.Optimizers) {
		return nil, r.finish()
	}
	return func() error { return r.enter(r.stage+1, 0) }, nil
}

// reopen goes back to the first stage that has gained steps, for those steps, and on through the later stages.
func (r *recipe) reopen() error {
	defer r.notePlan()
	for i, planned := range r.planned[:r.stage+1] {
		if r.task.Optimizers[i].Common().Steps <= int(planned) {
			continue
		}
		r.finished = false
		if i < r.stage {
			return r.enter(i, int(planned))
		}
		return nil
	}
	if r.finished && r.stage+1 < len(r.task.Optimizers) {
		r.finished = false
		return r.enter(r.stage+1, 0)
	}
	return nil
}

// rowDue spaces the metrics so that there are at most about 100 rows, and they take little of the time.
func (r *recipe) rowDue(int) bool {
	const rows, leastTicks = 100, 250
	t := r.Trainer
	needs := t.Needs
	interval := max(t.Stage.Common().Steps*len(r.task.Optimizers)/rows, leastTicks*needs.StepsPerDraw/needs.TicksPerDraw, 1)
	return t.InStage%interval == 0
}

func (r *recipe) method() string { return r.Trainer.Stage.Name() }

func (r *recipe) progress(p *Progress) {
	p.OfStage = r.Trainer.Stage.Common().Steps
	p.Share = (float64(r.stage) + float64(p.InStage)/float64(p.OfStage)) / float64(len(r.task.Optimizers))
}

func (r *recipe) Persist(s state.Store) {
	s.Int("stage", &r.stage)
	s.Int("earlier_steps", &r.earlier)
	s.Growing("planned_steps", &r.planned)
	if !s.Restoring() {
		return
	}
	if r.stage < 0 || r.stage >= min(len(r.task.Optimizers), len(r.planned)) {
		s.Fail(fmt.Errorf("the saved stage %d does not exist", r.stage))
		return
	}
	s.Fail(r.enter(r.stage, r.earlier))
}
