package experiments_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Read a problem, train, and predict.
func Example() {
	c := must(config.Parse("string.yaml", []byte(`
problem:
  coordinates: {x: [0, 1]}
  equations: [-u_xx = pi^2*sin(pi*x)]
  conditions: {boundary: u = 0}
`), "optimizers.0.steps=300", "optimizers.1.steps=5"))

	dir := must(os.MkdirTemp("", "aas"))
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	result := must(experiments.Run(context.Background(), c, dir, experiments.Options{}))

	solution := must(experiments.Load(dir, experiments.Options{}))
	defer solution.Close()
	values := must(solution.Predict([][]float64{{0, 0.5}}, "u_x"))
	fmt.Printf("%s: u(0.5) = %.3f, u_x(0) = %.2f\n", result.Status, values.Column("u")[1], values.Column("u_x")[0])
	// Output: done: u(0.5) = 1.000, u_x(0) = 3.14
}

// Build a problem in Go.
func ExampleCheck() {
	spec := pde.Spec{Equations: input.Texts("u_t = -u")}
	spec.Time.Set("t", pde.Coordinate{Range: [2]input.Text(input.Texts("0", "2"))})
	spec.Conditions.Set("initial", input.Texts("u = 1"))
	spec.Exact.Set("u", input.Text{Value: "exp(-t)"})
	c := config.Default(spec)
	c.Network.Width = 8

	checked := must(experiments.Check(c, experiments.Options{}))
	fmt.Println(checked.Verified, "of", checked.Terms, "hold for the exact solution")
	// Output: 2 of 2 hold for the exact solution
}

// Duel holds the settings of a sampler that keeps the worse of each two uniform points.
type Duel struct {
	sampler.Budget `yaml:",inline"`
}

func (*Duel) Name() string { return "duel" }
func (*Duel) Doc() string  { return "Keeps the worse of each two uniform points." }

func (*Duel) New(env sampler.Env) (sampler.Sampler, error) {
	return duel{env, domain.NewSequence(domain.Uniform, env.Domain.Dim(), env.Seed)}, nil
}

type duel struct {
	sampler.Env
	source *domain.Sequence
}

func (d duel) Persist(s state.Store) { d.source.Persist(s) }

func (d duel) Draw(_ int, x [][]float64, weights []float64) error {
	pairs, squares := make([][]float64, len(x)), make([]float64, 2*len(weights))
	for c := range pairs {
		pairs[c] = make([]float64, len(squares))
	}
	d.Domain.Sample(d.source, pairs)
	err := d.Squares(pairs, squares)
	for i := range weights {
		winner := 2 * i
		if squares[winner+1] > squares[winner] {
			winner++
		}
		for c := range x {
			x[c][i] = pairs[c][winner]
		}
	}
	return err
}

// Plug in a sampler.
func Example_sampler() {
	sampler.Register(func() sampler.Options { return &Duel{} })
	c := must(config.Load("heat", "sampler={method: duel, points: 256}", "optimizers=[{method: soap, steps: 1000}]"))

	dir := must(os.MkdirTemp("", "aas"))
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	result := must(experiments.Run(context.Background(), c, dir, experiments.Options{NoFigures: true}))
	fmt.Println(result.Sampler, result.Errors.RelL2 < 0.01)
	// Output: duel true
}
