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

	problem *pde.Problem
	backend graph.Backend
	truths  []truth
	fixed   int // columns of the metrics that every row has; the others join when they first have a value

	// For the problem that is being trained, which may be a window of the whole.
	trained     *pde.Problem
	shown       truth
	uniform     [][]float64
	projections []projection

	model    *pde.Model // that these were made for
	executor graph.Executor
	values   *graph.Program
}

const uniformPoints, snapshotPoints = 8192, 1024

// NewMonitor prepares the measures. The reference, which may be nil, has a column
// for each coordinate and then one, or nil, for each unknown.
func NewMonitor(p *pde.Problem, measures input.Map[Measure], reference [][]float64, backend graph.Backend) (m *Monitor, err error) {
	d := p.Domain
	m = &Monitor{problem: p, backend: backend}
	m.Exact, err = p.Exact(backend)
	if err != nil {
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
	for _, name := range p.Spec.Parameters.Keys() {
		names = append(names, "parameter."+name)
	}
	names = append(names, "estimate")
	m.Metrics = table.Table{Names: names, Columns: make([][]float64, len(names))}
	m.fixed = len(names)
	m.Snapshots = table.Table{Names: append([]string{"step"}, d.Names...), Columns: make([][]float64, 1+d.Dim())}
	return m, nil
}

// follow prepares for a trainer's model, which changes when it grows and from window to window.
func (m *Monitor) follow(model *pde.Model) (err error) {
	if d := model.Domain; m.trained != model.Problem {
		m.trained = model.Problem
		m.uniform = graph.Columns(d.Dim(), uniformPoints)
		d.Sample(domain.NewSequence(domain.Sobol, d.Dim(), domain.Seed(0, "metrics")), m.uniform)
		m.projections = project(d, m.uniform)
		if len(m.truths) > 0 {
			m.shown = m.truths[0]
		}
		if len(m.truths) > 0 && m.trained != m.problem {
			m.shown = m.shown.during(d.Min[d.Space()], d.Max[d.Space()])
		}
	}
	if m.model != model {
		m.model, m.executor = model, m.backend(model.Graph, graph.Float64)
		m.values, err = model.Residuals(model.Values)
	}
	return err
}

// Measure returns the errors of a solution on every measure.
func (m *Monitor) Measure(evaluator *pde.Evaluator, solution pde.Pieces) (all []Measured, err error) {
	for _, on := range m.truths {
		computed, _, err := evaluator.Formulas(solution, on.x, m.problem.Shown...)
		if err != nil {
			return nil, err
		}
		all = append(all, Measured{on.name, on.compare(m.problem, solution, computed)})
	}
	return all, nil
}

// Amend gives the last row of the metrics, which is of one window of time, the errors of the whole solution.
func (m *Monitor) Amend(measured []Measured, estimate float64) {
	m.setLast("estimate", estimate)
	if len(measured) > 0 {
		e := measured[0]
		m.setLast("mse", e.MSE)
		m.setLast("rel_l2", e.RelL2)
		m.setLast("max", e.Max)
	}
}

// Latest returns the relative L2 error as last recorded, or NaN if no truth is known.
func (m *Monitor) Latest() float64 {
	errors := m.Metrics.Column("rel_l2")
	if len(errors) == 0 {
		return math.NaN()
	}
	return errors[len(errors)-1]
}

// LastStep returns the step of the last row of the metrics, or 0.
func (m *Monitor) LastStep() int {
	if m.Metrics.Rows() == 0 {
		return 0
	}
	return int(m.Metrics.Column("step")[m.Metrics.Rows()-1])
}

// Record adds a row of metrics, and now and then a snapshot of the points. The estimate is NaN if none was made.
func (m *Monitor) Record(t *train.Trainer, stage int, seconds, estimate float64, endOfStage bool) error {
	if err := m.follow(t.Model); err != nil {
		return err
	}
	squares := make([]float64, uniformPoints)
	if t.Squares(m.executor, m.uniform, squares) != nil {
		squares[0] = math.NaN()
	}
	mean, variance := stat.MeanVariance(squares, nil)
	row := []float64{float64(t.Steps), seconds, float64(t.Evaluations()), t.Loss, mean, variance, wasserstein(m.projections, squares)}
	if len(m.truths) > 0 {
		e := m.shown.compare(m.trained, pde.Whole(nil), pde.Evaluate(m.executor, m.values, t.Weights, m.shown.x))
		row = append(row, e.MSE, e.RelL2, e.Max)
	}
	rows := m.Metrics.Rows()
	if rows < 3 || rows%6 == 0 || endOfStage {
		m.snapshot(float64(t.Steps), t.Points())
	}
	row = append(row, t.Model.Fitted(t.Weights)[:len(m.problem.Spec.Parameters)]...)
	row = append(row, estimate)
	row = append(row, slices.Repeat([]float64{math.NaN()}, len(m.Metrics.Names)-m.fixed)...)
	for c, value := range row {
		m.Metrics.Columns[c] = append(m.Metrics.Columns[c], value)
	}
	m.setLast("stage", float64(stage))
	for _, term := range t.TermLosses(m.executor) {
		m.setLast("loss."+term.Key.Value, term.Value)
	}
	return nil
}

// setLast sets a value in the last row of the metrics, and adds its column if need be.
func (m *Monitor) setLast(name string, value float64) {
	rows := m.Metrics.Rows()
	if m.Metrics.Column(name) == nil {
		m.Metrics.Names = append(m.Metrics.Names, name)
		m.Metrics.Columns = append(m.Metrics.Columns, slices.Repeat([]float64{math.NaN()}, rows))
	}
	m.Metrics.Column(name)[rows-1] = value
}

func (m *Monitor) snapshot(step float64, x [][]float64) {
	if slices.Contains(m.Snapshots.Columns[0], step) {
		return
	}
	picks := rand.New(rand.NewPCG(0, 0)).Perm(len(x[0]))
	for _, i := range picks[:min(len(picks), snapshotPoints)] {
		m.Snapshots.Columns[0] = append(m.Snapshots.Columns[0], step)
		for c := range x {
			m.Snapshots.Columns[1+c] = append(m.Snapshots.Columns[1+c], float64(float32(x[c][i]))) // which halves the files
		}
	}
}

// Persist implements state.Persister.
func (m *Monitor) Persist(s state.Store) {
	joined := slices.Clone(m.Metrics.Names[m.fixed:])
	s.Lines("joined", &joined)
	if s.Restoring() {
		m.Metrics.Names = append(m.Metrics.Names[:m.fixed], joined...)
		m.Metrics.Columns = make([][]float64, len(m.Metrics.Names))
	}
	for c, name := range m.Metrics.Names {
		s.Growing("metrics."+name, &m.Metrics.Columns[c])
	}
	s.Growing("snapshots", &m.Snapshots.Columns[0])
	for c, name := range m.Snapshots.Names[1:] {
		s.Growing("snapshots."+name, &m.Snapshots.Columns[1+c])
	}
}
