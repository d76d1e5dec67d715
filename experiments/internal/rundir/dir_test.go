package rundir

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

const rod = `
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  equations: [lap(u) = 0]
  conditions: {boundary: u = x}
  observations: measured.csv
`

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

func put(path, text string) { check(os.WriteFile(path, []byte(text), 0o666)) }

func rodConfig(t testing.TB, observed string, sets ...string) *config.Config {
	folder := t.TempDir()
	put(filepath.Join(folder, "rod.yaml"), rod)
	put(filepath.Join(folder, "measured.csv"), "x,y,u\n0.5,0.5,"+observed+"\n")
	return must(config.Load(filepath.Join(folder, "rod.yaml"), sets...))
}

func openNew(t testing.TB) *Dir {
	d := must(Open(filepath.Join(t.TempDir(), "a run"), rodConfig(t, "1")))
	t.Cleanup(func() { check(d.Close()) })
	return d
}

func reopen(t testing.TB, d *Dir) {
	check(d.Close())
	*d = *must(Open(d.Path, rodConfig(t, "1")))
}

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	if _, ok := errors.AsType[*input.Error](err); !ok {
		t.Fatalf("got %v, want an input error", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

var (
	someMetrics  = table.Table{Names: []string{"step", "loss", "parameter.k"}, Columns: [][]float64{{0, 10}, {1.0 / 3, 1e-300}, {1, 0.25}}}
	somePoints   = table.Table{Names: []string{"step", "y", "x"}, Columns: [][]float64{{0, 0}, {0.1, 0.2}, {0.3, 0.4}}}
	someWeights  = pde.Tensors{{Name: "z.weight", Shape: []int{2, 1}, Values: []float64{0.1, -2}}, {Name: "a.bias", Shape: []int{1}, Values: []float64{3}}}
	someSnapshot = state.Snapshot{"step": {10}, "adam.mean": {0.1, -1e-320}, "empty": nil}
	someResult   = Result{Format: Format, Name: "rod", Status: Done, Steps: 10, Errors: &Errors{MSE: 1, RelL2: 2, Max: 3}, Parameters: map[string]float64{"k": 0.25}}
	someFields   = []Field{
		{"u", "computed", "z = 0", []string{"x", "y"}, []float64{0, 0.1}, []float64{0.7}, []float64{0.5, -2}},
		{"", "density", "", []string{"x"}, []float64{0, 1}, nil, []float64{1, 1}},
	}
)

func wantEverything(t *testing.T, d *Dir, format int) {
	someResult := someResult
	someResult.Format = format
	run := must(Read(d.Path))
	equal(t, run.Result, someResult)
	equal(t, must(run.Metrics()), someMetrics)
	equal(t, must(run.Points()), somePoints)
	equal(t, must(run.Weights()), someWeights)
	equal(t, must(run.Fields()), someFields)
	equal(t, must(run.Settings())[0].Key.Value, "problem.coordinates.x.0")
	result, _ := d.Result()
	equal(t, result, someResult)
	wantCheckpoint(t, d, someSnapshot, false)
}

func TestEverythingComesBack(t *testing.T) {
	d := openNew(t)
	if _, err := Read(d.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a run without a result gives %v", err)
	}
	check(d.SaveMetrics(someMetrics), d.SavePoints(somePoints), d.SaveWeights(someWeights),
		d.SaveFields(someFields), d.SaveCheckpoint(someSnapshot), d.SaveResult(someResult))
	reopen(t, d)
	wantEverything(t, d, Format)

	ordinary := filepath.Join(t.TempDir(), "ordinary")
	put(ordinary, "")
	for _, entry := range must(os.ReadDir(d.Path)) {
		equal(t, must(entry.Info()).Mode(), must(os.Stat(ordinary)).Mode())
	}
}

// The fixture is never rewritten: every later release must open it.
func TestFormat1StillOpens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	check(os.CopyFS(path, os.DirFS("testdata/format1")))
	d := must(Open(path, must(config.Load(filepath.Join(path, ConfigFile)))))
	wantEverything(t, d, 1)
	check(d.Close())
}

func TestNumbersThatJSONLacks(t *testing.T) {
	d := openNew(t)
	nan, inf := math.NaN(), math.Inf(1)
	r := Result{Status: Failed, Errors: &Errors{MSE: nan, RelL2: inf, Max: 1}, Measures: []Measure{{Name: "grid", Errors: Errors{MSE: 1, RelL2: nan, Max: 2}}},
		Residuals: []Residual{{RMS: nan, Max: inf, Relative: nan}}, Parameters: map[string]float64{"k": -inf}}
	check(d.SaveResult(r), d.SaveMetrics(table.Table{Names: []string{"loss"}, Columns: [][]float64{{nan, inf}}}))
	run := must(Read(d.Path))
	equal(t, run.Result, Result{Format: Format, Name: "rod", Status: Failed, Errors: &Errors{MSE: inf, RelL2: inf, Max: 1}, Measures: []Measure{{Name: "grid", Errors: Errors{MSE: 1, RelL2: inf, Max: 2}}},
		Residuals: []Residual{{RMS: inf, Max: inf, Relative: inf}}, Parameters: map[string]float64{"k": -inf}})
	if loss := must(run.Metrics()).Column("loss"); !math.IsNaN(loss[0]) || loss[1] != inf || !math.IsNaN(r.Errors.MSE) {
		t.Errorf("loss %v, and the caller's errors %v", loss, r.Errors)
	}
}

func TestOpenRefuses(t *testing.T) {
	d := openNew(t)
	_, err := Open(d.Path, rodConfig(t, "1"))
	wantRefusal(t, err, "another process")
	check(d.Close())

	_, err = Open(d.Path, rodConfig(t, "1", "seed=7", "optimizers.0.steps=3"))
	wantRefusal(t, err, "seed: 0 there, 7 here", "optimizers.0.steps: not set there")
	_, err = Open(d.Path, rodConfig(t, "2"))
	wantRefusal(t, err, "problem.observations")
	reordered := rodConfig(t, "1")
	axes := reordered.Problem.Coordinates
	axes[0], axes[1] = axes[1], axes[0]
	_, err = Open(d.Path, reordered)
	wantRefusal(t, err, "order")

	put(d.file(resultFile), `{"format": 99, "status": {}}`)
	_, err = Open(d.Path, rodConfig(t, "1"))
	wantRefusal(t, err, "newer aas")
	check(os.Remove(d.file(ConfigFile)))
	_, err = Open(d.Path, rodConfig(t, "1"))
	wantRefusal(t, err, "lost")

	foreign := t.TempDir()
	put(filepath.Join(foreign, ConfigFile), rod)
	_, err = Open(foreign, rodConfig(t, "1"))
	wantRefusal(t, err, "not a run directory")
	equal(t, len(must(os.ReadDir(foreign))), 1)
	_, err = Open(filepath.Join(foreign, ConfigFile), rodConfig(t, "1"))
	wantRefusal(t, err, "is a file")
}

func TestOpenAcceptsTheSameRun(t *testing.T) {
	d := openNew(t)
	for _, c := range []*config.Config{
		must(config.Load(d.file(ConfigFile))),
		rodConfig(t, "1", "sweep.seeds=4", "published.errors.AAS=1e-3"),
	} {
		equal(t, must(Check(d.Path, c)), Same)
	}
	// An older release wrote fewer keys.
	put(d.file(ConfigFile), strings.Replace(rod, "measured", "observations", 1))
	equal(t, must(Check(d.Path, rodConfig(t, "1"))), Same)
}

func TestKilledWhileCreating(t *testing.T) {
	d := openNew(t)
	for _, last := range []string{ConfigFile, "observations.csv", markerFile} {
		_ = os.Remove(d.file(ConfigFile))
		_ = os.Remove(d.file(last))
		if last == markerFile {
			check(os.Remove(d.file("observations.csv")))
		}
		put(d.file("."+last+".tmp"), "half of it")
		reopen(t, d)
		equal(t, must(Check(d.Path, rodConfig(t, "1"))), Same)
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	d := openNew(t)
	check(d.SaveCheckpoint(someSnapshot), d.SaveResult(someResult))
	for _, name := range []string{checkpointFile, resultFile} {
		check(os.Symlink("/dev/full", d.file("."+name+".tmp")))
	}
	for _, err := range []error{d.SaveCheckpoint(state.Snapshot{"step": {11}}), d.SaveResult(Result{})} {
		if err == nil || !strings.Contains(err.Error(), "no space") {
			t.Errorf("got %v", err)
		}
	}
	reopen(t, d)
	wantCheckpoint(t, d, someSnapshot, false)
	equal(t, must(Read(d.Path)).Result, someResult)
}

func TestManifest(t *testing.T) {
	dir := t.TempDir()
	m := Manifest{Format, "study", "Quick.", map[string][]string{"T": {"a < b"}}, Layout{Compare: "time=3", Size: []float64{3}}, []Job{{"runs/a", "T", "AAS", "peak", "AAS", 2}}}
	check(m.Save(dir))
	equal(t, *must(ReadManifest(dir)), m)
	m.Jobs[0].Dir = "runs/../../a"
	check(m.Save(dir))
	_, err := ReadManifest(dir)
	wantRefusal(t, err, "outside")
}

func TestOnlyAskingForMoreExtendsARun(t *testing.T) {
	const stages = "optimizers=[{method: adam, steps: 5}, {method: soap, steps: 5}]"
	automatic, recipe := openNew(t), must(Open(t.TempDir(), rodConfig(t, "1", stages)))
	defer func() { check(recipe.Close()) }()
	for _, set := range []string{"tolerance=1e-7", "effort=3"} {
		equal(t, must(Check(automatic.Path, rodConfig(t, "1", set))), Extended)
	}
	for _, set := range []string{"optimizers.0.steps=6", "optimizers.1.steps=6", "optimizers.2.method=lbfgs"} {
		equal(t, must(Check(recipe.Path, rodConfig(t, "1", stages, set))), Extended)
	}
	for _, set := range []string{"optimizers.0.steps=4", "optimizers.1.rate=1", "optimizers=[{method: adam, steps: 5}]"} {
		_, err := Check(recipe.Path, rodConfig(t, "1", stages, set))
		wantRefusal(t, err, "optimizers.")
	}
}
