package weighting

import (
	"errors"
	"math"

	"github.com/aas-pinn/aas/models/pde"
)

func init() { Register(func() Options { return &Causal{Epsilon: 1, Chunks: 32} }) }

// Causal holds the settings of causal weights (Wang, Sankaran and Perdikaris, 2022).
type Causal struct {
	Epsilon float64 `yaml:"epsilon" min:"0" doc:"How strictly later times wait for earlier ones."`
	Chunks  int     `yaml:"chunks" min:"2" max:"10000" doc:"Equal parts of the time span."`
}

// Name implements Options.
func (*Causal) Name() string { return "causal" }

// Doc implements Options.
func (*Causal) Doc() string {
	return "Weighs the equations at each time by exp(-epsilon·the loss at earlier times)."
}

// New implements Options.
func (o *Causal) New(e Env) (Weighting, error) {
	if !e.Domain.HasTime() {
		return nil, errors.New("causal weights need a problem with time")
	}
	return causal{Causal: *o, Env: e}, nil
}

type causal struct {
	Stateless
	Causal
	Env
}

// Weigh gives the points of chunk k the weight exp(-ε·(L₀ + L₁ + … + Lₖ₋₁)), where
// L₀ is the loss of the initial values, and the others are each chunk's mean r².
func (c causal) Weigh(_ int, places []Place) {
	var interior Place
	earlier := 0.0
	for _, p := range places {
		switch p.Kind {
		case pde.Interior:
			interior = p
		case pde.Initial:
			for i, square := range p.Squares() {
				earlier += p.PointWeights[i] * square
			}
		}
	}
	losses := make([]float64, c.Chunks)
	masses := make([]float64, c.Chunks)
	for i, square := range interior.Squares() {
		k := c.chunk(interior, i)
		losses[k] += interior.PointWeights[i] * square
		masses[k] += interior.PointWeights[i]
	}
	weights := make([]float64, c.Chunks)
	for k := range weights {
		weights[k] = math.Exp(-c.Epsilon * earlier)
		if masses[k] > 0 {
			earlier += losses[k] / masses[k]
		}
	}
	for i := range interior.PointWeights {
		interior.PointWeights[i] *= weights[c.chunk(interior, i)]
	}
}

// chunk returns that of the i'th point, counted from the time at which the values are given.
func (c causal) chunk(p Place, i int) int {
	time := c.Domain.Space()
	share := (p.Points[time][i] - c.Domain.Min[time]) / c.Domain.Width(time)
	if c.Backward {
		share = 1 - share
	}
	return min(max(int(share*float64(c.Chunks)), 0), c.Chunks-1)
}
