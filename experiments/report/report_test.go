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
	"unicode/utf8"

	"github.com/aas-pinn/aas/experiments/config"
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
	check(t, Write(t.Context(), out, []string{dir, dir}, Layout{}, &terminal))

	contains(t, terminal.String(),
		"PINN 2.00e-3 [1.00e-3, failed] † (1 failed) 9.74e-4",
		"AAS 2.00e-6 [1.00e-6, 4.00e-6] 2.97e-5",
		awkward+" 1.00e-2 (2 missing)",
		"RAD has the lowest median. The paired test against AAS leaves 3 rows undecided.",
		"PINN on peak, seed 1: failed (the loss is NaN).", "seed 0, 2: missing.",
		"Steps run on peak: 9000 soap + 1000 broyden.", "Assumed: β = 10 & more.")
	// The ratios 0.1, 0.2 and 0.025 have mean log −2.534 and standard error 0.6113; t is 4.303.
	contains(t, read(t, out, "report.md"), "| RAD | AAS | 0.0794 [5.72e-3, 1.10] | 3 of 3 | undecided |", "undecided: 1 seed without a ratio", "undecided: one seed")
	contains(t, read(t, out, "tables", "paper-b.tex"), `RAD & {\boldmath$1$}&{\boldmath$.00\times10^{-7}$}`, `AAS & $2$&$.00\times10^{-6}$`)
	if n := strings.Count(terminal.String(), "../Paper"); n != 1 {
		t.Errorf("a study named twice appears %d times", n)
	}
	contains(t, read(t, out, "report.tex"), `=\textless{}b\textgreater{}\&\%\_\$'|`, `$\beta$`, `\toprule`)
	contains(t, read(t, out, "report.md"), `=\<b\>\&%\_\$'\|`, "(figures/paper-b.png)")
	contains(t, read(t, out, "summary.csv"), ",'"+awkward+",", "PINN,mse,0.002,0.001,inf,0.000974,true,71,5e+06,3,1,0,0")
	contains(t, read(t, out, "runs.csv"), "PINN,mse,1,failed,inf")
	page := read(t, out, "report.html")
	contains(t, page, "=&lt;b&gt;&amp;", `src="data:image/svg`)
	if strings.Contains(page, "<b>") || strings.Count(page, "src=") != strings.Count(page, `src="data:`) {
		t.Error("the page holds a user's markup, or needs another file")
	}
	for _, name := range []string{"error.png", "time.svg", "variance.pdf", "wasserstein.csv", "evaluations.png"} {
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
	studies, err := collect([]string{dir}, Layout{})
	check(t, err)
	s := studies[0]
	if want := []string{"aas, sampler.beta=0.5", "aas, sampler.beta=2", "uniform"}; !slices.Equal(s.rows, want) {
		t.Fatalf("rows %q, want %q", s.rows, want)
	}
	if c := s.cell(s.rows[0], "peak"); c.scores() != (spread{0.25, 0.25, 0.25, 2}) || c.published != 0 {
		t.Errorf("without a truth, got %v beside %v; want the largest relative residual alone", c.scores(), c.published)
	}
}

func TestReplacesOnlyItsOwnFiles(t *testing.T) {
	first, second, out := t.TempDir(), t.TempDir(), t.TempDir()
	storeStudy(t, first, "first", []string{"a"}, [][]float64{{1}})
	storeStudy(t, second, "second", []string{"a"}, [][]float64{{0}})
	check(t, Write(t.Context(), out, []string{first}, Layout{}, io.Discard))
	edited := filepath.Join(out, "figures", "first_peak_error.csv")
	check(t, os.WriteFile(edited, []byte("mine"), 0o666), Write(t.Context(), out, []string{second}, Layout{}, io.Discard))
	if left, _ := filepath.Glob(filepath.Join(out, "figures", "*")); !slices.Equal(left, []string{edited}) {
		t.Errorf("left %q, want only the edited file", left)
	}
	refused(t, Write(t.Context(), out, []string{first}, Layout{}, io.Discard), "was not written by a report")
	contains(t, read(t, edited), "mine")
	contains(t, read(t, out, "report.md"), "## second")
}

func TestWrongInput(t *testing.T) {
	dir := t.TempDir()
	refused(t, Write(t.Context(), dir, []string{dir}, Layout{}, io.Discard), "holds no run")
	refused(t, Write(t.Context(), dir, []string{filepath.Join(dir, "absent")}, Layout{}, io.Discard), "no such directory")
	refused(t, Figures(&rundir.Run{Path: dir}, "pgn"), `"png"`)
}

func TestFiguresOfARun(t *testing.T) {
	for want, m := range map[string]made{
		"error loss parameters variance wasserstein": {mse: 1e-6, status: rundir.Done},
		"loss parameters variance wasserstein":       {status: rundir.Failed},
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
	seed := func(status rundir.Status, x, y []float64) curve { return curve{x, y, status} }
	s := overSeeds([]curve{
		seed(rundir.Done, []float64{0, 1, 2, 3}, []float64{8, 8, 8, 8}),
		seed(rundir.Done, []float64{0, 2}, []float64{16, 1}),
		seed(rundir.Failed, []float64{0, 1}, []float64{2, 2}),
	})
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }
	if !slices.EqualFunc(s.Y, []float64{8, 4, 8, 8}, near) || !slices.Equal(s.Low, []float64{2, 2, 1, 1}) || !slices.Equal(s.High, []float64{16, 8, 8, 8}) {
		t.Errorf("got %+v", s)
	}
}

