// Package dense is the float64 linear algebra of the optimizers, on the fast kernels.
package dense

import (
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/aas-pinn/aas/graph/internal/kernel"
)

const lanes = kernel.Line / 8

// Matrix is stored by rows, with zeros to fill whole cache lines both ways.
type Matrix blas64.General

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	stride := kernel.RoundUp(cols, lanes)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: kernel.Aligned[float64](kernel.RoundUp(rows, lanes) * stride)}
}

// Row returns the i'th row.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// Part returns a view of a block, whose first column must start a cache line.
func (m Matrix) Part(row, col, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[row*m.Stride+col:]}
}

// SetIdentity makes m the identity.
func (m Matrix) SetIdentity() {
	clear(m.Data)
	for i := range m.Rows {
		m.Row(i)[i] = 1
	}
}

// Pointer returns the address of the first element.
func (m Matrix) Pointer() unsafe.Pointer { return unsafe.Pointer(&m.Data[0]) }

// Bytes returns the length of all rows, for an elementwise kernel.
func (m Matrix) Bytes() int { return 8 * m.Rows * m.Stride }

// Mode varies a product.
type Mode int

// The modes, which combine.
const (
	Plain      Mode = 0
	Transposed Mode = 1 // of the left operand
	Accumulate Mode = 2
)

// Product plans c = a·b.
func Product(k *kernel.Kernels, c, a, b Matrix, mode Mode) []kernel.Call {
	p := kernel.Product{
		Rows: c.Rows, Depth: b.Rows, Segments: []kernel.Segment{{A: a.Pointer()}},
		B: k.Columns(b.Pointer(), 8*c.Cols), C: k.Columns(c.Pointer(), 8*c.Cols),
		ARow: 8 * a.Stride, AStep: 8, BStep: 8 * b.Stride, CRow: 8 * c.Stride, Accumulate: mode&Accumulate != 0,
	}
	if mode&Transposed != 0 {
		p.ARow, p.AStep = p.AStep, p.ARow
	}
	return k.Multiply(p)
}

// Transpose plans dst = srcᵀ.
func Transpose(k *kernel.Kernels, dst, src Matrix) []kernel.Call {
	return k.Transpose(dst.Pointer(), 8*dst.Stride, src.Pointer(), 8*src.Stride, src.Rows, 8*src.Cols)
}

// Scale plans m *= c.
func Scale(k *kernel.Kernels, m Matrix, c float64) []kernel.Call {
	return k.Polynomial(m.Bytes(), m.Pointer(), 0, kernel.Term{Coefficient: c, Factors: []unsafe.Pointer{m.Pointer()}})
}
