package experiments

import (
	"fmt"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
)

func BenchmarkStep(b *testing.B) {
	for _, c := range []struct{ config, sampler, optimizer string }{
		{"bench", "uniform", "adam"}, {"bench", "aas", "soap"}, {"peak", "aas", "soap"},
		{"peak", "aas", "gauss-newton"}, {"peak", "aas", "broyden"}, {"peak", "aas", "lbfgs"},
	} {
		b.Run(fmt.Sprint(c.config, "-", c.sampler, "-", c.optimizer), func(b *testing.B) {
			t := newSolver(b, must(config.Load(c.config, "sampler.method="+c.sampler, "optimizers=[{method: "+c.optimizer+", steps: 1e6}]")), 0, nil)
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
		if err := newSolver(b, must(config.Load("nonlinear-10d")), 0, nil).Step(); err != nil {
			b.Fatal(err)
		}
	}
}
