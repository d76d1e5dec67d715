package dense

import (
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/aas-pinn/aas/graph/internal/kernel"
	"github.com/aas-pinn/aas/graph/machine"
)

const (
	side = 32 // of a tile
	// Panel is the most rows that Normal.Add takes at once.
	Panel = 256
	group = 4 // strips that one task keeps in cache
)

// Normal solves the damped normal equations (JᵀJ + λI)x = b. J comes a panel of
// rows at a time and is never held whole.
//
// Matrices are stored as strips of 32 columns, one under another, and a
// symmetric or triangular one only down to its diagonal tile. Forming JᵀJ and
// factoring it are then the same operation: a tile gains one strip's transpose
// times another.
type Normal struct {
	machine             *machine.Machine
	n, strips           int
	panel, gram, factor Matrix
	toGram, toFactor    []kernel.Call // that operation on the first tile
	scratch             []scratch
}

type scratch struct {
	call kernel.Call
	_    [2 * kernel.Line]byte // keeps threads off each other's lines
}

// top is the first row of a strip of a triangular matrix.
func top(strip int) int { return side * strip * (strip + 1) / 2 }

func tile(m Matrix, i, j int) Matrix { return m.Part(top(j)+side*i, 0, side, side) }

// NormalBytes returns the memory that NewNormal takes.
func NormalBytes(n int) int {
	strips := (n + side - 1) / side
	return 8 * side * (2*top(strips) + strips*Panel)
}

// NewNormal prepares for n unknowns.
func NewNormal(m *machine.Machine, n int) *Normal {
	s := &Normal{machine: m, n: n, strips: (n + side - 1) / side, scratch: make([]scratch, m.Threads())}
	s.panel, s.gram, s.factor = New(s.strips*Panel, side), New(top(s.strips), side), New(top(s.strips), side)
	s.toGram = Product(m.Double, tile(s.gram, 0, 0), s.panel, s.panel, Transposed|Accumulate)
	s.toFactor = Product(m.Double, tile(s.factor, 0, 0), s.factor, s.factor, Transposed|Accumulate)
	return s
}

// Reset empties J.
func (s *Normal) Reset() { clear(s.gram.Data) }

const rowBytes = 8 * side

// Add appends rows to J.
func (s *Normal) Add(rows [][]float64) {
	groups := (s.strips + group - 1) / group
	s.machine.Do(groups, func(_, g int) {
		for i, row := range rows {
			for j := g * group; j < min((g+1)*group, s.strips); j++ {
				copy(s.panel.Row(j*Panel+i), row[j*side:])
			}
		}
	})
	s.machine.Do(groups*groups, func(thread, task int) {
		down, across := task%groups*group, task/groups*group
		for j := across; j < min(across+group, s.strips); j++ {
			for i := down; i < min(down+group, j+1); i++ {
				kernel.RunMoved(s.toGram, &s.scratch[thread].call, len(rows), i*Panel*rowBytes, j*Panel*rowBytes, (top(j)+side*i)*rowBytes)
			}
		}
	})
}

// Diagonal returns an element of the diagonal of JᵀJ.
func (s *Normal) Diagonal(i int) float64 { return tile(s.gram, i/side, i/side).Row(i % side)[i%side] }

// Factor finds the Cholesky factor U of JᵀJ + λI, and tells whether there is one.
func (s *Normal) Factor(lambda float64) bool {
	var failed atomic.Bool
	// finish computes a tile of U from those above it, and from its row's diagonal tile.
	finish := func(thread, i, j int) {
		t := tile(s.factor, i, j)
		values := t.Data[:side*side]
		floats.ScaleTo(values, -1, tile(s.gram, i, j).Data[:side*side])
		for k := 0; k < side*i; k += Panel {
			kernel.RunMoved(s.toFactor, &s.scratch[thread].call, min(Panel, side*i-k), (top(i)+k)*rowBytes, (top(j)+k)*rowBytes, (top(j)+side*i)*rowBytes)
		}
		floats.Scale(-1, values)
		if i < j {
			blas64.Trsm(blas.Left, blas.Trans, 1, s.triangle(i), blas64.General(t))
			return
		}
		for k := range side {
			t.Row(k)[k] += lambda
		}
		if _, ok := lapack64.Potrf(blas64.Symmetric{N: side, Stride: side, Data: values, Uplo: blas.Upper}); !ok {
			failed.Store(true)
		}
	}
	s.machine.Do(1, func(thread, _ int) { finish(thread, 0, 0) })
	for i := 0; i+1 < s.strips && !failed.Load(); i++ {
		s.machine.Do(s.strips-i-1, func(thread, task int) {
			if finish(thread, i, i+1+task); task == 0 {
				finish(thread, i+1, i+1)
			}
		})
	}
	return !failed.Load()
}

func (s *Normal) triangle(i int) blas64.Triangular {
	return blas64.Triangular{N: side, Stride: side, Data: tile(s.factor, i, i).Data, Uplo: blas.Upper, Diag: blas.NonUnit}
}

// Solve replaces b by the solution, using the last factor.
func (s *Normal) Solve(b []float64) {
	x := slices.Concat(b, make([]float64, s.strips*side-s.n))
	vector := func(first, n int) blas64.Vector { return blas64.Vector{N: n, Inc: 1, Data: x[first : first+n]} }
	above := func(j int) blas64.General { return blas64.General(s.factor.Part(top(j), 0, side*j, side)) }
	for j := range s.strips {
		blas64.Gemv(blas.Trans, -1, above(j), vector(0, side*j), 1, vector(side*j, side))
		blas64.Trsv(blas.Trans, s.triangle(j), vector(side*j, side))
	}
	for j := s.strips - 1; j >= 0; j-- {
		blas64.Trsv(blas.NoTrans, s.triangle(j), vector(side*j, side))
		blas64.Gemv(blas.NoTrans, -1, above(j), vector(side*j, side), 1, vector(0, side*j))
	}
	copy(b, x)
}
