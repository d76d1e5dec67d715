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
	side     = 32 // of a tile
	rowBytes = 8 * side
	// Panel is the most rows that Normal.Add takes at once.
	Panel = 256
	group = 4 // strips that one task keeps in cache
)

// Normal solves the damped normal equations (JᵀJ + λI)x = b. J comes some rows
// at a time and is never held whole.
//
// Matrices are stored as strips of 32 columns, one under another, and a
// symmetric or triangular one only from the first tile of a strip that is not
// zero down to its diagonal tile. Forming JᵀJ and factoring it are then the same
// operation: a tile gains one strip's transpose times another.
type Normal struct {
	machine      *machine.Machine
	n, strips    int
	first        []int // by strip: its first tile
	origin       []int // by strip: the row in which its tile 0 would start
	gram, factor Matrix
	multipliers  Matrix        // by strip: row k eliminates row k of a tile, from the rows above it
	toFactor     []kernel.Call // that operation on the first tile
	eliminate    []kernel.Call
	scratch      []scratch

	panel  Matrix // made by the first Add
	toGram []kernel.Call
}

type scratch struct {
	call kernel.Call
	_    [2 * kernel.Line]byte // keeps threads off each other's lines
}

// NormalBytes returns the memory that NewNormal takes.
func NormalBytes(n int) int {
	strips := (n + side - 1) / side
	return rowBytes * strips * (side*(strips+2) + Panel)
}

// NewNormal prepares for n unknowns that may all be coupled. One JᵀJ may be factored with several dampings.
func NewNormal(m *machine.Machine, n int) *Normal { return newNormal(m, make([]int, n), true) }

// NewProfile prepares for unknowns that are each coupled to none before the one that lowest names. The factor takes the place of JᵀJ.
func NewProfile(m *machine.Machine, lowest []int) *Normal { return newNormal(m, lowest, false) }

func newNormal(m *machine.Machine, lowest []int, keepGram bool) *Normal {
	s := &Normal{machine: m, n: len(lowest), scratch: make([]scratch, m.Threads())}
	rows := 0
	for columns := range slices.Chunk(lowest, side) {
		first := slices.Min(columns) / side
		s.first = append(s.first, first)
		s.origin = append(s.origin, rows-side*first)
		s.strips++
		rows += side * (s.strips - first)
	}
	s.gram = New(rows, side)
	s.multipliers = New(s.strips*side, side)
	s.factor = s.gram
	if keepGram {
		s.factor = New(rows, side)
	}
	s.toFactor = Product(m.Double, s.tile(s.factor, 0, 0), s.factor, s.factor, Transposed|Accumulate)
	s.eliminate = Product(m.Double, s.factor.Part(0, 0, 1, side), s.multipliers, s.factor, Accumulate)
	return s
}

// Bytes returns the memory of the factor.
func (s *Normal) Bytes() int { return s.factor.Bytes() }

// row returns where tile i of strip j starts.
func (s *Normal) row(i, j int) int { return s.origin[j] + side*i }

func (s *Normal) tile(m Matrix, i, j int) Matrix { return m.Part(s.row(i, j), 0, side, side) }

// Reset empties J.
func (s *Normal) Reset() {
	s.machine.Do(s.strips, func(_, j int) { clear(s.gram.Data[s.row(s.first[j], j)*side : s.row(j+1, j)*side]) })
}

// Add appends full rows to J.
func (s *Normal) Add(rows [][]float64) {
	s.addPanel(len(rows), func(strip int) {
		for i, row := range rows {
			copy(s.panel.Row(strip*Panel+i), row[strip*side:])
		}
	})
}

// AddColumns appends any number of rows to J, given as all their columns.
func (s *Normal) AddColumns(columns [][]float64) {
	for first := 0; first < len(columns[0]); first += Panel {
		depth := min(Panel, len(columns[0])-first)
		s.addPanel(depth, func(strip int) {
			values := s.panel.Data[strip*Panel*side:]
			for j, column := range columns[strip*side : min((strip+1)*side, s.n)] {
				for i, value := range column[first : first+depth] {
					values[i*side+j] = value
				}
			}
		})
	}
}

// addPanel adds the product of that many rows, which fill writes into the panel one strip at a time.
func (s *Normal) addPanel(depth int, fill func(strip int)) {
	if s.toGram == nil {
		s.panel = New(s.strips*Panel, side)
		s.toGram = Product(s.machine.Double, s.tile(s.gram, 0, 0), s.panel, s.panel, Transposed|Accumulate)
	}
	s.machine.Do(s.strips, func(_, strip int) { fill(strip) })
	groups := (s.strips + group - 1) / group
	s.machine.Do(groups*groups, func(thread, task int) {
		down, across := task%groups*group, task/groups*group
		for j := across; j < min(across+group, s.strips); j++ {
			for i := down; i < min(down+group, j+1); i++ {
				kernel.RunMoved(s.toGram, &s.scratch[thread].call, depth, i*Panel*rowBytes, j*Panel*rowBytes, s.row(i, j)*rowBytes)
			}
		}
	})
}

