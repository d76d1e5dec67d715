// Package linear solves sparse linear least-squares problems, such as those of
// functions that each live on a few cells of a mesh.
package linear

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/machine"
)

// Patch is some rows of a matrix that have their entries in the same columns.
type Patch struct {
	Rows, Columns []int
	Values        []float64 // by rows
}

// Row returns the entries of the patch's i'th row.
func (p *Patch) Row(i int) []float64 { return p.Values[i*len(p.Columns):][:len(p.Columns)] }

// Sparse is a matrix in which each row belongs to one patch at most, and all patches are equally wide.
type Sparse struct {
	Rows, Columns int

	machine *machine.Machine
	patches int
	rounds  [][][]Patch // the groups of a round share no column, so threads may take one each
}

// NewSparse returns a matrix of some patches, which it sorts. Columns that are near each other should share rows.
func NewSparse(m *machine.Machine, rows, columns int, patches []Patch) *Sparse {
	const groups = 24
	a := &Sparse{Rows: rows, Columns: columns, machine: m, patches: len(patches)}
	slices.SortStableFunc(patches, func(p, q Patch) int { return p.Columns[0] - q.Columns[0] })
	var taken [][]bool // by round and column
	for group := range slices.Chunk(patches, 1+len(patches)/groups) {
		round := slices.IndexFunc(taken, func(used []bool) bool { return !touches(group, used) })
		if round < 0 {
			round = len(taken)
			taken = append(taken, make([]bool, columns))
			a.rounds = append(a.rounds, nil)
		}
		for _, p := range group {
			for _, j := range p.Columns {
				taken[round][j] = true
			}
		}
		a.rounds[round] = append(a.rounds[round], group)
	}
	return a
}

func touches(patches []Patch, columns []bool) bool {
	return slices.ContainsFunc(patches, func(p Patch) bool {
		return slices.ContainsFunc(p.Columns, func(j int) bool { return columns[j] })
	})
}

// eachGroup visits all patches, a group at a time. A visit may write to its rows
// and columns, and those of one column come in the same order on any number of threads.
func (a *Sparse) eachGroup(visit func(patches []Patch)) {
	for _, round := range a.rounds {
		a.machine.Do(len(round), func(_, i int) { visit(round[i]) })
	}
}

// width returns that of each patch.
func (a *Sparse) width() int { return len(a.rounds[0][0][0].Columns) }

// Entries returns how many numbers the matrix holds, if each row belongs to a patch.
func (a *Sparse) Entries() int { return a.Rows * a.width() }

// Times returns A·x.
func (a *Sparse) Times(x []float64) []float64 {
	y := make([]float64, a.Rows)
	a.eachGroup(func(patches []Patch) {
		local := make([]float64, a.width())
		for _, p := range patches {
			for k, j := range p.Columns {
				local[k] = x[j]
			}
			for i, row := range p.Rows {
				y[row] = floats.Dot(p.Row(i), local)
			}
		}
	})
	return y
}

// TransposeTimes returns Aᵀ·y.
func (a *Sparse) TransposeTimes(y []float64) []float64 {
	x := make([]float64, a.Columns)
	a.eachGroup(func(patches []Patch) {
		local := make([]float64, a.width())
		for _, p := range patches {
			clear(local)
			for i, row := range p.Rows {
				floats.AddScaled(local, y[row], p.Row(i))
			}
			for k, j := range p.Columns {
				x[j] += local[k]
			}
		}
	})
	return x
}
