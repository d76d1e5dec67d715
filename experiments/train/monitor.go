package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// monitor records the course of a training. It alone sees the truth, and nothing flows back from it.
type monitor struct {
	trainer            *Trainer
	solution           *graph.Program
	exact              func(x [][]float64) [][]float64
	truths             []truth
	uniform            [][]float64
	slices             []projection
	metrics, snapshots table.Table
}

const uniformPoints, snapshotPoints = 8192, 2000

func newMonitor(t *Trainer, reference [][]float64) (m *monitor, err error) {
	d := t.Model.Domain
	m = &monitor{trainer: t}
	if m.solution, _, err = t.Model.Formulas(input.Texts(t.Model.Unknowns...)...); err != nil {
		return nil, err
	}
	if m.exact, err = t.Model.Exact(t.env.Backend); err != nil {
		return nil, err
	}
	if reference != nil {
		m.truths = append(m.truths, truth{"reference", reference[:d.Dim()], reference[d.Dim():]})
	}
	measures := t.options.Measures
	switch {
	case !m.knowsExact() && len(measures) > 0:
		return nil, measures[0].Key.Errorf("measures need the solution under exact")
	case m.knowsExact() && len(measures) == 0:
		measures = defaultMeasure(d)
	}
	for _, e := range measures {
		x, err := e.Value.points(e.Key, d)
		if err != nil {
			return nil, err
		}
		m.truths = append(m.truths, truth{e.Key.Value, x, m.exact(x)})
	}
	names := []string{"step", "seconds", "evaluations", "loss", "residual_mean", "residual_variance", "wasserstein"}
	if len(m.truths) > 0 {
		names = append(names, "mse", "rel_l2", "max")
	}
	for _, name := range t.Model.Parameters {
		names = append(names, "parameter."+name)
	}
	m.metrics = table.Table{Names: names, Columns: make([][]float64, len(names))}
	m.snapshots = table.Table{Names: append([]string{"step"}, d.Names...), Columns: make([][]float64, 1+d.Dim())}
	return m, nil
}

func (m *monitor) knowsExact() bool {
	return slices.ContainsFunc(m.trainer.Model.Spec.Exact, func(e input.Entry[input.Text]) bool {
		return slices.Contains(m.trainer.Model.Unknowns, e.Key.Value)
	})
}

func (m *monitor) errors(on truth) Errors {
	t := m.trainer
	return compare(pde.Evaluate(t.Executor(graph.Float64), m.solution, t.Weights, on.x), on.values)
}

func (m *monitor) latest() *Errors {
	last := m.metrics.Rows() - 1
	if len(m.truths) == 0 || last < 0 {
		return nil
	}
	return &Errors{m.metrics.Column("mse")[last], m.metrics.Column("rel_l2")[last], m.metrics.Column("max")[last]}
}

// record adds a row of metrics, and now and then a snapshot of the points.
func (m *monitor) record(seconds float64, endOfStage bool) {
	t := m.trainer
	if m.uniform == nil {
		m.uniform = graph.Columns(t.Model.Domain.Dim(), uniformPoints)
		t.Model.Domain.Sample(domain.NewSequence(domain.Sobol, len(m.uniform), domain.Seed(0, "metrics")), m.uniform)
		m.slices = project(t.Model.Domain, m.uniform)
	}
	squares := make([]float64, uniformPoints)
	if t.loss.squares(t.Weights, m.uniform, graph.Columns(len(t.loss.blocks[0].Terms), uniformPoints), squares) != nil {
		squares[0] = math.NaN()
	}
	mean, variance := stat.MeanVariance(squares, nil)
	row := []float64{float64(t.steps), seconds, float64(t.loss.evaluations), t.lastLoss, mean, variance, wasserstein(m.slices, squares)}
	if len(m.truths) > 0 {
		e := m.errors(m.truths[0])
		row = append(row, e.MSE, e.RelL2, e.Max)
	}
	if rows := m.metrics.Rows(); rows < 3 || rows%6 == 0 || endOfStage {
		m.snapshot(t.loss.blocks[0].points)
	}
	for c, value := range append(row, t.Model.Fitted(t.Weights)...) {
		m.metrics.Columns[c] = append(m.metrics.Columns[c], value)
	}
}

func (m *monitor) snapshot(x [][]float64) {
	picks := rand.New(rand.NewPCG(0, 0)).Perm(len(x[0]))
	for _, i := range picks[:min(len(picks), snapshotPoints)] {
		m.snapshots.Columns[0] = append(m.snapshots.Columns[0], float64(m.trainer.steps))
		for c := range x {
			m.snapshots.Columns[1+c] = append(m.snapshots.Columns[1+c], x[c][i])
		}
	}
}

func (m *monitor) Persist(s state.Store) {
	for c, name := range m.metrics.Names {
		s.Growing("metrics."+name, &m.metrics.Columns[c])
	}
	s.Growing("snapshots", &m.snapshots.Columns[0])
	for c, name := range m.snapshots.Names[1:] {
		s.Growing("snapshots."+name, &m.snapshots.Columns[1+c])
	}
}

// Metrics returns the history of the training.
func (t *Trainer) Metrics() table.Table { return t.monitor.metrics }

// Snapshots returns the interior points at some of the steps.
func (t *Trainer) Snapshots() table.Table { return t.monitor.snapshots }

// Exact returns a column of exact values, or nil, for each unknown.
func (t *Trainer) Exact(x [][]float64) [][]float64 { return t.monitor.exact(x) }

// Measure returns the errors on every measure. Beyond two dimensions, where even
// points may all miss a peak, it adds those where the solution's mass lies.
func (t *Trainer) Measure() (all []Measured) {
	m, d := t.monitor, t.Model.Domain
	truths := m.truths
	if m.knowsExact() && d.Dim() > 2 && len(t.options.Measures) == 0 {
		x := massPoints(d, m.exact, 8192)
		truths = append(slices.Clone(truths), truth{"mass of u²", x, m.exact(x)})
	}
	for _, on := range truths {
		all = append(all, Measured{on.name, m.errors(on)})
	}
	return all
}

// projection is points in their order along a direction.
type projection struct {
	order     []int
	positions []float64
}

// project takes fixed directions in the box scaled to the unit cube.
func project(d *domain.Domain, x [][]float64) []projection {
	all, rng := make([]projection, 16), rand.New(rand.NewPCG(0, 0))
	for k := range all {
		p, length := projection{make([]int, len(x[0])), make([]float64, len(x[0]))}, 0.0
		for c, column := range x {
			component := rng.NormFloat64()
			floats.AddScaled(p.positions, component/(d.Max[c]-d.Min[c]), column)
			length = math.Hypot(length, component)
		}
		floats.Scale(1/length, p.positions)
		floats.Argsort(p.positions, p.order)
		all[k] = p
	}
	return all
}

// wasserstein returns the sliced 1-Wasserstein distance from the points with these masses to the same points with equal ones.
func wasserstein(projections []projection, masses []float64) (distance float64) {
	total, equal := floats.Sum(masses), 1/float64(len(masses))
	for _, p := range projections {
		excess := 0.0
		for k, i := range p.order[:len(masses)-1] {
			excess += masses[i]/total - equal
			distance += math.Abs(excess) * (p.positions[k+1] - p.positions[k])
		}
	}
	return distance / float64(len(projections))
}
