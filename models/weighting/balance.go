package weighting

import (
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

// Balancing holds the settings of the methods that make some size equal for all terms.
type Balancing struct {
	Every    int     `yaml:"every" min:"1" doc:"Steps between changes of the weights."`
	Momentum float64 `yaml:"momentum" min:"0" below:"1" doc:"The share of the old weight in the new one."`
}

var defaultBalancing = Balancing{Every: 100, Momentum: 0.9}

// balance moves each term's weight toward the sum of all sizes over its own.
type balance struct {
	Balancing
	size  func(p Place, term int) float64
	round int
}

func (b *balance) Weigh(clock int, places []Place) {
	if clock/b.Every <= b.round {
		return
	}
	b.round = clock / b.Every
	sizes := make([][]float64, len(places))
	total := 0.0
	for k, p := range places {
		for term := range p.TermWeights {
			size := b.size(p, term)
			sizes[k] = append(sizes[k], size)
			total += size
		}
	}
	// A term that a transform meets exactly has a size of zero, or of rounding errors.
	const mostWeight = 1e8
	for k, p := range places {
		for term, size := range sizes[k] {
			if aim := total / size; numeric.Finite(aim) {
				p.TermWeights[term] = b.Momentum*p.TermWeights[term] + (1-b.Momentum)*min(aim, mostWeight)
			}
		}
	}
}

func (b *balance) Persist(s state.Store) { s.Int("round", &b.round) }
