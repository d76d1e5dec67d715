// Package linear solves sparse linear least-squares problems, such as those of
// functions that each live on a few cells of a mesh.
package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/internal/kernel"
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
	Patches       []Patch
}

// Entries returns how many numbers the matrix holds.
func (a *Sparse) Entries() (count int) {
	for _, p := range a.Patches {
		count += len(p.Values)
	}
	return count
}

// Times returns A·x.
func (a *Sparse) Times(x []float64) []float64 {
	y := make([]float64, a.Rows)
	var local []float64
	for _, p := range a.Patches {
		local = local[:0]
		for _, j := range p.Columns {
			local = append(local, x[j])
		}
		for i, row := range p.Rows {
			y[row] = floats.Dot(p.Row(i), local)
		}
	}
	return y
}

// TransposeTimes returns Aᵀ·y.
func (a *Sparse) TransposeTimes(y []float64) []float64 {
	x := make([]float64, a.Columns)
	var local []float64
	for _, p := range a.Patches {
		local = append(local[:0], make([]float64, len(p.Columns))...)
		for i, row := range p.Rows {
			floats.AddScaled(local, y[row], p.Row(i))
		}
		for k, j := range p.Columns {
			x[j] += local[k]
		}
	}
	return x
}

// Solver minimises |A·x + b|. The Cholesky factor of AᵀA has lost half the
// digits, so it only preconditions conjugate gradients on A itself.
type Solver struct {
	*Sparse
	// Operations counts the work so far, in multiply-adds of a matrix product.
	Operations int
	// LeastSteps of conjugate gradients are taken, for directions so weak that the first steps do not show them.
	LeastSteps int

	normal *dense.Normal
	scales []float64 // that give each column a length of 1
}

// slowness is the time of a multiply-add on a vector over that of one in a matrix product.
const slowness = 20

// NewSolver factors a matrix. Columns that are near each other should share rows. It returns nil if an entry is not finite.
func NewSolver(m *machine.Machine, a *Sparse) *Solver {
	s := &Solver{Sparse: a, scales: make([]float64, a.Columns)}
	lowest := make([]int, a.Columns)
	for j := range lowest {
		lowest[j] = j
	}
	for _, p := range a.Patches {
		least := slices.Min(p.Columns)
		for _, j := range p.Columns {
			lowest[j] = min(lowest[j], least)
		}
		for i := range p.Rows {
			for k, value := range p.Row(i) {
				s.scales[p.Columns[k]] += value * value
			}
		}
	}
	for j, squares := range s.scales {
		if squares > 0 {
			s.scales[j] = 1 / math.Sqrt(squares)
		}
	}
	s.normal = dense.NewProfile(m, lowest)
	s.assemble(m)
	for ridge := 1e-14; ridge < 1; ridge *= 30 {
		s.Operations += s.normal.Operations()
		if s.normal.Factor(ridge) {
			return s
		}
	}
	return nil
}

// assemble adds each patch's part to AᵀA.
func (s *Solver) assemble(m *machine.Machine) {
	const depth = 64
	width := len(s.Patches[0].Columns)
	rows, gram := dense.New(depth, width), dense.New(width, width)
	product := dense.Product(m.Double, gram, rows, rows, dense.Transposed|dense.Accumulate)
	scales := make([]float64, width)
	var scratch kernel.Call
	for _, p := range s.Patches {
		for k, j := range p.Columns {
			scales[k] = s.scales[j]
		}
		clear(gram.Data)
		for first := 0; first < len(p.Rows); first += depth {
			count := min(depth, len(p.Rows)-first)
			for i := range count {
				floats.MulTo(rows.Row(i), p.Row(first+i), scales)
			}
			kernel.RunMoved(product, &scratch, count, 0, 0, 0)
		}
		s.normal.AddBlock(p.Columns, gram)
		s.Operations += width * width * (len(p.Rows) + 2*slowness)
	}
}

// Invert returns about (AᵀA)⁻¹·x.
func (s *Solver) Invert(x []float64) []float64 {
	y := floats.MulTo(make([]float64, len(x)), x, s.scales)
	s.normal.Solve(y)
	floats.Mul(y, s.scales)
	return y
}

// Solve returns the x that minimises |A·x + b|, and A·x + b.
func (s *Solver) Solve(b []float64) (x, left []float64) {
	const mostSteps, settled = 25, 0.02
	x, left = make([]float64, s.Columns), slices.Clone(b)
	direction, previous := make([]float64, s.Columns), math.Inf(1)
	for taken := 1; taken <= mostSteps; taken++ {
		s.Operations += 4 * slowness * s.Entries()
		gradient := s.TransposeTimes(left)
		newton := s.Invert(gradient)
		progress := floats.Dot(gradient, newton)
		floats.Scale(progress/previous, direction)
		floats.Sub(direction, newton)
		change := s.Times(direction)
		step := progress / floats.Dot(change, change)
		if !(step > 0) {
			break
		}
		floats.AddScaled(x, step, direction)
		floats.AddScaled(left, step, change)
		if taken >= s.LeastSteps && step*floats.Norm(direction, 2) < settled*floats.Norm(x, 2) {
			break
		}
		previous = progress
	}
	return x, left
}
