package pde

import (
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/spline"
)

// MaxTableRows limits the size of a table.
const MaxTableRows = 1 << 20

// table is a function that a file gives on a grid. Outside that it keeps its nearest value,
// so that training may stray there; a problem or a solution that does is refused.
type table struct {
	name    input.Text
	columns []string // of the arguments
	grid    [][]float64
	values  []float64
	spline  spline.Spline
}

func newTable(name, file input.Text, names []string, columns [][]float64) (*table, error) {
	arguments, rows := len(columns)-1, len(columns[0])
	if arguments < 1 || arguments > spline.MaxAxes || rows > MaxTableRows {
		return nil, file.Errorf("%s has %d columns and %d rows; a table has 2 to %d columns, and up to %d rows", file.Value, len(columns), rows, spline.MaxAxes+1, MaxTableRows)
	}
	t, size := &table{name: name, columns: names[:arguments]}, 1
	for c, column := range columns[:arguments] {
		nodes := slices.Compact(slices.Sorted(slices.Values(column)))
		if len(nodes) < 2 {
			return nil, file.Errorf("%s has only one value of %s", file.Value, names[c])
		}
		t.grid = append(t.grid, nodes)
		size = size * len(nodes)
	}
	if size > rows {
		return nil, file.Errorf("the %d rows of %s do not fill a grid, which would have %d; give every combination of the first columns", rows, file.Value, size)
	}
	t.values = slices.Repeat([]float64{math.NaN()}, size)
	for row, value := range columns[arguments] {
		index := 0
		for c, nodes := range t.grid {
			k, _ := slices.BinarySearch(nodes, columns[c][row])
			index = index*len(nodes) + k
		}
		if earlier := t.values[index]; !math.IsNaN(earlier) && earlier != value {
			return nil, file.Errorf("data row %d of %s gives a second value at the same %s", row+1, file.Value, names[0])
		}
		t.values[index] = value
	}
	if slices.ContainsFunc(t.values, math.IsNaN) {
		return nil, file.Errorf("the rows of %s do not fill a grid; give every combination of the first columns", file.Value)
	}
	return t, t.fit(0)
}

// fit interpolates with a spline that has continuous derivatives up to some order.
func (t *table) fit(order int) (err error) {
	degree := max(3, (order+1)|1)
	t.spline, err = spline.Interpolate(t.grid, t.values, degree)
	if err != nil {
		return t.name.Errorf("cannot interpolate the table %s: %v", t.name.Value, err)
	}
	return nil
}

// outside tells whether an argument is beyond the grid by more than some share of it.
func (t *table) outside(argument int, x, share float64) bool {
	nodes := t.grid[argument]
	low, high := nodes[0], nodes[len(nodes)-1]
	return x < low-share*(high-low) || x > high+share*(high-low)
}

// Evaluate implements graph.Table.
func (t *table) Evaluate(orders []int, x [][]float64, values []float64) {
	const rounding = 1e-6
	t.spline.Evaluate(orders, x, values)
	for c, order := range orders {
		for i := 0; order > 0 && i < len(values); i++ {
			if t.outside(c, x[c][i], rounding) {
				values[i] = 0
			}
		}
	}
}

// AsSpline returns the interpolant.
func (t *table) AsSpline() *spline.Spline { return &t.spline }

// lookupsIn returns the nodes, among those that some roots need, that look into a table.
func lookupsIn(roots ...*graph.Node) (lookups []*graph.Node) {
	for _, n := range graph.Needed(roots...) {
		if n.Op == graph.Lookup && tableOf(n) != nil {
			lookups = append(lookups, n)
		}
	}
	return lookups
}

func tableOf(lookup *graph.Node) *table {
	function, _ := lookup.Table()
	t, _ := function.(*table)
	return t
}

// smoothTables makes each table as smooth as the derivatives that the problem takes of it.
func (s *symbolic) smoothTables() error {
	var residuals []*graph.Node
	for _, b := range s.blocks {
		residuals = append(residuals, b.residuals()...)
	}
	for _, n := range lookupsIn(residuals...) {
		_, orders := n.Table()
		if t := tableOf(n); slices.Max(orders) >= t.spline.Axes[0].Degree {
			if err := t.fit(slices.Max(orders)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTables refuses arguments outside a table: those that no unknown decides, or given weights, the others.
func (s *system) checkTables(executor graph.Executor, weights []float64) error {
	const points = 1 << 14
	slack := 1e-6
	if weights != nil { // a solution that reaches the end of a table passes it by its error
		slack = 1e-3
	}
	for _, b := range s.blocks {
		var in [][]float64
		for _, n := range lookupsIn(b.residuals()...) {
			program, err := s.graph.Compile(b.inputs, n.Args, nil)
			if _, orders := n.Table(); err != nil || n.Trained() != (weights != nil) || slices.Max(orders) > 0 && b.Kind != Interior {
				continue // an error means that it depends on the unknowns, which are not yet known
			}
			if in == nil {
				in = b.Draw(0, points)
			}
			if err := tableOf(n).check(Evaluate(executor, program, weights, in), slack); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *table) check(arguments [][]float64, slack float64) error {
	for c, column := range arguments {
		for _, x := range []float64{slices.Min(column), slices.Max(column)} {
			if nodes := t.grid[c]; t.outside(c, x, slack) {
				span := fmt.Sprintf("%g to %g", nodes[0], nodes[len(nodes)-1])
				return t.name.Errorf("the table %s has %s from %s, and is needed at %.4g; extend it", t.name.Value, t.columns[c], span, x)
			}
		}
	}
	return nil
}

// CheckTables refuses a solution that needs a table beyond its ends.
func (m *Model) CheckTables(executor graph.Executor, weights []float64) error {
	return m.system.checkTables(executor, weights)
}
