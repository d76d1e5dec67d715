package experiments

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/graph/graphtest"
)

// small makes an automatic run quick.
var small = []string{"network={width: 6, depth: 2}", "sampler={method: sobol, points: 128}", "boundary_points=32"}

func smallWith(sets ...string) []string { return slices.Concat(small, sets) }

func TestATighterToleranceContinuesTheRun(t *testing.T) {
	rough, dir := run(t, "heat", smallWith("tolerance=1e-2")...)
	fine := runIn(t, dir, "heat", smallWith("tolerance=1e-4")...)
	if !rough.Converged || !fine.Converged || !(fine.Errors.RelVariation < 2e-4) || fine.Steps <= rough.Steps || !slices.Equal(fine.Stops[:1], rough.Stops[:1]) {
		t.Errorf("%+v, then %+v", rough, fine)
	}
	if again := runIn(t, dir, "heat", smallWith("tolerance=1e-3")...); again.Steps != fine.Steps || !again.Converged {
		t.Errorf("a looser tolerance gives %+v", again)
	}
}

func TestMoreEffortContinuesTheRun(t *testing.T) {
	first, dir := run(t, "heat", smallWith("tolerance=1e-9", "effort=1e-4", "correction=none")...)
	second := runIn(t, dir, "heat", smallWith("tolerance=1e-9", "effort=1e-3", "correction=none")...)
	if first.Converged || !(second.Work > 5*first.Work && second.Work < 0.025 && *second.Estimate < *first.Estimate/3) {
		t.Errorf("%+v, then %+v", first, second)
	}
}

func TestMoreStepsOrStagesContinueARecipe(t *testing.T) {
	sets := smallWith("optimizers=[{method: soap, steps: 50}, {method: broyden, steps: 50}]")
	_, dir := run(t, "heat", sets...)
	for _, more := range []struct {
		set   string
		steps int
	}{{"optimizers.1.steps=80", 130}, {"optimizers.2={method: gauss-newton, steps: 3}", 133}, {"optimizers.0.steps=60", 133 + 10 + 80 + 3}} {
		sets = append(sets, more.set)
		if r := runIn(t, dir, "heat", sets...); r.Steps != more.steps || !r.Status.Finished() {
			t.Errorf("%s: %s after %d steps", more.set, r.Status, r.Steps)
		}
	}
}

func TestFromStartsAtTheStoredSolution(t *testing.T) {
	_, earlier := run(t, "heat", smallWith("tolerance=1e-3")...)
	want := predict(earlier, "u", []float64{0.3}, []float64{0.6})
	// With a rate of almost nothing, it must stay there: also in a wider network, and unscaled.
	const still = "optimizers=[{method: adam, steps: 1, rate: 1e-12}]"
	for _, set := range []string{"seed=1", "network.width=29", "scaling=none"} {
		_, dir := run(t, "heat", "from="+earlier, "sampler.method=sobol", still, set)
		graphtest.Close(t, set, predict(dir, "u", []float64{0.3}, []float64{0.6}), want, 1e-8)
	}
	// Over another span, only the network carries over.
	_, longer := run(t, "heat", "from="+earlier, "sampler.method=sobol", still, "problem.time.t=[0, 2]")
	graphtest.Close(t, "over another span", predict(longer, "u", []float64{0.3}, []float64{0.6}), want, 1e-2)
	if _, err := Check(must(config.Load("kovasznay", "from="+earlier)), Options{}); err == nil || !strings.Contains(err.Error(), "other coordinates or unknowns") {
		t.Errorf("for other unknowns: %v", err)
	}

	// The new run keeps what it needs.
	first, dir := run(t, "heat", "from="+earlier, "sampler.method=sobol", "tolerance=5e-4")
	if err := os.RemoveAll(earlier); err != nil {
		t.Fatal(err)
	}
	second := runIn(t, dir, filepath.Join(dir, rundir.ConfigFile), "tolerance=2e-4")
	if strings.HasPrefix(first.Stops[0], "soap") || !second.Converged {
		t.Errorf("%+v, then %+v", first, second)
	}
}

