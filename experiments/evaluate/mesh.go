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
	"github.com/aas-pinn/aas/models/spline"
)

// mesh is the edges of the cells along each coordinate.
type mesh [][]float64

// freeAxes lists the coordinates that are not thin. A thin one has a single cell.
func (e *estimator) freeAxes() (free []int) {
	for c := range e.Domain.Dim() {
		if !e.Thin(c) {
			free = append(free, c)
		}
	}
	return free
}

const leastCells = 8 // along a free axis

// fitMesh returns about that many cells, finest where the residual bends most.
func (e *estimator) fitMesh(cells float64) mesh {
	const rounds, convergence, evenShare = 4, 2.5, 1.0 / 3
	d, free := e.Domain, e.freeAxes()
	m := make(mesh, d.Dim())
	for c := range m {
		m[c] = []float64{d.Min[c], d.Max[c]}
	}
	even := math.Pow(cells, 1/float64(len(free)))
	for _, c := range free {
		m[c] = floats.Span(make([]float64, max(leastCells, int(even))+1), d.Min[c], d.Max[c])
	}
	for round := range rounds {
		needs, totals := e.needs(m, convergence, uint64(round))
		typical := stat.GeometricMean(totals, nil)
		for k, c := range free {
			for slab, need := range needs[k] {
				needs[k][slab] = (1-evenShare)*need/totals[k] + evenShare*(m[c][slab+1]-m[c][slab])/d.Width(c)
			}
			count := even * min(max(totals[k]/typical, 0.5), 2)
			m[c] = regrade(m[c], needs[k], max(leastCells, int(count)))
		}
	}
	return m
}

// refine returns a mesh with that many times the cells. They go where the residual bends most, and no cell grows much.
func (e *estimator) refine(m mesh, growth float64) mesh {
	const convergence, leastShare = 5, 0.8
	needs, totals := e.needs(m, convergence, 0)
	parts := graph.Columns(len(needs), 0)
	// The factor on the needs rises until they ask for enough cells.
	for factor, cells := 0.1/floats.Max(totals), 0.0; cells < growth*float64(m.cells()); factor *= 1.02 {
		cells = 1
		for k, c := range e.freeAxes() {
			parts[k] = parts[k][:0]
			for _, need := range needs[k] {
				parts[k] = append(parts[k], max(leastShare, factor*need))
			}
			limitGrading(m[c], parts[k])
			cells *= floats.Sum(parts[k])
		}
	}
	refined := slices.Clone(m)
	for k, c := range e.freeAxes() {
		refined[c] = regrade(m[c], parts[k], max(leastCells, int(math.Round(floats.Sum(parts[k])))))
	}
	return refined
}

// limitGrading raises the numbers of parts of some slabs, until no cell is much wider than its neighbour.
func limitGrading(edges, parts []float64) {
	const slope = 0.2 // of the width along the axis
	follow := func(slab, neighbour int) {
		width := edges[slab+1] - edges[slab]
		other := edges[neighbour+1] - edges[neighbour]
		parts[slab] = max(parts[slab], width/(other/parts[neighbour]+slope*(width+other)/2))
	}
	for slab := 1; slab < len(parts); slab++ {
		follow(slab, slab-1)
	}
	for slab := len(parts) - 2; slab >= 0; slab-- {
		follow(slab, slab+1)
	}
}

// needs returns cellsNeeded for each free axis, smoothed, and their sums. All are equal if the residual shows none.
func (e *estimator) needs(m mesh, convergence float64, seed uint64) (needs [][]float64, totals []float64) {
	for _, c := range e.freeAxes() {
		raw := e.cellsNeeded(m, c, convergence, seed)
		smooth := make([]float64, len(raw))
		for slab, need := range raw {
			smooth[slab] = (raw[max(slab-1, 0)] + 2*need + raw[min(slab+1, len(raw)-1)]) / 4
		}
		needs = append(needs, smooth)
		totals = append(totals, floats.Sum(smooth))
	}
	if floats.Min(totals) > 0 && numeric.AllFinite(totals) {
		return needs, totals
	}
	for k := range needs {
		needs[k], totals[k] = slices.Repeat([]float64{1}, len(needs[k])), float64(len(needs[k]))
	}
	return needs, totals
}

// cellsNeeded returns into how many cells, up to a common factor, each slab along
// c should be cut so that all hold the same part of the residual's second difference.
func (e *estimator) cellsNeeded(m mesh, c int, convergence float64, seed uint64) []float64 {
	edges := m[c]
	x := m.spread(max(2048, 2*len(edges), m.cells()/2), seed)
	for k := range x {
		x[k] = append(x[k], e.landmarks[k]...)
	}
	x = graph.Resize(x, len(x), e.Domain.Keep(x))
	n := len(x[0])
	slabs := make([]int, n)
	stencil := make([][]float64, len(x))
	for k := range x {
		stencil[k] = slices.Repeat(x[k], 3)
	}
	for i, position := range x[c] {
		slabs[i] = spline.CellAt(edges, position)
		reach := (edges[slabs[i]+1] - edges[slabs[i]]) / 3
		stencil[c][n+i] = max(position-reach, edges[0])
		stencil[c][2*n+i] = min(position+reach, edges[len(edges)-1])
	}
	needs := make([]float64, len(edges)-1)
	counts := make([]float64, len(edges)-1)
	inside := e.inside(stencil)
	for t, r := range e.run(e.residuals[e.Interior()], stencil) {
		for i, slab := range slabs {
			below := stencil[c][i] - stencil[c][n+i]
			above := stencil[c][2*n+i] - stencil[c][i]
			bend := (r[i] - (above*r[n+i]+below*r[2*n+i])/(above+below)) / e.sizes[e.Interior()][t]
			bend *= e.fading(x, i, 2)
			if numeric.Finite(bend) && inside[n+i] && inside[2*n+i] && e.Domain.RegionAt(stencil, n+i) == e.Domain.RegionAt(stencil, 2*n+i) {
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
	inside := make([]bool, len(x[0]))
	point := make([]float64, len(x))
	for i := range inside {
		for c := range x {
			point[c] = x[c][i]
		}
		inside[i] = e.Domain.IsBox() || e.Domain.Contains(point)
	}
	return inside
}

// regrade returns that many cells, which share the needs of the slabs equally.
func regrade(edges, needs []float64, cells int) []float64 {
	reached := make([]float64, len(edges))
	floats.CumSum(reached[1:], needs)
	var place interp.PiecewiseLinear
	if place.Fit(reached, edges) != nil {
		return edges
	}
	graded := floats.Span(make([]float64, cells+1), 0, reached[len(needs)])
	for i, share := range graded {
		graded[i] = place.Predict(share)
	}
	graded[0], graded[cells] = edges[0], edges[len(edges)-1] // to the last bit
	return graded
}

func (m mesh) cells() int {
	cells := 1
	for _, edges := range m {
		cells *= len(edges) - 1
	}
	return cells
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
	cell := spline.CellAt(m[c], x)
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
