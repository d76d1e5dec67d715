package experiments

import (
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// MaxPredicted limits the numbers, coordinates included, in the table of one grid.
const MaxPredicted = 1 << 27

// Solution is a trained network. Close it when done. It is not safe for concurrent use.
type Solution struct {
	Result rundir.Result
	Domain *domain.Domain

	session  *session
	model    *pde.Model
	executor graph.Executor
	weights  []float64
	programs map[string]compiled
}

type compiled struct {
	program *graph.Program
	names   []string
}

func tensors(t *train.Trainer) []rundir.Tensor {
	all := []rundir.Tensor{{Name: "offset", Values: t.Offset}, {Name: "amplitude", Values: t.Amplitude}}
	for _, w := range t.Model.Graph.Weights {
		all = append(all, rundir.Tensor{Name: w.Name, Shape: []int{w.Rows, w.Width}, Values: w.Of(t.Weights)})
	}
	return all
}

// Load reads the solution that a run directory holds.
func Load(dir string, o Options) (*Solution, error) {
	run, err := rundir.Read(dir)
	if err != nil {
		return nil, err
	}
	c, err := run.Config()
	if err != nil {
		return nil, err
	}
	stored, err := run.Weights()
	if err != nil {
		return nil, err
	}
	session, err := open(c, o)
	if err != nil {
		return nil, err
	}
	s := &Solution{Result: run.Result, Domain: session.problem.Domain, session: session, programs: map[string]compiled{}}
	if err := s.restore(stored); err != nil {
		s.Close()
		return nil, input.Errorf(dir, "the weights do not fit %s: %v", rundir.ConfigFile, err)
	}
	return s, nil
}

func (s *Solution) restore(stored []rundir.Tensor) (err error) {
	read := func(name string, into []float64) []float64 {
		i := slices.IndexFunc(stored, func(t rundir.Tensor) bool { return t.Name == name && len(t.Values) == len(into) })
		if i < 0 {
			err = fmt.Errorf("there is no %s of %d values", name, len(into))
			return into
		}
		copy(into, stored[i].Values)
		return into
	}
	p := s.session.problem
	offset, amplitude := read("offset", make([]float64, len(p.Unknowns))), read("amplitude", make([]float64, len(p.Unknowns)))
	if err != nil {
		return err
	}
	if s.model, err = p.NewModel(s.session.config.Network, offset, amplitude); err != nil {
		return err
	}
	s.weights, s.executor = make([]float64, s.model.Graph.Size), s.session.Backend(s.model.Graph, graph.Float64)
	for _, w := range s.model.Graph.Weights {
		read(w.Name, w.Of(s.weights))
	}
	return err
}

// Close ends the solution's threads.
func (s *Solution) Close() { s.session.close() }

// Predict evaluates the solution at points, given as a column for each
// coordinate. The table has the coordinates, each unknown, and then each
// formula, such as u_x, lap(u) or residual.
func (s *Solution) Predict(x [][]float64, formulas ...string) (table.Table, error) {
	if len(x) != s.Domain.Dim() || slices.ContainsFunc(x, func(column []float64) bool { return len(column) != len(x[0]) }) {
		return table.Table{}, input.Errorf("", "points need %d columns of one length, for %v", s.Domain.Dim(), s.Domain.Names)
	}
	key := fmt.Sprintf("%q", formulas)
	c, ok := s.programs[key]
	if !ok {
		var err error
		if c.program, c.names, err = s.model.Formulas(input.Texts(slices.Concat(s.model.Unknowns, formulas)...)...); err != nil {
			return table.Table{}, err
		}
		s.programs[key] = c
	}
	return table.Table{Names: slices.Concat(s.Domain.Names, c.names), Columns: slices.Concat(x, pde.Evaluate(s.executor, c.program, s.weights, x))}, nil
}

// PredictGrid is Predict on n points along each coordinate of the box, the
// first running fastest. Values outside the domain are NaN.
func (s *Solution) PredictGrid(n int, formulas ...string) (table.Table, error) {
	d := s.Domain
	if columns := d.Dim() + len(s.model.Unknowns) + len(formulas); n < 2 || math.Pow(float64(n), float64(d.Dim()))*float64(columns) > MaxPredicted {
		return table.Table{}, input.Errorf("", "a grid needs at least 2 points a side, and its table at most %d numbers; this is %d^%d rows of %d", MaxPredicted, n, d.Dim(), columns)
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
func (s *Solution) Outside(t table.Table) (rows []int) {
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
