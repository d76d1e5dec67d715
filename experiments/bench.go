package experiments

import (
	"context"
	"time"

	"github.com/aas-pinn/aas/experiments/config"
)

// Timing is the speed of a training loop.
type Timing struct {
	MsPerStep float64 `json:"ms_per_step"` // the mean, with sampler, optimizer and metrics
	Steps     int     `json:"steps"`
	StartMs   float64 `json:"start_ms"` // from the config to the end of the first step
	Weights   int     `json:"weights"`
	Threads   int     `json:"threads"`
	Kernels   string  `json:"kernels"`

	share float64 // of the run that the steps made up
}

// Bench trains for about that long, or to the end if that is sooner, and stores nothing.
func Bench(ctx context.Context, c *config.Config, duration time.Duration, o Options) (Timing, error) {
	start := time.Now()
	s, err := open(c, o)
	if err != nil {
		return Timing{}, err
	}
	defer s.close()
	solver, err := s.checkedSolver()
	if err == nil {
		err = solver.Step()
	}
	if err != nil {
		return Timing{}, err
	}
	timing := Timing{
		StartMs: milliseconds(start),
		Weights: solver.Trainer.Model.Graph.Size,
		Threads: s.machine.Threads(),
		Kernels: s.machine.Kernels(),
	}
	timing.MsPerStep = timing.StartMs // if there is no other step
	before := solver.Progress().Share
	for start = time.Now(); !solver.Done() && err == nil && (timing.Steps == 0 || time.Since(start) < duration); {
		if err = ctx.Err(); err == nil {
			err = solver.Step()
		}
		timing.Steps++
		timing.MsPerStep = milliseconds(start) / float64(timing.Steps)
	}
	timing.share = solver.Progress().Share - before
	return timing, err
}

func milliseconds(since time.Time) float64 { return float64(time.Since(since).Microseconds()) / 1e3 }

// Estimate times the start of each of a recipe's stages, and returns how long the whole
// training should take. For an automatic run it is the time of all its effort.
func Estimate(ctx context.Context, c *config.Config, o Options) (total time.Duration, err error) {
	const trial = 50 * time.Millisecond
	if c.Automatic() {
		timing, err := Bench(ctx, c, trial, o)
		return time.Duration(timing.MsPerStep * float64(timing.Steps) / max(timing.share, 1e-12) * float64(time.Millisecond)), err
	}
	for i, stage := range c.Optimizers {
		alone := *c
		alone.Optimizers = c.Optimizers[i : i+1]
		timing, err := Bench(ctx, &alone, trial, o)
		if err != nil {
			return 0, err
		}
		total += time.Duration((timing.StartMs + timing.MsPerStep*float64(stage.Common().Steps)) * float64(time.Millisecond))
	}
	return total, nil
}
