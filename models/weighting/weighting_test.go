package weighting

import (
	"math"
	"testing"

	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// place has one term, whose gradient and rows of the Jacobian have some size.
func place(kind pde.Kind, size float64, times []float64, residuals ...float64) Place {
	weights := make([]float64, len(residuals))
	for i := range weights {
		weights[i] = 1 / float64(len(weights))
	}
	return Place{
		Kind: kind, Points: [][]float64{times}, PointWeights: weights, TermWeights: []float64{1},
		Residuals: func() [][]float64 { return [][]float64{residuals} },
		Gradient:  func(int) []float64 { return []float64{0.6 * size, 0.8 * size} },
		Jacobian:  func(int, int) [][]float64 { return [][]float64{{size, 0}, {0, size}} },
	}
}

func start(t *testing.T, o Options) Weighting {
	d, err := domain.New(domain.Spec{Names: []string{"t"}, Min: []float64{0}, Max: []float64{1}, Time: true})
	if err != nil {
		t.Fatal(err)
	}
	w, err := o.New(Env{Domain: d})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestBalancedTermsWeighTheSumOfSizesOverTheirOwn(t *testing.T) {
	halfway := Balancing{Every: 10, Momentum: 0.5}
	for o, aims := range map[Options][2]float64{&GradNorm{halfway}: {4, 4.0 / 3}, &NTK{halfway, 2}: {10, 10.0 / 9}} {
		w, places := start(t, o), []Place{place(pde.Interior, 1, nil, 1), place(pde.Boundary, 3, nil, 1)}
		for clock := range 19 {
			w.Weigh(clock, places)
		}
		graphtest.Close(t, o.Name(), []float64{places[0].TermWeights[0], places[1].TermWeights[0]}, []float64{(1 + aims[0]) / 2, (1 + aims[1]) / 2}, 1e-14)
	}
}

func TestCausalWeightsFallWithTheEarlierLoss(t *testing.T) {
	interior := place(pde.Interior, 1, []float64{0.9, 0.1, 0.5}, 5, 1, 2)
	start(t, &Causal{Epsilon: 0.1, Chunks: 3}).Weigh(0, []Place{interior, place(pde.Initial, 1, []float64{0}, 3)})
	graphtest.Close(t, "weights", interior.PointWeights, []float64{math.Exp(-1.4) / 3, math.Exp(-0.9) / 3, math.Exp(-1) / 3}, 1e-14)
}

func TestAttentionFollowsItsRecurrenceAcrossAResume(t *testing.T) {
	o := &RBA{Decay: 0.9, Rate: 0.1}
	first, resumed := start(t, o), start(t, o)
	first.Weigh(0, []Place{place(pde.Interior, 1, []float64{0.2, 0.7}, 4, -2)})
	if err := state.Restore(resumed, state.Save(first)); err != nil {
		t.Fatal(err)
	}
	p := place(pde.Interior, 1, []float64{0.2, 0.7}, 0, 3)
	resumed.Weigh(1, []Place{p})
	graphtest.Close(t, "weights", p.PointWeights, []float64{0.09 * 0.09 / 2, 0.145 * 0.145 / 2}, 1e-14)
}
