package report

import (
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// study is one table of results: methods in rows, problems in columns.
type study struct {
	title         string
	notes         []string
	rows, columns []string
	cells         map[[2]string]*cell
}

// cell is the seeds of one method on one problem.
type cell struct {
	row, column  string
	trials       []trial
	metric       metric
	publishedKey string
	published    float64 // 0 if there is none
}

// trial is one seed of a cell.
type trial struct {
	dir     string
	seed    int
	status  rundir.Status
	reasons []string
	run     *rundir.Run // nil if missing or unreadable
}

// The statuses of a trial without a result.
const (
	missing    rundir.Status = "missing"
	unreadable rundir.Status = "unreadable"
)

// metric is a measure of error.
type metric struct {
	key, label string
	read       func(rundir.Errors) float64
}

var (
	mse          = metric{"mse", "MSE", func(e rundir.Errors) float64 { return e.MSE }}
	relL2        = metric{"rel_l2", "relative L2 error", func(e rundir.Errors) float64 { return e.RelL2 }}
	maxError     = metric{"max", "maximum error", func(e rundir.Errors) float64 { return e.Max }}
	errorMetrics = []metric{mse, relL2, maxError}
	// Where no truth is known, the estimate stands in, or for runs of format 1 the residual.
	estimate = metric{key: "estimate", label: "estimated error"}
	residual = metric{key: "residual", label: "relative residual"}
)

func (s *study) add(row, column, published string, t trial) {
	if s.cells == nil {
		s.cells = map[[2]string]*cell{}
	}
	if !slices.Contains(s.rows, row) {
		s.rows = append(s.rows, row)
	}
	if !slices.Contains(s.columns, column) {
		s.columns = append(s.columns, column)
	}
	if s.cell(row, column) == nil {
		s.cells[[2]string{row, column}] = &cell{row: row, column: column, publishedKey: published}
	}
	c := s.cell(row, column)
	c.trials = append(c.trials, t)
}

// cell returns nil where the study has no job.
func (s *study) cell(row, column string) *cell { return s.cells[[2]string{row, column}] }

// column returns the cells of a problem in the order of the rows.
func (s *study) column(name string) (cells []*cell) {
	for _, row := range s.rows {
		if c := s.cell(row, name); c != nil {
			cells = append(cells, c)
		}
	}
	return cells
}

// all returns the cells, problem by problem.
func (s *study) all() (cells []*cell) {
	for _, name := range s.columns {
		cells = append(cells, s.column(name)...)
	}
	return cells
}

// chooseMetrics gives each column its headline, and each cell its published figure.
func (s *study) chooseMetrics() {
	for _, name := range s.columns {
		cells := s.column(name)
		var trials []trial
		for _, c := range cells {
			trials = append(trials, c.trials...)
		}
		paper, headline := publishedOf(trials), relL2
		if slices.ContainsFunc(trials, func(t trial) bool { return t.status.Finished() && t.run.Result.Errors == nil }) {
			paper, headline = config.Published{}, estimate
			if slices.ContainsFunc(trials, func(t trial) bool { return t.status.Finished() && t.run.Result.Estimate == nil }) {
				headline = residual
			}
		} else if paper.Metric == mse.key {
			headline = mse
		}
		for _, c := range cells {
			c.metric = headline
			for _, figure := range paper.Errors {
				if strings.EqualFold(figure.Key.Value, c.publishedKey) {
					c.published = figure.Value
				}
			}
		}
	}
}

// publishedOf returns the paper's figures from the first config that can be read.
func publishedOf(trials []trial) config.Published {
	for _, t := range trials {
		if t.run == nil {
			continue
		}
		if c, err := t.run.Config(); err == nil {
			return c.Published
		}
	}
	return config.Published{}
}

// reference returns the cell that the others of a column are compared with:
// the row named AAS, else the first that samples by AAS, else the first.
func reference(cells []*cell) *cell {
	if i := slices.IndexFunc(cells, func(c *cell) bool { return strings.EqualFold(c.row, "aas") }); i >= 0 {
		return cells[i]
	}
	return cells[max(slices.IndexFunc(cells, (*cell).isAAS), 0)]
}

func (c *cell) isAAS() bool {
	return slices.ContainsFunc(c.trials, func(t trial) bool { return t.run != nil && t.run.Result.Sampler == "aas" })
}

// ranked returns the cells from the lowest median error to those without one.
func ranked(cells []*cell) []*cell {
	return slices.SortedStableFunc(slices.Values(cells), func(a, b *cell) int {
		return compareErrors(a.errors().median, b.errors().median)
	})
}

// errors returns the headline error over the seeds.
func (c *cell) errors() spread {
	return c.over(func(t trial) float64 { return t.headline(c.metric) })
}

// cost returns the spread of a value over the seeds that trained to their end.
func (c *cell) cost(value func(rundir.Result) float64) spread {
	return c.over(func(t trial) float64 {
		if !t.status.Finished() {
			return math.NaN()
		}
		return value(t.run.Result)
	})
}

func seconds(r rundir.Result) float64     { return r.Seconds }
func evaluations(r rundir.Result) float64 { return float64(r.Evaluations) }

func (c *cell) over(value func(trial) float64) spread {
	values := make([]float64, len(c.trials))
	for i, t := range c.trials {
		values[i] = value(t)
	}
	return spreadOf(values)
}

func (c *cell) missesPaper() bool { return c.published > 0 && c.errors().median > c.published }

func (c *cell) count(status rundir.Status) (n int) {
	for _, t := range c.trials {
		if t.status == status {
			n++
		}
	}
	return n
}

// score returns an error of the trial: +Inf if it failed, NaN if it has no result yet.
func (t trial) score(read func(rundir.Result) float64) float64 {
	switch {
	case t.status.Finished():
		return read(t.run.Result)
	case t.status == rundir.Failed:
		return math.Inf(1)
	}
	return math.NaN()
}

func (t trial) headline(m metric) float64 {
	return t.score(func(r rundir.Result) (worst float64) {
		switch {
		case m.key == estimate.key:
			return *r.Estimate
		case m.key != residual.key:
			return m.read(*r.Errors)
		case len(r.Residuals) == 0:
			return math.NaN()
		}
		for _, term := range r.Residuals {
			worst = max(worst, term.Relative)
		}
		return worst
	})
}

// measure returns an error on the points of that name.
func (t trial) measure(name string, m metric) float64 {
	return t.score(func(r rundir.Result) float64 {
		for _, measure := range r.Measures {
			if measure.Name == name {
				return m.read(measure.Errors)
			}
		}
		return math.NaN()
	})
}

// trouble returns the status with its reasons. Those of an unreliable seed are left to runs.csv.
func (t trial) trouble() string {
	if len(t.reasons) == 0 || t.status == rundir.Unreliable {
		return string(t.status)
	}
	return string(t.status) + " (" + strings.Join(t.reasons, "; ") + ")"
}
