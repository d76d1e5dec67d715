package report

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
)

// made describes a synthetic run of the peak problem.
type made struct {
	sampler string
	seed    int
	mse     float64 // 0 for a problem without a truth
	status  rundir.Status
	sets    []string
	axes    []string // of the points and fields; none if nil
	size    int      // of the grid
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (m made) store(t testing.TB, path string) *rundir.Run {
	t.Helper()
	c, err := config.Load("peak", append(m.sets, "sampler.method="+m.sampler, fmt.Sprint("seed=", m.seed))...)
	check(t, err)
	dir, err := rundir.Open(path, c)
	check(t, err)
	result := rundir.Result{
		Status: m.status, Sampler: m.sampler, Seed: m.seed, Steps: 10000, Seconds: float64(10*len(m.sampler) + m.seed), Evaluations: 5e6,
		Residuals: []rundir.Residual{{Relative: 0.01}, {Relative: 0.25}},
	}
	if m.status != rundir.Done {
		result.Reasons = []string{"the loss is NaN"}
	}
	if m.mse > 0 && m.status.Finished() {
		result.Errors = &rundir.Errors{MSE: m.mse, RelL2: 50 * math.Sqrt(m.mse), Max: 30 * math.Sqrt(m.mse)}
		result.Measures = []rundir.Measure{{Name: "grid", Errors: *result.Errors}}
	}
	random := rand.New(rand.NewPCG(uint64(m.seed), math.Float64bits(m.mse)))
	check(t, dir.SaveMetrics(m.metrics(random, result.Seconds)))
	if m.axes != nil {
		check(t, dir.SavePoints(m.points(random)), dir.SaveFields(m.fields()))
	}
	check(t, dir.SaveResult(result), dir.Close())
	run, err := rundir.Read(path)
	check(t, err)
	return run
}

func addRow(t *table.Table, values ...float64) {
	if t.Columns == nil {
		t.Columns = make([][]float64, len(t.Names))
	}
	for i := range t.Columns {
		t.Columns[i] = append(t.Columns[i], values[i])
	}
}

func (m made) metrics(random *rand.Rand, seconds float64) table.Table {
	t := table.Table{Names: []string{"step", "seconds", "loss", "residual_mean", "residual_variance", "wasserstein", "parameter.k"}}
	if m.mse > 0 {
		t.Names = append(t.Names, "mse", "rel_l2", "max")
	}
	for i := 0.0; i <= 100 && (i < 40 || m.status.Finished()); i++ {
		e := math.Pow(max(m.mse, 1e-12), math.Sqrt(i/100)) * math.Exp(0.2*random.NormFloat64())
		addRow(&t, 100*i, seconds*i/100, 1e3*e, 1e4*e, 1e9*e*e, 0.5*math.Pow(e, 0.1), 0.25+math.Sqrt(e), e, 50*math.Sqrt(e), 30*math.Sqrt(e))
	}
	return t
}

func (m made) points(random *rand.Rand) table.Table {
	t := table.Table{Names: append([]string{"step"}, m.axes...)}
	for stage := range max(m.size/12, 2) {
		for range 8 * m.size {
			x, y := 2*random.Float64()-1, 2*random.Float64()-1
			if random.IntN(stage+3) > 2 {
				x, y = 0.5+0.08*random.NormFloat64(), 0.5+0.08*random.NormFloat64()
			}
			addRow(&t, 500*float64(stage), x, y)
		}
	}
	return t
}

func (m made) fields() (fields []rundir.Field) {
	grid := make([]float64, m.size)
	for i := range grid {
		grid[i] = 2*float64(i)/float64(m.size-1) - 1
	}
	for _, kind := range []string{"computed", "exact", "error", "residual", "density"} {
		f, ys := rundir.Field{Kind: kind, Axes: m.axes, X: grid}, []float64{0.5}
		if len(m.axes) == 2 {
			f.Y, ys, f.Slice = grid, grid, "x₃ = 0"
		}
		for _, y := range ys {
			for _, x := range grid {
				peak, ripple := math.Exp(-30*((x-0.5)*(x-0.5)+(y-0.5)*(y-0.5))), 3e-5*math.Sin(9*x)*math.Cos(5*y)
				v := map[string]float64{"computed": peak + ripple, "exact": peak, "error": ripple, "residual": 1e3 * ripple, "density": 0.02 + 40*peak}[kind]
				if math.Hypot(x+0.4, y+0.4) < 0.3 {
					v = math.NaN()
				}
				f.Values = append(f.Values, v)
			}
		}
		if kind != "residual" && kind != "density" {
			f.Name = "u"
		}
		fields = append(fields, f)
	}
	return fields
}

// storeStudy makes a study with one problem; an error of -1 is a failed seed, and 0 a missing one.
func storeStudy(t testing.TB, dir, title string, rows []string, errs [][]float64) {
	t.Helper()
	lock, err := rundir.LockStudy(dir)
	check(t, err)
	manifest := rundir.Manifest{Name: "study", Notes: map[string][]string{title: {"Assumed: β = 10 & more."}}}
	for i, row := range rows {
		for seed, e := range errs[i] {
			job := rundir.Job{Dir: fmt.Sprintf("runs/%d-%d", i, seed), Table: title, Row: row, Column: "peak", Published: row, Seed: seed}
			manifest.Jobs = append(manifest.Jobs, job)
			m := made{sampler: "uniform", seed: seed, mse: e, status: rundir.Done}
			if row == "AAS" {
				m.sampler, m.axes, m.size = "aas", []string{"x", "y"}, 8
			}
			if e < 0 {
				m.status, m.mse = rundir.Failed, 1e-2
			}
			if e != 0 {
				m.store(t, filepath.Join(dir, job.Dir))
			}
		}
	}
	check(t, manifest.Save(dir), lock.Close())
}
