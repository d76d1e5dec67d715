// Package problemtest builds problems and trainers for tests, from the YAML of a problem on one line.
package problemtest

import (
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/models/pde"
)

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Env returns one thread that ends with the test.
func Env(t testing.TB) train.Env {
	m := graphtest.Machine(t, 1, "")
	return train.Env{Machine: m, Backend: tiled.Backend(m), Count: func(int) {}}
}

// Trainer begins the first stage of a problem with a small network and Sobol points.
// The observations, which may be nil, have a column for each coordinate and unknown.
func Trainer(t testing.TB, problem string, observations [][]float64, sets ...string) *train.Trainer {
	text := "problem: {" + problem + "}\nnetwork: {width: 8, depth: 2}\nsampler: {method: sobol, points: 256}\noptimizers: [{method: gauss-newton}]"
	c := Must(config.Parse("test.yaml", []byte(text), sets...))
	env := Env(t)
	p := Must(pde.New(c.Problem, pde.Files{Observations: func(*pde.Problem) ([][]float64, error) { return observations, nil }}))
	trainer := Must(train.New(p, Must(p.Scaling(env.Backend)), c.Options.Options, train.Horizon{Ticks: 1000}, env))
	if err := trainer.Begin(c.Optimizers[0]); err != nil {
		t.Fatal(err)
	}
	return trainer
}

// Train takes that many steps.
func Train(t testing.TB, trainer *train.Trainer, steps int) {
	t.Helper()
	for range steps {
		if _, err := trainer.Step(); err != nil {
			t.Fatal(err)
		}
	}
}
