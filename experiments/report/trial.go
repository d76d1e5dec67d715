package report

import (
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
)

// trial is one seed of a cell.
type trial struct {
	dir     string
	seed    int
	status  rundir.Status
	reasons []string
	run     *rundir.Run                 // nil without a result
	metrics func() (table.Table, error) // read once
}

// The statuses of a trial without a result.
const (
	queued     rundir.Status = "queued"
	missing    rundir.Status = "missing"
	unreadable rundir.Status = "unreadable"
)

func readTrial(dir string) trial {
	t := trial{dir: dir, metrics: func() (table.Table, error) { return table.Table{}, nil }}
	run, err := rundir.Read(dir)
	switch {
	case err == nil:
		t.run = run
		t.seed = run.Result.Seed
		t.status = run.Result.Status
		t.reasons = run.Result.Reasons
		t.metrics = sync.OnceValues(run.Metrics)
	case !errors.Is(err, fs.ErrNotExist):
		t.status = unreadable
		t.reasons = []string{err.Error()}
	case rundir.InUse(dir):
		t.status = rundir.Running
	default:
		t.status = missing
	}
	return t
}

// score returns a figure of the trial: +Inf if it failed, NaN if it has no result yet.
func (t trial) score(read func(rundir.Result) float64) float64 {
	switch {
	case t.status.Finished():
		return read(t.run.Result)
	case t.status == rundir.Failed:
		return math.Inf(1)
	}
	return math.NaN()
}

// final returns the error with which the trial ended.
func (t trial) final(m metric) float64 {
	return t.score(func(r rundir.Result) (worst float64) {
		switch {
		case m.Column == estimate.Column:
			return *r.Estimate
		case m.Column != residual.Column:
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

// curve is the course of one metric in one trial.
type curve struct {
	x, y   []float64
	status rundir.Status
}

// curve returns a metric against another. Of a run in windows only the last row is about the whole solution.
func (t trial) curve(along, of figures.Column) curve {
	metrics, _ := t.metrics() // the gallery tells of a file that cannot be read
	c := curve{status: t.status}
	c.x, c.y = figures.Recorded(metrics, along, of)
	if last := len(c.x) - 1; last > 0 && t.run.Result.Windows != nil {
		c.x, c.y = c.x[last:], c.y[last:]
	}
	return c
}

// at returns y where x has that value, between the records on either side. Past its end a
// finished run keeps its last value, and a failed one is the worst. Before its start there is none.
func (c curve) at(x float64) float64 {
	i, hit := slices.BinarySearch(c.x, x)
	switch {
	case hit:
		return c.y[i]
	case i == len(c.x) && c.status == rundir.Failed:
		return math.Inf(1)
	case i == 0, i == len(c.x) && !c.status.Finished():
		return math.NaN()
	case i == len(c.x):
		return c.y[i-1]
	}
	share := (x - c.x[i-1]) / (c.x[i] - c.x[i-1])
	return math.Pow(c.y[i-1], 1-share) * math.Pow(c.y[i], share) // straight on a logarithmic axis
}

// reaches returns the x of the first record from which y stays within a level; +Inf if it does not end there.
func (c curve) reaches(level float64) float64 {
	first := math.Inf(1)
	for i := len(c.y) - 1; i >= 0 && c.y[i] <= level; i-- {
		first = c.x[i]
	}
	return first
}
