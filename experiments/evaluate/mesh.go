package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
)

// mesh is the edges of the cells along each coordinate.
type mesh [][]float64

// cellBudget returns how many cells resolve the residual of the network, as far as time and rounding allow.
func (e *estimator) cellBudget() float64 {
	const perWeight, least, onLine = 2, 1024, 2048
	dim, unknowns, order := e.Domain.Dim(), float64(len(e.Unknowns)), 1
	for _, d := range slices.Concat(e.linearizers[e.Interior()].Derivatives...) {
		order = max(order, d.Order(dim))
	}
	free := floats.Count(func(gain float64) bool { return gain == 1 }, e.Gain)
	wanted := max(least, perWeight*float64(e.Graph.Size)/unknowns/math.Sqrt(e.Domain.Fill()))
	switch {
	case dim == 1:
		wanted = onLine
	case free < dim: // a thin coordinate has one cell
		wanted = 4 * math.Pow(wanted, float64(free)/float64(dim))
	}
	affordable := []float64{1: 16384, 2: 16384, 3: 6000}[dim] / math.Pow(unknowns, 1.4)
	// The matrix has a condition of about (cells along an axis)^order.
	condition := 2e6
	if e.NeedsData() { // the prior alone holds some directions
		condition = 1e4
	}
	return min(wanted, affordable, math.Pow(condition, float64(free)/float64(order)))
}

// fitMesh returns about that many cells, finest where the residual bends most.
func (e *estimator) fitMesh(cells float64) mesh {
	const rounds, leastCells = 4, 8
	d := e.Domain
	var free []int // the coordinates that are not thin
	m := make(mesh, d.Dim())
	for c := range m {
		m[c] = []float64{d.Min[c], d.Max[c]}
		if !e.Thin(c) {
			free = append(free, c)
		}
	}
	even := math.Pow(cells, 1/float64(len(free)))
	for _, c := range free {
		m[c] = floats.Span(make([]float64, max(leastCells, int(even))+1), d.Min[c], d.Max[c])
	}
	for round := range rounds {
		needs, totals := make([][]float64, len(free)), make([]float64, len(free))
		for k, c := range free {
			needs[k] = e.cellsNeeded(m, c, uint64(round))
			totals[k] = floats.Sum(needs[k])
		}
		if !(floats.Min(totals) > 0) || !numeric.AllFinite(totals) {
			break
		}
		typical := stat.GeometricMean(totals, nil)
		for k, c := range free {
			count := even * totals[k] / typical
			m[c] = regrade(m[c], needs[k], max(leastCells, int(min(max(count, even/2), 2*even))))
		}
	}
	return m
}

// cellsNeeded returns into how many cells, up to a common factor, each slab along
// c should be cut so that all hold the same part of the residual's second difference.
func (e *estimator) cellsNeeded(m mesh, c int, seed uint64) []float64 {
	const convergence = 2.5 // the power of the width by which a slab's part shrinks
	edges := m[c]
	x := m.spread(max(2048, 2*len(edges)), seed)
	for k := range x {
		x[k] = append(x[k], e.landmarks[k]...)
	}
	x = graph.Resize(x, len(x), e.Domain.Keep(x))
	n := len(x[0])
	slabs, stencil := make([]int, n), make([][]float64, len(x))
	for k := range x {
		stencil[k] = slices.Repeat(x[k], 3)
	}
	for i, position := range x[c] {
		slabs[i] = cellAt(edges, position)
		reach := (edges[slabs[i]+1] - edges[slabs[i]]) / 3
		stencil[c][n+i] = max(position-reach, edges[0])
		stencil[c][2*n+i] = min(position+reach, edges[len(edges)-1])
	}
	needs, counts := make([]float64, len(edges)-1), make([]float64, len(edges)-1)
	inside := e.inside(stencil)
	for t, r := range e.run(e.residuals[e.Interior()], stencil) {
		for i, slab := range slabs {
			below, above := stencil[c][i]-stencil[c][n+i], stencil[c][2*n+i]-stencil[c][i]
			bend := (r[i] - (above*r[n+i]+below*r[2*n+i])/(above+below)) / e.sizes[e.Interior()][t]
			if numeric.Finite(bend) && inside[n+i] && inside[2*n+i] {
				needs[slab] += bend * bend * m.volumeAt(x, i)
				counts[slab]++
			}
		}
	}
	for slab, count := range counts {
		needs[slab] = math.Pow(needs[slab]/max(1, count)/float64(len(needs)), 0.5/convergence)
	}
	return needs
}

// inside tells of each point whether it is in the domain.
func (e *estimator) inside(x [][]float64) []bool {
	inside, point := make([]bool, len(x[0])), make([]float64, len(x))
	for i := range inside {
		for c := range x {
			point[c] = x[c][i]
		}
		inside[i] = e.Domain.IsBox() || e.Domain.Contains(point)
	}
	return inside
}

// regrade returns that many cells, which share the needs equally once a third of those is spread evenly.
func regrade(edges, needs []float64, cells int) []float64 {
	const even = 1.0 / 3
	length, total := edges[len(edges)-1]-edges[0], floats.Sum(needs)
	reached := make([]float64, len(edges))
	for slab, need := range needs {
		smooth := (needs[max(slab-1, 0)] + 2*need + needs[min(slab+1, len(needs)-1)]) / 4
		reached[slab+1] = reached[slab] + (1-even)*smooth/total + even*(edges[slab+1]-edges[slab])/length
	}
	var place interp.PiecewiseLinear
	if place.Fit(reached, edges) != nil {
		return edges
	}
	graded := floats.Span(make([]float64, cells+1), 0, reached[len(needs)])
	for i, share := range graded {
		graded[i] = place.Predict(share)
	}
	return graded
}

// spread returns n points of the box, as many in one cell as in another.
func (m mesh) spread(n int, seed uint64) [][]float64 {
	x := graph.Columns(len(m), n)
	domain.NewSequence(domain.Sobol, len(m), domain.Seed(seed, "mesh")).Next(x)
	for c, edges := range m {
		for i, u := range x[c] {
			cell, share := math.Modf(u * float64(len(edges)-1))
			x[c][i] = (1-share)*edges[int(cell)] + share*edges[int(cell)+1]
		}
	}
	return x
}

// widthAt returns the width along c of the cell that holds x.
func (m mesh) widthAt(c int, x float64) float64 {
	cell := cellAt(m[c], x)
	return m[c][cell+1] - m[c][cell]
}

// volumeAt returns the volume of the cell that holds the i'th point, over that of a mean cell.
func (m mesh) volumeAt(x [][]float64, i int) float64 {
	volume := 1.0
	for c, edges := range m {
		cells := len(edges) - 1
		volume *= m.widthAt(c, x[c][i]) * float64(cells) / (edges[cells] - edges[0])
	}
	return volume
}

// coarser returns the mesh without every other edge.
func (m mesh) coarser() mesh {
	coarse := make(mesh, len(m))
	for c, edges := range m {
		for i := 0; i < len(edges)-1; i += 2 {
			coarse[c] = append(coarse[c], edges[i])
		}
		coarse[c] = append(coarse[c], edges[len(edges)-1])
	}
	return coarse
}
