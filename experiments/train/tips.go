package train

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
)

// reachTips moves a few interior points along rays toward where the sources are strongest, if those tower over the rest.
// In tens of dimensions the tip of a peak holds none of its mass, so no sampler goes there, and the network could only
// guess its height. Each moved point weighs less by as much as its squared source has grown.
func (t *Trainer) reachTips() {
	const manyDimensions, oneIn, towering = 20, 16, 1e6
	d := t.Model.Domain
	interior := t.loss.interior
	peaks := t.Scaling.Peaks
	n := len(interior.weights) / oneIn
	if !t.horizon.Aided || d.Space() <= manyDimensions || !d.IsBox() || len(peaks) == 0 || n < 2 {
		return
	}
	// The first points, then where they would move to. The last reaches its tip.
	x := graph.Columns(d.Dim(), 2*n)
	squares := make([]float64, 2*n)
	for c, column := range interior.points {
		for i, from := range column[:n] {
			x[c][i] = from
			x[c][n+i] = from + float64(i+1)/float64(n)*(peaks[i%len(peaks)][c]-from)
		}
	}
	if t.sources(x, squares) != nil {
		return
	}
	typical := slices.Sorted(slices.Values(squares[:n]))[n/2]
	if !(squares[2*n-1] > towering*typical) {
		return
	}
	for i := range n {
		for c, column := range interior.points {
			column[i] = x[c][n+i]
		}
		interior.weights[i] *= math.Min(1, typical/squares[n+i])
	}
}
