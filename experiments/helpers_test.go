package experiments

import (
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/state"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pitfall(name string) string { return "testdata/pitfalls/" + name + ".yaml" }

func newTrainer(t testing.TB, c *config.Config, threads int, saved state.Snapshot) *train.Trainer {
	s := must(open(c, Options{Threads: threads}))
	t.Cleanup(s.close)
	return must(train.New(s.problem, c.Options, s.reference, s.Env, saved))
}

// brief is about a tenth of the default training.
var brief = []string{"optimizers.0.steps=1000", "optimizers.1.steps=15", "optimizers.1.points=1024"}

// solve trains on one thread, so that tests can run side by side.
func solve(t *testing.T, name string, sets ...string) (result rundir.Result, dir string) {
	t.Helper()
	dir = t.TempDir()
	result, err := Run(t.Context(), must(config.Load(name, sets...)), dir, Options{Threads: 1, NoFigures: true})
	if err != nil {
		t.Fatal(err)
	}
	return result, dir
}

func skipShort(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for seconds")
	}
}
