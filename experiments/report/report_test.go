package report

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/input"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(content)
}

// contains looks for each phrase, whatever the padding between words.
func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("no %q in\n%.3000s", phrase, text)
		}
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	var wrong *input.Error
	if !errors.As(err, &wrong) || !strings.Contains(wrong.Cause, cause) {
		t.Errorf("got %v, want an input error with %q", err, cause)
	}
}

func TestStudy(t *testing.T) {
	const awkward = `=<b>&%_$'|`
	dir, out := t.TempDir(), t.TempDir()
	storeStudy(t, dir, "../Paper "+awkward, []string{"PINN", "AAS", "RAD", awkward},
		[][]float64{{2e-3, -1, 1e-3}, {1e-6, 2e-6, 4e-6}, {1e-7, 4e-7, 1e-7}, {0, 1e-2, 0}})
	var terminal strings.Builder
	check(t, Write(out, []string{dir, dir}, &terminal))

	contains(t, terminal.String(),
		"PINN 2.00e-3 [1.00e-3, failed] † (1 failed) 9.74e-4",
		"AAS 2.00e-6 [1.00e-6, 4.00e-6] 2.97e-5",
		awkward+" 1.00e-2 (2 missing)",
		"RAD has the lowest median MSE, 1.00e-7", "AAS is beaten by RAD.",
		"PINN on peak, seed 1: failed (the loss is NaN).", "seed 0, 2: missing.", "Assumed: β = 10 & more.",
		// The ratios 0.1, 0.2 and 0.025 have mean log −2.534 and standard error 0.6113; t is 4.303.
		"RAD AAS 0.0794 [5.72e-3, 1.10] 3 of 3 undecided",
		"undecided: 1 seed without a ratio", "undecided: one seed")
	if n := strings.Count(terminal.String(), "../Paper"); n != 1 {
		t.Errorf("a study named twice appears %d times", n)
	}
	contains(t, read(t, out, "report.tex"), `=\textless{}b\textgreater{}\&\%\_\$'|`, `$\beta$`, `\toprule`)
	contains(t, read(t, out, "report.md"), `=\<b\>\&%\_\$'\|`, "(figures/paper-b_peak_points.gif)")
	contains(t, read(t, out, "summary.csv"), ",'"+awkward+",", "PINN,mse,0.002,0.001,inf,0.000974,true,71,5e+06,3,1,0,0")
	contains(t, read(t, out, "runs.csv"), "PINN,mse,1,failed,inf")
	page := read(t, out, "report.html")
	contains(t, page, "=&lt;b&gt;&amp;", `src="data:image/gif;base64,`)
	if strings.Contains(page, "<b>") || strings.Count(page, "src=") != strings.Count(page, `src="data:`) {
		t.Error("the page holds a user's markup, or needs another file")
	}
	for _, name := range []string{"error.png", "time.svg", "variance.pdf", "wasserstein.csv", "points.png", "solution-u.pdf", "density.svg"} {
		if read(t, out, "figures", "paper-b_peak_"+name) == "" {
			t.Errorf("%s is empty", name)
		}
	}
}

func TestLooseRunsAreToldApart(t *testing.T) {
	dir := t.TempDir()
	for i, m := range []made{
		{sampler: "aas", sets: []string{"sampler.beta=0.5"}},
		{sampler: "aas", sets: []string{"sampler.beta=0.5"}, seed: 1},
		{sampler: "aas", sets: []string{"sampler.beta=2"}},
		{sampler: "uniform"},
	} {
		m.status = rundir.Done
		m.store(t, filepath.Join(dir, "deep", fmt.Sprint(i)))
	}
	studies, err := collect([]string{dir})
	check(t, err)
	s := studies[0]
	if want := []string{"aas, sampler.beta=0.5", "aas, sampler.beta=2", "uniform"}; !slices.Equal(s.rows, want) {
		t.Fatalf("rows %q, want %q", s.rows, want)
	}
	if c := s.cell(s.rows[0], "peak"); c.errors() != (spread{0.25, 0.25, 0.25, 2}) || c.published != 0 {
		t.Errorf("without a truth, got %v beside %v; want the largest relative residual alone", c.errors(), c.published)
	}
}

