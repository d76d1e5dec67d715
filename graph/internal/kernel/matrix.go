package kernel

import (
	"slices"
	"unsafe"
)

const maxRows = 6

// Segment is one stretch of a product's inner dimension.
type Segment struct {
	A       unsafe.Pointer
	BOffset int
}

// Product describes C = A·B, or C += A·B. Scalars of A are read at any two
// strides. B and C are lists of columns one vector wide, which need not be
// adjacent, so that several arrays can share one pass over A.
type Product struct {
	Rows, Depth int // Depth is that of each segment
	Segments    []Segment
	B, C        []unsafe.Pointer

	ARow, AStep int // from one row of A to the next, and along a row
	BStep, CRow int // from one row of B or C to the next
	Accumulate  bool
}

// Columns lists the vector columns of an array whose rows are that many bytes wide.
func (k *Kernels) Columns(array unsafe.Pointer, bytes int) (columns []unsafe.Pointer) {
	for offset := 0; offset < bytes; offset += k.Vector {
		columns = append(columns, unsafe.Add(array, offset))
	}
	return columns
}

// Multiply plans a product, in blocks of nearly equal size.
func (k *Kernels) Multiply(p Product) (calls []Call) {
	segments := append(slices.Clone(p.Segments), Segment{})
	blocks := (p.Rows + maxRows - 1) / maxRows
	height, taller := p.Rows/blocks, p.Rows%blocks
	for groups := (len(p.B) + len(k.products) - 1) / len(k.products); groups > 0; groups-- {
		columns, row := (len(p.B)+groups-1)/groups, 0
		for _, part := range []struct{ rows, count int }{{height + 1, taller}, {height, blocks - taller}} {
			if part.count == 0 {
				continue
			}
			c := Call{
				run: k.products[columns-1][part.rows-1], count: part.count, segments: &segments[0], depth: p.Depth,
				aOffset: row * p.ARow, aRow: p.ARow, aStep: p.AStep, bStep: p.BStep, cRow: p.CRow,
			}
			if p.Accumulate {
				c.accumulate = 1
			}
			for j := range columns {
				c.pointers[j] = unsafe.Add(p.C[j], row*p.CRow)
				c.pointers[4+j] = p.B[j]
			}
			calls = append(calls, c)
			row = row + part.rows*part.count
		}
		p.B, p.C = p.B[columns:], p.C[columns:]
	}
	return calls
}

// RunMoved makes the calls of a product at another depth, on operands that lie that
// many bytes further on. It uses scratch, so that it allocates nothing.
func RunMoved(calls []Call, scratch *Call, depth, a, b, c int) {
	for i := range calls {
		*scratch = calls[i]
		scratch.depth, scratch.aOffset = depth, scratch.aOffset+a
		for j := 0; j < 4 && scratch.pointers[j] != nil; j++ {
			scratch.pointers[j], scratch.pointers[4+j] = unsafe.Add(scratch.pointers[j], c), unsafe.Add(scratch.pointers[4+j], b)
		}
		scratch.run(scratch)
	}
}

// Transpose plans dst = srcᵀ for a src of that many rows and bytes across. It
// works on square blocks, so it reads on to the next whole vector of rows.
func (k *Kernels) Transpose(dst unsafe.Pointer, dstRow int, src unsafe.Pointer, srcRow, rows, bytes int) (calls []Call) {
	lanes := k.Vector / k.Size
	for j, column := range k.Columns(src, bytes) {
		c := Call{run: k.transpose, count: (rows + lanes - 1) / lanes, aRow: srcRow, cRow: dstRow}
		c.pointers[0] = unsafe.Add(dst, j*lanes*dstRow)
		c.pointers[1] = column
		calls = append(calls, c)
	}
	return calls
}