func TestAnAutomaticRunResumesBitForBit(t *testing.T) {
	t.Parallel()
	c := must(config.Load("inverse", "network={width: 4, depth: 2}", "sampler={points: 128, flow: {layers: 2}}", "boundary_points=32", "tolerance=1e-9", "effort=0.0012", "correction=none"))
	unbroken := finish(t, c)
	var breaks []int
	for step := 0; step < unbroken.Progress().Steps; step += 600 {
		breaks = append(breaks, step+7*(len(breaks)%2)) // at a draw of points, and between two
	}
	resumed := finish(t, c, breaks...)
	if !slices.Equal(unbroken.Trainer.Weights, resumed.Trainer.Weights) || unbroken.Progress().Work != resumed.Progress().Work {
		t.Error("the resumed run differs")
	}
	if unbroken.Trainer.Model.Network.Width == 4 {
		t.Errorf("the network never grew: %q", unbroken.Progress().Stops)
	}
}

func TestTheTruthChangesNoWeightAndNoEstimate(t *testing.T) {
	reference := filepath.Join(t.TempDir(), "reference.csv")
	if err := os.WriteFile(reference, []byte("x,t,u\n0.5,0.5,7\n0.2,0.1,3\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	c := must(config.Load("heat", "network={width: 6, depth: 2}", "sampler={points: 128, flow: {layers: 2}}", "tolerance=1e-3"))
	blind := finish(t, must(c.With("problem.exact={}")))
	for _, set := range []string{"seed=0", "problem.exact.u=100*x", "problem.reference=" + reference, "measures={few: {points: 10}}"} {
		s := finish(t, must(c.With(set)))
		if !slices.Equal(s.Trainer.Weights, blind.Trainer.Weights) || s.Progress().Estimate != blind.Progress().Estimate {
			t.Errorf("%s changes the run", set)
		}
	}
}

func TestASolutionLoadsWithoutItsDataOrItsSampler(t *testing.T) {
	_, dir := run(t, "inverse", smallWith("optimizers=[{method: adam, steps: 5}]")...)
	want, file := predict(dir, "k*u", []float64{0.3}, []float64{0.6}), filepath.Join(dir, rundir.ConfigFile)
	text := strings.Replace(string(must(os.ReadFile(file))), "sobol", "someones-own", 1)
	if err := errors.Join(os.WriteFile(file, []byte(text), 0o644), os.Remove(filepath.Join(dir, "observations.csv"))); err != nil {
		t.Fatal(err)
	}
	graphtest.Close(t, "k*u", predict(dir, "k*u", []float64{0.3}, []float64{0.6}), want, 0)
}

// The fixture was stored by the first release, and must never be remade.
func TestFormat1WithFrequenciesKeepsItsOptimizer(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1-frequencies")); err != nil {
		t.Fatal(err)
	}
	graphtest.Close(t, "u", predict(dir, "u", []float64{0.5}), []float64{0.9966074016240954}, 1e-12)
	before := must(rundir.Read(dir)).Result
	after := runIn(t, dir, filepath.Join(dir, rundir.ConfigFile), "optimizers.0.steps=45")
	if after.Steps != 45 || !(after.Errors.RelL2 < before.Errors.RelL2) {
		t.Errorf("from an error of %g to %g, after %d steps", before.Errors.RelL2, after.Errors.RelL2, after.Steps)
	}
}

// The fixture, an automatic run, was stored by a release that knew no corrections, and must never be remade.
func TestARunOfFormat2PredictsAndGoesOn(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format2")); err != nil {
		t.Fatal(err)
	}
	graphtest.Close(t, "u", predict(dir, "u", []float64{0.5}, []float64{0.5}), []float64{0.6092952385356909}, 1e-12)
	before := must(rundir.Read(dir)).Result
	after := runIn(t, dir, "heat", smallWith("tolerance=1e-8")...)
	if after.Steps < before.Steps || after.Stops[0] != before.Stops[0] || !(after.Errors.RelVariation < 2e-8) {
		t.Errorf("%+v, then %+v", before, after)
	}
}

func TestADefaultRunOfFormat1StaysARecipe(t *testing.T) {
	dir := t.TempDir()
	stored := must(must(config.Load("heat")).Recipe())
	if err := errors.Join(os.WriteFile(filepath.Join(dir, rundir.ConfigFile), stored.YAML(), 0o644),
		os.WriteFile(filepath.Join(dir, "run.json"), []byte(`{"format": 1, "name": "heat"}`), 0o644)); err != nil {
		t.Fatal(err)
	}
	if got, err := rundir.Check(dir, must(config.Load("heat"))); got != rundir.Same {
		t.Errorf("the same command gives %v, %v", got, err)
	}
}