func TestReplacesOnlyItsOwnFiles(t *testing.T) {
	first, second, out := t.TempDir(), t.TempDir(), t.TempDir()
	storeStudy(t, first, "first", []string{"a"}, [][]float64{{1}})
	storeStudy(t, second, "second", []string{"a"}, [][]float64{{0}})
	check(t, Write(out, []string{first}, io.Discard))
	edited := filepath.Join(out, "figures", "first_peak_error.csv")
	check(t, os.WriteFile(edited, []byte("mine"), 0o666), Write(out, []string{second}, io.Discard))
	if left, _ := filepath.Glob(filepath.Join(out, "figures", "*")); !slices.Equal(left, []string{edited}) {
		t.Errorf("left %q, want only the edited file", left)
	}
	refused(t, Write(out, []string{first}, io.Discard), "was not written by a report")
	contains(t, read(t, edited), "mine")
	contains(t, read(t, out, "report.md"), "## second")
}

func TestWrongInput(t *testing.T) {
	dir := t.TempDir()
	refused(t, Write(dir, []string{dir}, io.Discard), "holds no run")
	refused(t, Write(dir, []string{filepath.Join(dir, "absent")}, io.Discard), "no such directory")
	refused(t, Figures(&rundir.Run{Path: dir}, "pgn"), `"png"`)
}

func TestFiguresOfARun(t *testing.T) {
	for want, m := range map[string]made{
		"density error loss parameters points residual solution-u variance wasserstein": {mse: 1e-6, status: rundir.Done, axes: []string{"x"}, size: 8},
		"loss parameters variance wasserstein":                                          {status: rundir.Failed},
	} {
		m.sampler = "aas"
		run := m.store(t, t.TempDir())
		check(t, Figures(run, "svg"))
		entries, err := os.ReadDir(filepath.Join(run.Path, "figures"))
		check(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, strings.TrimSuffix(entry.Name(), ".svg"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestCurveOverSeeds(t *testing.T) {
	seed := func(status rundir.Status, x, y []float64) history {
		return history{table.Table{Names: []string{"x", "y"}, Columns: [][]float64{x, y}}, status}
	}
	s := overSeeds([]history{
		seed(rundir.Done, []float64{0, 1, 2, 3}, []float64{8, 8, 8, 8}),
		seed(rundir.Done, []float64{0, 2}, []float64{16, 1}),
		seed(rundir.Failed, []float64{0, 1}, []float64{2, 2}),
	}, "x", "y")
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }
	if !slices.EqualFunc(s.Y, []float64{8, 4, 8, 8}, near) || !slices.Equal(s.Low, []float64{2, 2, 1, 1}) || !slices.Equal(s.High, []float64{16, 8, 8, 8}) {
		t.Errorf("got %+v", s)
	}
}

func BenchmarkFigures(b *testing.B) {
	run := made{sampler: "aas", mse: 1e-8, status: rundir.Done, axes: []string{"x", "y"}, size: 256}.store(b, b.TempDir())
	for b.Loop() {
		check(b, Figures(run, "png"))
	}
}

func BenchmarkWrite500Runs(b *testing.B) {
	rows, errs := make([]string, 50), make([][]float64, 50)
	for i := range rows {
		rows[i] = fmt.Sprint("sampler.beta=", i)
		for seed := range 10 {
			errs[i] = append(errs[i], float64(seed+3)*math.Pow(0.8, float64(i))*1e-4)
		}
	}
	dir, out := b.TempDir(), b.TempDir()
	storeStudy(b, dir, "many", rows, errs)
	for b.Loop() {
		check(b, Write(out, []string{dir}, io.Discard))
	}
}
