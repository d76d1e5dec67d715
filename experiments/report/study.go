package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// study is one table of results: methods in rows, problems in columns.
type study struct {
	title, preface string
	notes          []string
	layout         Layout
	rows, columns  []string
	cells          map[[2]string]*cell
}

// cell is the seeds of one method on one problem.
type cell struct {
	row, column  string
	trials       []trial
	headline     headline
	publishedKey string
	published    float64 // 0 if there is none
}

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

func trialsOf(cells []*cell) (trials []trial) {
	for _, c := range cells {
		trials = append(trials, c.trials...)
	}
	return trials
}

// chooseHeadlines gives each column its headline, and each cell its published figure.
func (s *study) chooseHeadlines() {
	basis, amount, _ := s.layout.Basis() // it has been validated
	for _, name := range s.columns {
		cells := s.column(name)
		trials := trialsOf(cells)
		settings := firstSettings(trials)
		published, _ := settings.Get("published.metric")
		m := chooseMetric(trials, published)
		h := newHeadline(m, trials, basis, amount)
		for _, c := range cells {
			c.headline = h
			for _, e := range settings {
				if basis == "" && m.read != nil && strings.EqualFold(e.Key.Value, "published.errors."+c.publishedKey) {
					c.published, _ = strconv.ParseFloat(e.Value, 64) // it was a number when the run read it
				}
			}
		}
	}
}

// firstSettings returns the first config that can be read.
func firstSettings(trials []trial) config.Settings {
	for _, t := range trials {
		if t.run == nil {
			continue
		}
		if settings, err := t.run.Settings(); err == nil {
			return settings
		}
	}
	return nil
}

// reference returns the cell that the others of a column are compared with: the row
// that the layout names, else that named AAS, else the first that samples by AAS, else the first.
func (s *study) reference(cells []*cell) *cell {
	for _, name := range []string{s.layout.Reference, "aas"} {
		if i := slices.IndexFunc(cells, func(c *cell) bool { return strings.EqualFold(c.row, name) }); i >= 0 {
			return cells[i]
		}
	}
	return cells[max(slices.IndexFunc(cells, (*cell).isAAS), 0)]
}

func (c *cell) isAAS() bool {
	return slices.ContainsFunc(c.trials, func(t trial) bool { return t.run != nil && t.run.Result.Sampler == "aas" })
}

// ranked returns the cells from the lowest median to those without one.
func ranked(cells []*cell) []*cell {
	return slices.SortedStableFunc(slices.Values(cells), func(a, b *cell) int {
		return compareErrors(a.scores().median, b.scores().median)
	})
}

// scores returns the headline over the seeds.
func (c *cell) scores() spread { return over(c.trials, c.headline.of) }

// typical returns the finished seed with the median score, or else one that is under way.
func (c *cell) typical() (trial, bool) {
	solved := slices.DeleteFunc(slices.Clone(c.trials), func(t trial) bool { return !t.status.Finished() })
	slices.SortStableFunc(solved, func(a, b trial) int { return compareErrors(c.headline.of(a), c.headline.of(b)) })
	if len(solved) > 0 {
		return solved[len(solved)/2], true
	}
	for _, t := range c.trials {
		if t.run != nil && t.status != rundir.Failed {
			return t, true
		}
	}
	return trial{}, false
}

// cost returns the spread of a value over the seeds that trained to their end.
func (c *cell) cost(value func(rundir.Result) float64) spread {
	return over(c.trials, func(t trial) float64 {
		if !t.status.Finished() {
			return math.NaN()
		}
		return value(t.run.Result)
	})
}

func seconds(r rundir.Result) float64     { return r.Seconds }
func evaluations(r rundir.Result) float64 { return float64(r.Evaluations) }

func over(trials []trial, value func(trial) float64) spread {
	values := make([]float64, len(trials))
	for i, t := range trials {
		values[i] = value(t)
	}
	return spreadOf(values)
}

func (c *cell) missesPaper() bool { return c.published > 0 && c.scores().median > c.published }

func (c *cell) count(status rundir.Status) (n int) {
	for _, t := range c.trials {
		if t.status == status {
			n++
		}
	}
	return n
}

// trusted tells whether any seed has ended with an answer that can be relied on.
func (c *cell) trusted() bool { return c.count(rundir.Done) > 0 }
