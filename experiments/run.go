package experiments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/report"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/state"
)

const checkpointEvery, progressEvery = 3 * time.Second, 100 * time.Millisecond

// Run trains a config and stores the results and figures in dir. If dir holds a
// checkpoint of the same config it goes on from there, and if the run is
// finished it only returns the result.
//
// When ctx ends, Run saves a checkpoint and returns the error of ctx. A training
// that fails returns its cause, and leaves the last good weights.
func Run(ctx context.Context, c *config.Config, dir string, o Options) (result rundir.Result, err error) {
	s, err := open(c, o)
	if err != nil {
		return result, err
	}
	defer s.close()
	stored, err := rundir.Check(dir, s.config)
	if err != nil {
		return result, err
	}
	if run, err := rundir.Read(dir); err == nil && stored && run.Result.Status.Finished() {
		o.notify(dir + " is already finished")
		if _, err := os.Stat(filepath.Join(dir, "figures")); err == nil || o.NoFigures {
			return run.Result, nil
		}
		return run.Result, report.Figures(run, "png")
	}
	// Built before the directory is, so that a wrong config leaves nothing behind.
	t, err := train.New(s.problem, s.config.Options, s.reference, s.Env, nil)
	if err != nil {
		return result, err
	}
	if _, err := s.problem.Verify(s.Backend, t.Scaling); err != nil {
		o.notify("warning: " + err.Error())
	}
	d, err := rundir.Open(dir, s.config)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	if t, err = s.resume(t, d, o); err != nil {
		return result, err
	}
	return running{s, t, d, o}.train(ctx)
}

// resume returns the trainer of the directory's checkpoint, or else the fresh one.
func (s *session) resume(fresh *train.Trainer, d *rundir.Dir, o Options) (*train.Trainer, error) {
	saved, warning, err := d.LoadCheckpoint()
	if o.notify(warning); saved == nil || err != nil {
		return fresh, err
	}
	t, err := train.New(s.problem, s.config.Options, s.reference, s.Env, saved)
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", d.Path, err)
	}
	o.notify(fmt.Sprintf("resuming %s at step %d", d.Path, t.Progress().Steps))
	return t, nil
}

// running is a training and the directory that it writes to.
type running struct {
	*session
	trainer *train.Trainer
	dir     *rundir.Dir
	options Options
}

func (r running) train(ctx context.Context) (rundir.Result, error) {
	t, o, saved, shown := r.trainer, r.options, time.Now(), time.Time{}
	for !t.Done() && ctx.Err() == nil {
		if failure := t.Step(); failure != nil {
			result, err := r.save(rundir.Failed, failure)
			return result, errors.Join(failure, err)
		}
		now := time.Now()
		if o.Progress != nil && (now.Sub(shown) > progressEvery || t.Done()) {
			o.Progress(t.Progress())
			shown = now
		}
		if now.Sub(saved) > checkpointEvery {
			if err := errors.Join(r.dir.SaveCheckpoint(state.Save(t)), r.dir.SaveMetrics(t.Metrics())); err != nil {
				return rundir.Result{}, err
			}
			saved = now
		}
	}
	if err := r.dir.SaveCheckpoint(state.Save(t)); err != nil {
		return rundir.Result{}, err
	}
	if t.Done() {
		return r.save(rundir.Done, nil)
	}
	result, err := r.save(rundir.Interrupted, nil)
	return result, errors.Join(ctx.Err(), err)
}

// save writes everything but the checkpoint. The result comes last, since it marks the run as finished.
func (r running) save(status rundir.Status, failure error) (result rundir.Result, err error) {
	t, progress := r.trainer, r.trainer.Progress()
	result = rundir.Result{
		Format: rundir.Format, Name: r.dir.Name, Status: status, Sampler: r.config.Sampler.Name(), Seed: r.config.Seed,
		Steps: progress.Steps, Seconds: progress.Seconds, Evaluations: progress.Evaluations, Stops: progress.Stops,
		Measures: t.Measure(), Parameters: map[string]float64{}, Version: Version(), Kernels: r.Machine.Kernels(),
	}
	if len(result.Measures) > 0 {
		result.Errors = &result.Measures[0].Errors
	}
	for i, value := range t.Model.Fitted(t.Weights) {
		result.Parameters[r.problem.Parameters[i]] = value
	}
	if failure != nil {
		result.Reasons = []string{failure.Error()}
	}
	if err := errors.Join(r.dir.SaveWeights(tensors(t)), r.dir.SaveMetrics(t.Metrics()), r.dir.SavePoints(t.Snapshots())); err != nil {
		return result, err
	}
	if status == rundir.Done {
		if result.Residuals, result.Reasons, err = t.Assess(); err != nil {
			return result, err
		}
		if len(result.Reasons) > 0 {
			result.Status = rundir.Unreliable
		}
		if err := r.saveFields(); err != nil {
			return result, err
		}
		if !r.options.NoFigures {
			err = report.Figures(&rundir.Run{Path: r.dir.Path, Result: result}, "png")
		}
	}
	return result, errors.Join(err, r.dir.SaveResult(result))
}
