package experiments

import (
	"context"
	"time"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/train"
)

// Timing is the speed of a training loop.
type Timing struct {
	MsPerStep float64 `json:"ms_per_step"` // the mean, with sampler, optimizer and metrics
	Steps     int     `json:"steps"`
	StartMs   float64 `json:"start_ms"` // from the config to the end of the first step
	Weights   int     `json:"weights"`
	Threads   int     `json:"threads"`
	Kernels   string  `json:"kernels"`
}

// Bench trains for about that long, or to the end if that is sooner, and stores nothing.
func Bench(ctx context.Context, c *config.Config, duration time.Duration, o Options) (Timing, error) {
	start := time.Now()
	s, err := open(c, o)
	if err != nil {
		return Timing{}, err
	}
	defer s.close()
	t, err := train.New(s.problem, s.config.Options, s.reference, s.Env, nil)
	if err == nil {
		err = t.Step()
	}
	if err != nil {
		return Timing{}, err
	}
	timing := Timing{StartMs: milliseconds(start), Weights: t.Model.Graph.Size, Threads: s.Machine.Threads(), Kernels: s.Machine.Kernels()}
	timing.MsPerStep = timing.StartMs // if there is no other step
	for start = time.Now(); !t.Done() && err == nil && (timing.Steps == 0 || time.Since(start) < duration); {
		if err = ctx.Err(); err == nil {
			err = t.Step()
		}
		timing.Steps++
		timing.MsPerStep = milliseconds(start) / float64(timing.Steps)
	}
	return timing, err
}

func milliseconds(since time.Time) float64 { return float64(time.Since(since).Microseconds()) / 1e3 }

// Estimate times the start of each of a config's stages, and returns how long the whole training should take.
func Estimate(ctx context.Context, c *config.Config, o Options) (total time.Duration, err error) {
	for i, stage := range c.Optimizers {
		alone := *c
		alone.Optimizers = c.Optimizers[i : i+1]
		timing, err := Bench(ctx, &alone, 50*time.Millisecond, o)
		if err != nil {
			return 0, err
		}
		total += time.Duration((timing.StartMs + timing.MsPerStep*float64(stage.Common().Steps)) * float64(time.Millisecond))
	}
	return total, nil
}
