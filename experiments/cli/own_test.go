package cli

import (
	"math"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

// mine is a user's program, with a method of each kind.
func mine() {
	sampler.Register(func() sampler.Options { return &signed{} })
	network.Register(func() network.Method { return &skipping{} })
	weighting.Register(func() weighting.Options { return &doubling{} })
	Main()
}

type signed struct {
	sampler.Budget `yaml:",inline"`
	Power          float64 `yaml:"power" min:"0" doc:"Of the positive residuals."`
}

func (*signed) Name() string { return "signed" }
func (*signed) Doc() string  { return "Follows the positive residuals." }

func (o *signed) New(e sampler.Env) (sampler.Sampler, error) {
	positive := func(x [][]float64, values []float64) error {
		residuals, err := e.Residuals(x)
		for i := range values {
			values[i] = 1 + math.Pow(max(residuals[0][i], 0), o.Power)
		}
		return err
	}
	return sampler.DefaultRedrawing.Redraw(e, positive, positive)
}

type skipping struct{}

func (*skipping) Name() string { return "skipping" }
func (*skipping) Doc() string  { return "Adds each layer to the one before." }

func (*skipping) Hidden(layers *network.Layers, inputs *graph.Node) *graph.Node {
	x := layers.Dense(inputs)
	for range layers.Depth - 1 {
		x = x.Add(layers.Dense(x))
	}
	return x
}

type doubling struct{ weighting.Stateless }

func (*doubling) Name() string { return "doubling" }
func (*doubling) Doc() string  { return "Doubles the first term." }

func (o *doubling) New(weighting.Env) (weighting.Weighting, error) { return o, nil }

func (*doubling) Weigh(_ int, places []weighting.Place) { places[0].TermWeights[0] = 2 }
