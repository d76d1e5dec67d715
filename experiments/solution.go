package experiments

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// MaxPredicted limits the numbers, coordinates included, in the table of one grid.
const MaxPredicted = 1 << 27

// Solution is a trained network. Close it when done. It is not safe for concurrent use.
type Solution struct {
	Result Result
	Domain *domain.Domain

	machine  *machine.Machine
	model    *pde.Model
	executor graph.Executor
	weights  []float64
	programs map[string]compiled
}

type compiled struct {
	program *graph.Program
	names   []string
}

// Load reads the solution that a run directory holds. It needs only the problem's
// formulas and the weights: no data file, sampler or optimizer, and no check.
func Load(dir string, o Options) (*Solution, error) {
	run, err := rundir.Read(dir)
	if err != nil {
		return nil, err
	}
	c, stored, err := rundir.Solution(dir)
	if err != nil {
		return nil, err
	}
	problem, err := pde.New(c.Problem, nil)
	if err != nil {
		return nil, err
	}
	s := &Solution{Result: run.Result, Domain: problem.Domain, programs: map[string]compiled{}}
	if s.model, err = problem.NewModel(c.Network, problem.FrameOf(stored), stored.Corrected()); err != nil {
		return nil, err
	}
	s.weights = make([]float64, s.model.Graph.Size)
	if err := errors.Join(s.model.Inherit(s.weights, stored), s.model.SetCorrection(stored)); err != nil {
		return nil, input.Errorf(dir, "the weights do not fit %s: %v", rundir.ConfigFile, err)
	}
	machine, backend, err := o.start()
	if err != nil {
		return nil, err
	}
	s.machine, s.executor = machine, backend(s.model.Graph, graph.Float64)
	return s, nil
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
	key := fmt.Sprintf("%q", formulas)
	c, ok := s.programs[key]
	if !ok {
		var err error
		if c.program, c.names, err = s.model.Formulas(input.Texts(slices.Concat(s.model.Unknowns, formulas)...)...); err != nil {
			return Table{}, err
		}
		s.programs[key] = c
	}
	return Table{Names: slices.Concat(s.Domain.Names, c.names), Columns: slices.Concat(x, pde.Evaluate(s.executor, c.program, s.weights, x))}, nil
}

// PredictGrid is Predict on n points along each coordinate of the box, the
// first running fastest. Values outside the domain are NaN.
func (s *Solution) PredictGrid(n int, formulas ...string) (Table, error) {
	d := s.Domain
	if columns := d.Dim() + len(s.model.Unknowns) + len(formulas); n < 2 || math.Pow(float64(n), float64(d.Dim()))*float64(columns) > MaxPredicted {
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
