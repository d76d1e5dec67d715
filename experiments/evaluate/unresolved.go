package evaluate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// unresolved returns the mean square error of each unknown that the rows' leftovers stand for.
// A condition's error reaches about one cell into the domain, and so not to a peak.
func (s *splineSystem) unresolved(left []float64, l *linearized) []float64 {
	squares := make([]float64, len(s.Unknowns))
	scales := s.outputScales()
	var measured [][]float64
	for j := range squares {
		measured = append(measured, s.measuredOn(l.quadrature, j).weights)
	}
	for _, set := range s.sets {
		counts := set.block != nil && (set.block.Kind == pde.Interior || set.block.IsCondition() && l.even)
		if !counts {
			continue
		}
		wave := newFineWave(len(s.mesh), len(s.Unknowns))
		for i, weight := range set.weights {
			depth := s.fitWave(wave, set.x, i)
			for j, e := range wave.amplitudes(set, left[set.first:], i) {
				if set.block.Kind == pde.Interior {
					weight, depth = measured[j][i], 1
				}
				if numeric.Finite(e) {
					squares[j] += weight * depth * e * e * scales[j] * scales[j]
				}
			}
		}
	}
	for j := range squares {
		squares[j] += s.unresolvedGrowth(j, left, l.weights)
	}
	return squares
}

// fineWave is the longest wave that a cell cannot hold.
type fineWave struct {
	wavenumbers                 []float64 // by coordinate
	response, forced, stiffness []float64 // by unknown
}

func newFineWave(dim, unknowns int) fineWave {
	return fineWave{make([]float64, dim), make([]float64, unknowns), make([]float64, unknowns), make([]float64, unknowns)}
}

// fitWave sets the wavenumbers for the cell of the i'th point, and returns the cell's least width as a share of the box.
func (s *splineSystem) fitWave(w fineWave, x [][]float64, i int) (depth float64) {
	depth = 1
	for c := range w.wavenumbers {
		width := s.mesh.widthAt(c, x[c][i])
		w.wavenumbers[c] = s.Gain[c] * math.Pi / width
		depth = min(depth, width/s.Domain.Width(c))
	}
	return depth
}

// amplitudes returns, for each unknown alone, the amplitude whose responses ρ best match the leftovers r at a point: Σρ|r|/Σρ².
func (w fineWave) amplitudes(set rowSet, left []float64, i int) []float64 {
	clear(w.forced)
	clear(w.stiffness)
	for t, term := range set.terms {
		clear(w.response)
		for k, d := range term.Derivatives {
			size := set.factor(t, i) * math.Abs(term.Coefficients[k][i])
			for c, order := range d.Orders {
				for range order {
					size *= w.wavenumbers[c]
				}
			}
			w.response[d.Unknown] += size
		}
		for j, response := range w.response {
			w.forced[j] += response * math.Abs(left[t*len(set.weights)+i])
			w.stiffness[j] += response * response
		}
	}
	floats.Div(w.forced, w.stiffness)
	return w.forced
}
