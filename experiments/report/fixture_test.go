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
	result.Stages = []rundir.Stage{{Method: "soap", Steps: 9000}, {Method: "broyden", Steps: 1000}}
	if m.status != rundir.Done {
		result.Reasons = []string{"the loss is NaN"}
	}
	if m.mse > 0 && m.status.Finished() {
		result.Errors = &rundir.Errors{MSE: m.mse, RelL2: 50 * math.Sqrt(m.mse), Max: 30 * math.Sqrt(m.mse)}
		result.Measures = []rundir.Measure{{Name: "grid", Errors: *result.Errors}}
	}
	random := rand.New(rand.NewPCG(uint64(m.seed), math.Float64bits(m.mse)))
	check(t, dir.SaveMetrics(m.metrics(random, result.Seconds)))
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
	t := table.Table{Names: []string{"step", "seconds", "evaluations", "loss", "residual_mean", "residual_variance", "wasserstein", "parameter.k"}}
	if m.mse > 0 {
		t.Names = append(t.Names, "mse", "rel_l2", "max")
	}
	for i := 0.0; i <= 100 && (i < 40 || m.status.Finished()); i++ {
		e := math.Pow(max(m.mse, 1e-12), math.Sqrt(i/100)) * math.Exp(0.2*random.NormFloat64())
		addRow(&t, 100*i, seconds*i/100, 5e4*i, 1e3*e, 1e4*e, 1e9*e*e, 0.5*math.Pow(e, 0.1), 0.25+math.Sqrt(e), e, 50*math.Sqrt(e), 30*math.Sqrt(e))
	}
	return t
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
				m.sampler = "aas"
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
