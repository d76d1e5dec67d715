package experiments

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/solve"
	"github.com/aas-pinn/aas/graph/state"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pitfall(name string) string { return "testdata/pitfalls/" + name + ".yaml" }

func newSolver(t testing.TB, c *config.Config, threads int, saved state.Snapshot) *solve.Solver {
	s := must(open(c, Options{Threads: threads}))
	t.Cleanup(s.close)
	return must(s.solver(saved))
}

// finish steps a run to its end. At each break it is saved and restored. It has two threads only until the first, since on a busy machine they wait for each other.
func finish(t *testing.T, c *config.Config, breaks ...int) *solve.Solver {
	t.Helper()
	s := newSolver(t, c, min(2, 1+len(breaks)), nil)
	for !s.Done() {
		if slices.Contains(breaks, s.Progress().Steps) {
			s = newSolver(t, c, 1, state.Save(s))
		}
		if err := s.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// within is false of a NaN.
func within(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

// brief is about a tenth of the default training.
var brief = []string{"optimizers.0.steps=1000", "optimizers.1.steps=15", "optimizers.1.points=1024"}

// runIn trains on one thread, so that tests can run side by side.
func runIn(t *testing.T, dir, name string, sets ...string) Result {
	t.Helper()
	result, err := Run(t.Context(), must(config.Load(name, sets...)), dir, Options{Threads: 1, NoFigures: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t *testing.T, name string, sets ...string) (result Result, dir string) {
	t.Helper()
	dir = t.TempDir()
	return runIn(t, dir, name, sets...), dir
}

// predict returns a formula's values at points, given as columns.
func predict(dir, formula string, x ...[]float64) []float64 {
	s := must(Load(dir, Options{Threads: 1}))
	defer s.Close()
	values := must(s.Predict(x, formula)).Columns
	return values[len(values)-1]
}

func skipShort(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for seconds")
	}
}

var long = flag.Bool("long", false, "also run the tests that each train for five seconds or more")

func onlyLong(t *testing.T) {
	if !*long {
		t.Skip("trains for long; add -long")
	}
}
