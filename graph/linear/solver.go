package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/internal/kernel"
)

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

// NewSolver factors a matrix. It returns nil if an entry is not finite.
func NewSolver(a *Sparse) *Solver {
	s := &Solver{Sparse: a, scales: make([]float64, a.Columns)}
	lowest := make([]int, a.Columns)
	for j := range lowest {
		lowest[j] = j
	}
	a.eachGroup(func(patches []Patch) {
		for _, p := range patches {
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
	})
	for j, squares := range s.scales {
		if squares > 0 {
			s.scales[j] = 1 / math.Sqrt(squares)
		}
	}
	s.normal = dense.NewProfile(a.machine, lowest)
	for ridge := 1e-14; ridge < 1; ridge *= 30 {
		s.normal.Reset()
		a.eachGroup(s.assemble)
		s.Operations += a.width()*a.width()*(a.Rows+slowness*a.patches) + s.normal.Operations()
		if s.normal.Factor(ridge) {
			return s
		}
	}
	return nil
}

// assemble adds the part of some patches to AᵀA.
func (s *Solver) assemble(patches []Patch) {
	const depth = 64
	width := s.width()
	rows := dense.New(depth, width)
	gram := dense.New(width, width)
	product := dense.Product(s.machine.Double, gram, rows, rows, dense.Transposed|dense.Accumulate)
	rising, columns := make([]int, width), make([]int, width) // the order of a patch's columns, and those in that order
	for k := range rising {
		rising[k] = k
	}
	var scratch kernel.Call
	for _, p := range patches {
		slices.SortFunc(rising, func(a, b int) int { return p.Columns[a] - p.Columns[b] })
		for k, from := range rising {
			columns[k] = p.Columns[from]
		}
		clear(gram.Data)
		for first := 0; first < len(p.Rows); first += depth {
			count := min(depth, len(p.Rows)-first)
			for i := range count {
				row, scaled := p.Row(first+i), rows.Row(i)
				for k, from := range rising {
					scaled[k] = row[from] * s.scales[columns[k]]
				}
			}
			kernel.RunMoved(product, &scratch, count, 0, 0, 0)
		}
		s.normal.AddBlock(columns, gram)
	}
}

// Bytes returns the memory of the matrix and its factor.
func (s *Solver) Bytes() int { return 8*s.Entries() + s.normal.Bytes() }

// Invert returns about (AᵀA)⁻¹·x.
func (s *Solver) Invert(x []float64) []float64 {
	y := floats.MulTo(make([]float64, len(x)), x, s.scales)
	s.normal.Solve(y)
	floats.Mul(y, s.scales)
	return y
}

// Solve returns the x that minimises |A·x + b|, and A·x + b. It ends with a step below that share of x.
func (s *Solver) Solve(b []float64, settled float64) (x, left []float64) {
	const mostSteps = 25
	x = make([]float64, s.Columns)
	left = slices.Clone(b)
	direction := make([]float64, s.Columns)
	previous := math.Inf(1)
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
