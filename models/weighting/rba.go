package weighting

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

func init() { Register(func() Options { return &RBA{Decay: 0.999, Rate: 0.01} }) }

// RBA holds the settings of residual-based attention (Anagnostopoulos, Toscano, Stergiopulos and Karniadakis, 2024).
type RBA struct {
	Decay float64 `yaml:"decay" min:"0" below:"1" doc:"The share of its attention that a point keeps in a step."`
	Rate  float64 `yaml:"rate" above:"0" doc:"The attention that the point of the largest residual gains in a step."`
}

// Name implements Options.
func (*RBA) Name() string { return "rba" }

// Doc implements Options.
func (*RBA) Doc() string {
	return "Residual-based attention: weighs each interior point by the history of its residual."
}

// New implements Options.
func (o *RBA) New(Env) (Weighting, error) { return &rba{RBA: *o, clock: -1}, nil }

type rba struct {
	RBA
	clock     int
	attention []float64 // λ at each point
	places    []float64 // the first coordinate of each point, by which it is known again
}

// Weigh multiplies each r² by λ², where λ starts at zero and each step makes
//
//	λ ← γ·λ + η·|r|/max|r|
//
// The method is for points that stay. A new point counts as if its share of the largest residual had always been what it is.
func (a *rba) Weigh(clock int, places []Place) {
	interior := places[slices.IndexFunc(places, func(p Place) bool { return p.Kind == pde.Interior })]
	squares := interior.Squares()
	largest := floats.Max(squares)
	if !(largest > 0) {
		return
	}
	kept := math.Pow(a.Decay, float64(clock-a.clock))
	gainedSince := a.Rate * (1 - kept) / (1 - a.Decay)
	gainedEver := a.Rate * (1 - math.Pow(a.Decay, float64(clock+1))) / (1 - a.Decay)
	attention := make([]float64, len(squares))
	for i, square := range squares {
		share := math.Sqrt(square / largest)
		attention[i] = gainedEver * share
		if i < len(a.places) && a.places[i] == interior.Points[0][i] {
			attention[i] = kept*a.attention[i] + gainedSince*share
		}
		interior.PointWeights[i] *= attention[i] * attention[i]
	}
	a.clock = clock
	a.attention = attention
	a.places = slices.Clone(interior.Points[0])
}

func (a *rba) Persist(s state.Store) {
	s.Int("clock", &a.clock)
	s.Growing("attention", &a.attention)
	s.Growing("places", &a.places)
}