// arranged reads a study without drawing it.
func arranged(t *testing.T, dir string, layout Layout) *study {
	t.Helper()
	studies, err := collect([]string{dir}, layout)
	check(t, err)
	return studies[0]
}

func TestOnlyThePairedTestNamesAWinner(t *testing.T) {
	dir := t.TempDir()
	storeStudy(t, dir, "t", []string{"AAS", "good", "bad"}, [][]float64{{1e-4, 2e-4, 3e-4}, {1e-6, 2.1e-6, 3e-6}, {1e-2, 2e-2, 3.1e-2}})
	s := arranged(t, dir, Layout{})
	contains(t, s.outcome(s.all())[0], "AAS is beaten by good. AAS beats bad.")
	for _, c := range s.all() {
		for i := range c.trials {
			c.trials[i].status = rundir.Unreliable
		}
	}
	contains(t, s.outcome(s.all())[0], "no run is reliable")
	contains(t, s.comparisons()[0].verdict(), "undecided")
}

func TestRowsAtEqualCostAndByTolerance(t *testing.T) {
	run := func(seconds, errs []float64) trial {
		metrics := table.Table{Names: []string{"seconds", "rel_l2"}, Columns: [][]float64{seconds, errs}}
		return trial{status: rundir.Done, run: &rundir.Run{}, metrics: func() (table.Table, error) { return metrics, nil }}
	}
	fast, slow := run([]float64{1, 2}, []float64{1, 3e-3}), run([]float64{1, 3, 4, 5}, []float64{1e-2, 1e-4, 1e-1, 1e-6})
	for compare, want := range map[string]string{
		"time":           "relative L2 error at 2.00 s: 3.00e-3 1.00e-3",
		"time=5":         "relative L2 error at 5.00 s: 3.00e-3 1.00e-6",
		"tolerance":      "seconds to relative L2 error 1.00e-2: 2.00 5.00",
		"tolerance=1e-5": "seconds to relative L2 error 1.00e-5: never 5.00",
	} {
		basis, amount, err := Layout{Compare: compare}.Basis()
		check(t, err)
		h := newHeadline(relL2, []trial{fast, slow}, basis, amount)
		contains(t, fmt.Sprintf("%s: %s %s", h.label, h.format(h.of(fast)), h.format(h.of(slow))), want)
	}
}

func TestLabelsOrderAndReference(t *testing.T) {
	dir := t.TempDir()
	storeStudy(t, dir, "t", []string{"k=1", "k=2", "AAS"}, [][]float64{{1}, {2}, {3}})
	s := arranged(t, dir, Layout{Labels: []string{"k=2=k=two", "peak=P"}, Order: []string{"AAS", "k=2"}, Reference: "k=two"})
	contains(t, fmt.Sprint(s.rows, s.columns, s.reference(s.all()).row), "[AAS k=two k=1] [P]k=two")
	for cause, layout := range map[string]Layout{
		`named "k=3"`: {Reference: "k=3"}, "is taken": {Labels: []string{"k=1=AAS"}}, "old=new": {Labels: []string{"no=yes"}},
		"the lower first": {YLim: []float64{1, 0}}, "above 0": {Compare: "time=-1"},
	} {
		_, err := collect([]string{dir}, layout)
		refused(t, err, cause)
	}
}

func TestTheTerminalIsNeverOverrun(t *testing.T) {
	long := strings.Repeat("wide ", 40)
	headline := sheet{Header: words("method"), Rows: [][]entry{words(long + "end")}}
	for i := range 12 {
		headline.Header = append(headline.Header, entry{Text: fmt.Sprint("problem", i), Aside: "relative L2 error"})
		headline.Rows[0] = append(headline.Rows[0], entry{Text: fmt.Sprint(i, ".5e-7"), Range: "[1.00e-7, 2.00e-7]"})
	}
	text := plainText([]section{{Title: long, Headline: headline, Notes: []string{long, strings.Repeat("x", 300)}}})
	contains(t, text, "end 0.5e-7", "11.5e-7")
	for line := range strings.Lines(text) {
		if utf8.RuneCountInString(line) > terminalWidth+1 {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestASweepUnderWayHasRunningAndQueuedSeeds(t *testing.T) {
	dir := t.TempDir()
	storeStudy(t, dir, "t", []string{"a"}, [][]float64{{1, 0, 0}})
	sweeping, err := rundir.LockStudy(dir)
	check(t, err)
	c, err := config.Load("peak")
	check(t, err)
	started, err := rundir.Open(filepath.Join(dir, "runs", "0-1"), c)
	check(t, err)
	contains(t, arranged(t, dir, Layout{}).all()[0].tally(), "(1 running, 1 queued)")
	check(t, started.Close(), sweeping.Close())
	contains(t, arranged(t, dir, Layout{}).all()[0].tally(), "(2 missing)")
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
		check(b, Write(b.Context(), out, []string{dir}, Layout{}, io.Discard))
	}
}
