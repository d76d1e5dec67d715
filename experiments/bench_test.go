package experiments

import (
	"fmt"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/train"
)

func trainer(t testing.TB, name string, sets ...string) *train.Trainer {
	t.Helper()
	c, err := config.Load(name, sets...)
	if err != nil {
		t.Fatal(err)
	}
	s, err := open(c, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	trainer, err := train.New(s.problem, c.Options, s.reference, s.Env, nil)
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

func BenchmarkStep(b *testing.B) {
	for _, c := range []struct{ config, sampler, optimizer string }{
		{"bench", "uniform", "adam"}, {"bench", "aas", "soap"}, {"peak", "aas", "soap"},
		{"peak", "aas", "gauss-newton"}, {"peak", "aas", "broyden"}, {"peak", "aas", "lbfgs"},
	} {
		b.Run(fmt.Sprint(c.config, "-", c.sampler, "-", c.optimizer), func(b *testing.B) {
			t := trainer(b, c.config, "sampler.method="+c.sampler, "optimizers=[{method: "+c.optimizer+", steps: 1e6}]")
			b.ReportAllocs()
			for b.Loop() {
				if err := t.Step(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		if err := trainer(b, "nonlinear-10d").Step(); err != nil {
			b.Fatal(err)
		}
	}
}
