package experiments

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/internal/numeric"
)

func TestEveryNetworkWeightingAndFlowTrainsAndResumes(t *testing.T) {
	t.Parallel()
	for _, set := range []string{
		"network.method=modified", "network.method=pirate", "weights.equations=1 + t",
		"weighting={method: grad-norm, every: 20}", "weighting={method: ntk, every: 20}", "weighting.method=causal", "weighting.method=rba",
		"sampler={method: aas, flow: {method: krnet, layers: 2, width: 4}}",
	} {
		c := must(config.Load("heat", "network={width: 8, depth: 3}", "sampler={method: rad, points: 128}",
			"optimizers=[{method: soap, steps: 300, rate: 0.02}, {method: broyden, steps: 200, points: 256}]", set))
		unbroken, resumed := finish(t, c), finish(t, c, 150, 420)
		if err := must(unbroken.Measure())[0].RelL2; !(err < 0.05) || !slices.Equal(unbroken.Trainer.Weights, resumed.Trainer.Weights) {
			t.Errorf("with %s the error is %g, or a resumed run differs", set, err)
		}
	}
}

func TestARunningRunCanBeReadAndPredicted(t *testing.T) {
	t.Parallel()
	dir, seen := t.TempDir(), false
	ctx, stop := context.WithCancel(t.Context())
	watch := func(p Progress) {
		if p.Steps > 1 && !seen {
			s := must(Load(dir, Options{Threads: 1}))
			defer s.Close()
			seen = s.Result.Status == Running && numeric.AllFinite(must(s.PredictGrid(3)).Column("u"))
			stop()
		}
	}
	_, err := Run(ctx, must(config.Load("heat", "optimizers=[{method: adam}]")), dir, Options{Threads: 1, Progress: watch})
	if !seen || !errors.Is(err, context.Canceled) {
		t.Errorf("seen running: %v; %v", seen, err)
	}
}
