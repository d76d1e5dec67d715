package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Monitor records the course of a training. It alone sees the truth, and nothing flows back from it.
type Monitor struct {
	Metrics   table.Table                     // the history of the training
	Snapshots table.Table                     // the interior points at some of the steps
	Exact     func(x [][]float64) [][]float64 // a column of exact values, or nil, for each unknown

	trainer     *train.Trainer
	backend     graph.Backend
	truths      []truth
	uniform     [][]float64
	projections []projection

	model    *pde.Model // that these were made for
	executor graph.Executor
	values   *graph.Program
}

const uniformPoints, snapshotPoints = 8192, 2000

// NewMonitor prepares the measures. The reference, which may be nil, has a column
// for each coordinate and then one, or nil, for each unknown.
func NewMonitor(t *train.Trainer, measures input.Map[Measure], reference [][]float64, backend graph.Backend) (m *Monitor, err error) {
	p, d := t.Model.Problem, t.Model.Domain
	m = &Monitor{trainer: t, backend: backend}
	if m.Exact, err = p.Exact(backend); err != nil {
		return nil, err
	}
	if reference != nil {
		m.truths = append(m.truths, truth{name: "reference", x: reference[:d.Dim()], values: reference[d.Dim():]})
	}
	known, err := exactTruths(p, m.Exact, measures)
	if err != nil {
		return nil, err
	}
	m.truths = append(m.truths, known...)
	names := []string{"step", "seconds", "evaluations", "loss", "residual_mean", "residual_variance", "wasserstein"}
	if len(m.truths) > 0 {
		names = append(names, "mse", "rel_l2", "max")
	}
	for _, name := range p.Parameters {
		names = append(names, "parameter."+name)
	}
	names = append(names, "estimate")
	m.Metrics = table.Table{Names: names, Columns: make([][]float64, len(names))}
	m.Snapshots = table.Table{Names: append([]string{"step"}, d.Names...), Columns: make([][]float64, 1+d.Dim())}
	return m, nil
}

// follow prepares for the trainer's model, which changes when it grows.
func (m *Monitor) follow() (err error) {
	if m.model != m.trainer.Model {
		m.model = m.trainer.Model
		m.executor = m.backend(m.model.Graph, graph.Float64)
		m.values, err = m.model.Residuals(m.model.Values)
	}
	return err
}

func (m *Monitor) errors(on truth) Errors {
	return on.compare(m.model.Problem, pde.Evaluate(m.executor, m.values, m.trainer.Weights, on.x))
}

// Measure returns the errors on every measure.
func (m *Monitor) Measure() (all []Measured, err error) {
	if err := m.follow(); err != nil {
		return nil, err
	}
	for _, on := range m.truths {
		all = append(all, Measured{on.name, m.errors(on)})
	}
	return all, nil
}

// Latest returns the relative L2 error as last recorded, or NaN if no truth is known.
func (m *Monitor) Latest() float64 {
	errors := m.Metrics.Column("rel_l2")
	if len(errors) == 0 {
		return math.NaN()
	}
	return errors[len(errors)-1]
}

// Record adds a row of metrics, and now and then a snapshot of the points. The estimate is NaN if none was made.
func (m *Monitor) Record(seconds, estimate float64, endOfStage bool) error {
	if err := m.follow(); err != nil {
		return err
	}
	t := m.trainer
	if m.uniform == nil {
		m.uniform = graph.Columns(t.Model.Domain.Dim(), uniformPoints)
		t.Model.Domain.Sample(domain.NewSequence(domain.Sobol, len(m.uniform), domain.Seed(0, "metrics")), m.uniform)
		m.projections = project(t.Model.Domain, m.uniform)
	}
	squares := make([]float64, uniformPoints)
	if t.Squares(m.executor, m.uniform, squares) != nil {
		squares[0] = math.NaN()
	}
	mean, variance := stat.MeanVariance(squares, nil)
	row := []float64{float64(t.Steps), seconds, float64(t.Evaluations()), t.Loss, mean, variance, wasserstein(m.projections, squares)}
	if len(m.truths) > 0 {
		e := m.errors(m.truths[0])
		row = append(row, e.MSE, e.RelL2, e.Max)
	}
	rows := m.Metrics.Rows()
	if rows < 3 || rows%6 == 0 || endOfStage {
		m.snapshot(t.Points())
	}
	for c, value := range append(append(row, t.Model.Fitted(t.Weights)...), estimate) {
		m.Metrics.Columns[c] = append(m.Metrics.Columns[c], value)
	}
	return nil
}

func (m *Monitor) snapshot(x [][]float64) {
	if slices.Contains(m.Snapshots.Columns[0], float64(m.trainer.Steps)) {
		return
	}
	picks := rand.New(rand.NewPCG(0, 0)).Perm(len(x[0]))
	for _, i := range picks[:min(len(picks), snapshotPoints)] {
		m.Snapshots.Columns[0] = append(m.Snapshots.Columns[0], float64(m.trainer.Steps))
		for c := range x {
			m.Snapshots.Columns[1+c] = append(m.Snapshots.Columns[1+c], x[c][i])
		}
	}
}

// Persist implements state.Persister.
func (m *Monitor) Persist(s state.Store) {
	for c, name := range m.Metrics.Names {
		s.Growing("metrics."+name, &m.Metrics.Columns[c])
	}
	s.Growing("snapshots", &m.Snapshots.Columns[0])
	for c, name := range m.Snapshots.Names[1:] {
		s.Growing("snapshots."+name, &m.Snapshots.Columns[1+c])
	}
}
