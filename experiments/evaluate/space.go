package evaluate

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/linear"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/spline"
)

// space is the products of the axes' functions, for each component.
type space struct {
	axes       []*spline.Axis
	problem    *pde.Problem
	components int
	strides    []int // of each axis among the columns; the components run fastest
	columns    int
	local      int // functions on a cell, for one component
}

// newSpace lets the axis with the most functions run slowest, which keeps the band of the normal equations narrow.
func newSpace(axes []*spline.Axis, p *pde.Problem) *space {
	s := &space{
		axes:       axes,
		problem:    p,
		components: p.Components(),
		strides:    make([]int, len(axes)),
		columns:    p.Components(),
		local:      1,
	}
	for _, a := range slices.SortedStableFunc(slices.Values(axes), func(a, b *spline.Axis) int { return a.Functions() - b.Functions() }) {
		s.strides[slices.Index(axes, a)] = s.columns
		s.columns *= a.Functions()
		s.local *= a.Degree + 1
	}
	return s
}

func (s *space) mesh() (m mesh) {
	for _, a := range s.axes {
		m = append(m, a.Edges)
	}
	return m
}

// splines returns each component's spline, given a coefficient for each column.
func (s *space) splines(x []float64) pde.Correction {
	columns := []int{0}
	for c, a := range s.axes {
		spread := make([]int, 0, len(columns)*a.Functions())
		for _, column := range columns {
			for k := range a.Functions() {
				spread = append(spread, column+k*s.strides[c])
			}
		}
		columns = spread
	}
	all := make(pde.Correction, s.components)
	for j := range all {
		all[j] = spline.Spline{Axes: s.axes, Coefficients: make([]float64, len(columns))}
		for i, column := range columns {
			all[j].Coefficients[i] = x[column+j]
		}
	}
	return all
}

// byCell groups the indices of points by the cell that holds them.
func (s *space) byCell(x [][]float64) (groups [][]int) {
	groupOf := make([]int, s.columns) // by the first column of a cell, counted from 1
	for i := range x[0] {
		cell := 0
		for c, a := range s.axes {
			cell += s.strides[c] * spline.CellAt(a.Edges, x[c][i])
		}
		if groupOf[cell] == 0 {
			groups = append(groups, nil)
			groupOf[cell] = len(groups)
		}
		g := groupOf[cell] - 1
		groups[g] = append(groups[g], i)
	}
	return groups
}

// columnsOn lists the functions on a cell: by component, and then with the last axis running fastest.
func (s *space) columnsOn(cells []int) []int {
	columns := make([]int, s.components)
	for j := range columns {
		columns[j] = j
	}
	for c, a := range s.axes {
		spread := make([]int, 0, len(columns)*(a.Degree+1))
		for _, column := range columns {
			for k := range a.Degree + 1 {
				spread = append(spread, column+s.strides[c]*((cells[c]+k)%a.Functions()))
			}
		}
		columns = spread
	}
	return columns
}

// matrix applies some terms to every function. Each set has a row for every point of one term after another.
func (s *space) matrix(m *machine.Machine, sets ...rows) *linear.Sparse {
	const pieces = 16
	var all []linear.Patch
	count := 0
	for _, set := range sets {
		groups := s.byCell(set.x)
		patches := make([]linear.Patch, len(groups))
		m.Do(pieces, func(_, piece int) {
			w := s.newPatchWriter(set, count)
			for g := piece; g < len(groups); g += pieces {
				patches[g] = w.write(groups[g])
			}
		})
		all = append(all, patches...)
		count += set.count()
	}
	return linear.NewSparse(m, count, s.columns, all)
}

// patchWriter makes the rows of a set, one cell at a time.
type patchWriter struct {
	*space
	rows
	firstRow int
	cells    []int
	values   [][][]float64 // by axis, order of derivative and function
	product  []float64
}

func (s *space) newPatchWriter(set rows, firstRow int) *patchWriter {
	w := &patchWriter{space: s, rows: set, firstRow: firstRow, cells: make([]int, len(s.axes)), product: make([]float64, s.local)}
	for c, a := range s.axes {
		w.values = append(w.values, graph.Columns(1+highestOrder(set.terms, c), a.Degree+1))
	}
	return w
}

func highestOrder(terms []pde.Linearized, c int) (order int) {
	for _, t := range terms {
		for _, d := range t.Derivatives {
			order = max(order, d.Orders[c])
		}
	}
	return order
}

func (w *patchWriter) write(points []int) linear.Patch {
	for c, a := range w.axes {
		w.cells[c] = spline.CellAt(a.Edges, w.x[c][points[0]])
	}
	p := linear.Patch{Columns: w.columnsOn(w.cells), Rows: make([]int, 0, len(points)*len(w.terms))}
	p.Values = make([]float64, cap(p.Rows)*len(p.Columns))
	for _, i := range points {
		for c, a := range w.axes {
			for order, values := range w.values[c] {
				a.Evaluate(w.cells[c], w.x[c][i], order, values)
			}
		}
		for t, term := range w.terms {
			row := p.Row(len(p.Rows))
			p.Rows = append(p.Rows, w.firstRow+t*len(w.x[0])+i)
			for k, d := range term.Derivatives {
				coefficient := w.factor(t, i) * term.Coefficients[k][i]
				if coefficient != 0 && numeric.Finite(coefficient) {
					w.addProduct(row[w.problem.Component(d)*w.local:], coefficient, d.Orders)
				}
			}
		}
	}
	return p
}

// addProduct adds a multiple of one derivative of each function on the cell.
func (w *patchWriter) addProduct(row []float64, coefficient float64, orders []int) {
	last := len(w.axes) - 1
	product := append(w.product[:0], coefficient)
	for c, values := range w.values[:last] {
		factors, count := values[orders[c]], len(product)
		product = product[:count*len(factors)]
		for i := count - 1; i >= 0; i-- {
			earlier := product[i]
			for k, factor := range factors {
				product[i*len(factors)+k] = earlier * factor
			}
		}
	}
	factors := w.values[last][orders[last]]
	for i, earlier := range product {
		part := row[i*len(factors):][:len(factors)]
		for k, factor := range factors {
			part[k] += earlier * factor
		}
	}
}
