// Package stored is a run's solution as a function: it evaluates it, cuts it for figures, and exports it.
package stored

import (
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Table is named columns of numbers.
type Table = table.Table

// MaxPredicted limits the numbers, coordinates included, in the table of one grid.
const MaxPredicted = 1 << 27

// Solution is a stored run's solution. Close it when done. It is not safe for concurrent use.
type Solution struct {
	Result rundir.Result
	Domain *domain.Domain

	machine   *machine.Machine
	problem   *pde.Problem
	evaluator *pde.Evaluator
	pieces    pde.Pieces
	config    *config.Config
	backend   graph.Backend
	exact     func(x [][]float64) [][]float64 // nil until it is needed
}

// Load reads the solution of a run. It takes over the machine, and closes that if it fails.
func Load(run *rundir.Run, machine *machine.Machine, backend graph.Backend) (_ *Solution, err error) {
	defer func() {
		if err != nil {
			machine.Close()
		}
	}()
	c, pieces, err := rundir.Solution(run.Path)
	if err != nil {
		return nil, err
	}
	problem, err := pde.New(c.Problem, Files(c, false))
	if err != nil {
		return nil, err
	}
	evaluator := problem.NewEvaluator(c.Network, backend)
	if err := evaluator.Check(pieces); err != nil {
		return nil, input.Errorf(run.Path, "the weights do not fit %s: %v", rundir.ConfigFile, err)
	}
	return &Solution{
		Result: run.Result, Domain: problem.Domain,
		machine: machine, backend: backend, config: c, problem: problem, evaluator: evaluator, pieces: pieces,
	}, nil
}

// Close ends the solution's threads.
func (s *Solution) Close() { s.machine.Close() }

// Predict evaluates the solution at points, given as a column for each
// coordinate. The table has the coordinates, each unknown, and then each
// formula, such as u_x, lap(u) or residual.
func (s *Solution) Predict(x [][]float64, formulas ...string) (Table, error) {
	if len(x) != s.Domain.Dim() || slices.ContainsFunc(x, func(column []float64) bool { return len(column) != len(x[0]) }) {
		return Table{}, input.Errorf("", "points need %d columns of one length, for %v", s.Domain.Dim(), s.Domain.Names)
	}
	return s.table(s.Domain.Names, x, formulas)
}

func (s *Solution) table(inputs []string, in [][]float64, formulas []string) (Table, error) {
	columns, names, err := s.evaluator.Formulas(s.pieces, in, slices.Concat(s.problem.Shown, formulas)...)
	if err != nil {
		return Table{}, err
	}
	return Table{Names: slices.Concat(inputs, names), Columns: slices.Concat(in, columns)}, nil
}

// PredictOn is Predict at about n points of a face, a shape, a part or the boundary, at the last time and the
// middle of the family. Their outward normals follow the coordinates, and the formulas may use dn.
func (s *Solution) PredictOn(name string, n int, formulas ...string) (Table, error) {
	const most = 1 << 22
	surface, err := s.problem.Surface(name)
	if err == nil && (surface == nil || n < 1 || n > most) {
		err = fmt.Errorf("%s needs from 1 to %d points, and a border within the domain if it is a region", name, most)
	}
	if err != nil {
		return Table{}, input.Errorf("", "%v", err)
	}
	x, normal := surface.Trace(n)
	inputs := slices.Clone(s.Domain.Names)
	for c := range normal {
		inputs = append(inputs, "normal."+inputs[c])
	}
	return s.table(inputs, slices.Concat(x, normal), formulas)
}

// PredictGrid is Predict on n points along each coordinate of the box, the
// first running fastest. Values outside the domain are NaN.
func (s *Solution) PredictGrid(n int, formulas ...string) (Table, error) {
	d := s.Domain
	if columns := d.Dim() + len(s.problem.Shown) + len(formulas); n < 2 || math.Pow(float64(n), float64(d.Dim()))*float64(columns) > MaxPredicted {
		return Table{}, input.Errorf("", "a grid needs at least 2 points a side, and its table at most %d numbers; this is %d^%d rows of %d", MaxPredicted, n, d.Dim(), columns)
	}
	t, err := s.Predict(d.Grid(n), formulas...)
	for _, i := range s.Outside(t) {
		for _, column := range t.Columns[d.Dim():] {
			column[i] = math.NaN()
		}
	}
	return t, err
}

// Outside returns the rows of a prediction that lie outside the domain, where the network was not trained.
func (s *Solution) Outside(t Table) (rows []int) {
	point := make([]float64, s.Domain.Dim())
	for i := range t.Rows() {
		for c := range point {
			point[c] = t.Columns[c][i]
		}
		if !s.Domain.Contains(point) {
			rows = append(rows, i)
		}
	}
	return rows
}