// AddBlock adds a symmetric matrix to the rows and columns of JᵀJ that it stands for, which must rise.
func (s *Normal) AddBlock(columns []int, block Matrix) {
	for first, end := 0, 0; first < len(columns); first = end {
		// A run of neighbouring columns within one strip.
		j := columns[first]
		for end = first + 1; end < len(columns) && columns[end] == j+end-first && columns[end]%side != 0; {
			end++
		}
		top := s.origin[j/side]*side + j%side
		for k, i := range columns[:end] {
			above := max(0, k-first) // of the diagonal, in this row
			values := block.Data[k*block.Stride+first+above : k*block.Stride+end]
			sums := s.gram.Data[top+i*side+above:][:len(values)]
			for b, value := range values {
				sums[b] += value
			}
		}
	}
}

// Trace returns the sum of the diagonal of JᵀJ.
func (s *Normal) Trace() (sum float64) {
	for i := range s.n {
		sum += s.tile(s.gram, i/side, i/side).Row(i % side)[i%side]
	}
	return sum
}

// Operations returns the multiply-adds that Factor takes.
func (s *Normal) Operations() (total int) {
	for j, first := range s.first {
		for i := first; i <= j; i++ {
			total += side * side * side * (2 + i - max(first, s.first[i]))
		}
	}
	return total
}

// Factor finds the Cholesky factor U of JᵀJ + λI, and tells whether there is one.
func (s *Normal) Factor(lambda float64) bool {
	var failed atomic.Bool
	diagonal := func(thread, i int) {
		s.subtractAbove(thread, i, i)
		if !s.factorDiagonal(i, lambda) {
			failed.Store(true)
		}
	}
	s.machine.Do(1, func(thread, _ int) { diagonal(thread, 0) })
	var later []int // the strips that have a tile in row i, and the next one in any case
	for i := 0; i+1 < s.strips && !failed.Load(); i++ {
		later = later[:0]
		for j := i + 1; j < s.strips; j++ {
			if s.first[j] <= i || j == i+1 {
				later = append(later, j)
			}
		}
		s.machine.Do(len(later), func(thread, task int) {
			j := later[task]
			if s.first[j] <= i {
				s.subtractAbove(thread, i, j)
				s.divideByDiagonal(thread, i, j)
			}
			if j == i+1 {
				diagonal(thread, j)
			}
		})
	}
	return !failed.Load()
}

// subtractAbove sets a tile of the factor to Σ UₖᵢᵀUₖⱼ - (JᵀJ)ᵢⱼ, over the tiles above it.
func (s *Normal) subtractAbove(thread, i, j int) {
	floats.ScaleTo(s.tile(s.factor, i, j).Data[:side*side], -1, s.tile(s.gram, i, j).Data[:side*side])
	for k := side * max(s.first[i], s.first[j]); k < side*i; k += Panel {
		kernel.RunMoved(s.toFactor, &s.scratch[thread].call, min(Panel, side*i-k), (s.origin[i]+k)*rowBytes, (s.origin[j]+k)*rowBytes, s.row(i, j)*rowBytes)
	}
}

func (s *Normal) factorDiagonal(i int, lambda float64) bool {
	t := s.tile(s.factor, i, i)
	floats.Scale(-1, t.Data[:side*side])
	for k := range side {
		t.Row(k)[k] += lambda
	}
	if _, ok := lapack64.Potrf(blas64.Symmetric{N: side, Stride: side, Data: t.Data, Uplo: blas.Upper}); !ok {
		return false
	}
	for above := range side {
		row := t.Row(above)
		for k := above + 1; k < side; k++ {
			s.multipliers.Row(side*i + k)[above] = -row[k] / row[above]
		}
	}
	return true
}

// divideByDiagonal finishes a tile T from subtractAbove, by solving UᵢᵢᵀX = -T.
func (s *Normal) divideByDiagonal(thread, i, j int) {
	top := s.row(i, j)
	for k := 1; k < side; k++ {
		kernel.RunMoved(s.eliminate, &s.scratch[thread].call, k, (side*i+k)*rowBytes, top*rowBytes, (top+k)*rowBytes)
	}
	for k := range side {
		floats.Scale(-1/s.factor.Row(s.row(i, i) + k)[k], s.factor.Row(top+k))
	}
}

func (s *Normal) triangle(i int) blas64.Triangular {
	return blas64.Triangular{N: side, Stride: side, Data: s.tile(s.factor, i, i).Data, Uplo: blas.Upper, Diag: blas.NonUnit}
}

// Solve replaces b by the solution, using the last factor.
func (s *Normal) Solve(b []float64) {
	x := slices.Concat(b, make([]float64, s.strips*side-s.n))
	vector := func(from, to int) blas64.Vector {
		return blas64.Vector{N: side * (to - from), Inc: 1, Data: x[side*from : side*to]}
	}
	above := func(j int) blas64.General {
		return blas64.General(s.factor.Part(s.row(s.first[j], j), 0, side*(j-s.first[j]), side))
	}
	for j, first := range s.first {
		blas64.Gemv(blas.Trans, -1, above(j), vector(first, j), 1, vector(j, j+1))
		blas64.Trsv(blas.Trans, s.triangle(j), vector(j, j+1))
	}
	for j, first := range slices.Backward(s.first) {
		blas64.Trsv(blas.NoTrans, s.triangle(j), vector(j, j+1))
		blas64.Gemv(blas.NoTrans, -1, above(j), vector(j, j+1), 1, vector(first, j))
	}
	copy(b, x)
}
