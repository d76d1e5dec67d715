package experiments

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/sweep"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/models/sampler"
)

func TestEveryBuiltInConfigChecks(t *testing.T) {
	for _, name := range configs.Names() {
		c := must(config.Load(name, "sampler.method=sobol"))
		if checked, err := Check(c, Options{}); err != nil || len(c.Problem.Exact) > 0 && checked.Verified == 0 {
			t.Errorf("%s: verified %d: %v", name, checked.Verified, err)
		}
	}
}

func TestEveryConfigInTheDocsChecks(t *testing.T) {
	found := 0
	for _, page := range append(must(filepath.Glob("../docs/*.md")), "../README.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllSubmatch(must(os.ReadFile(page)), -1) {
			// As if beside the built-in configs, whose data files the examples name.
			c, err := config.Parse("../configs/example.yaml", block[1])
			if found++; err == nil {
				_, err = Check(c, Options{})
			}
			if err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if found < 5 {
		t.Errorf("only %d examples found", found)
	}
}

func TestThePapersGraphsMatchTheTapeAndDifferences(t *testing.T) {
	for _, name := range []string{"peak", "two-peak", "nonlinear-10d", "plate", "kovasznay", "inverse"} {
		t.Run(name, func(t *testing.T) {
			trainer := newSolver(t, must(config.Load(name, "sampler.method=sobol", "network={depth: 3, output_scale: 1}")), 1, nil).Trainer
			m := trainer.Model
			for k, b := range m.Blocks {
				in, factors := append(b.Draw(1, 70), []float64{1}), make([]float64, len(b.Terms))
				for i, size := range trainer.Scaling.Size[k] {
					factors[i] = 1 / size
					in = append(in, factors[i:i+1])
				}
				p := must(m.Loss(b))
				graphtest.MatchesTape(t, m.Graph, p, trainer.Weights, in)
				graphtest.MatchesDifferences(t, m.Graph, p, trainer.Weights, in, func(out [][]float64) (cost float64) {
					for i, residuals := range out {
						for _, r := range residuals {
							cost += factors[i] * factors[i] * r * r
						}
					}
					return cost
				})
			}
		})
	}
}

// Each sampler goes through every optimizer, and is stopped and restored within and between the stages.
func TestResumeEndsBitForBitOnAnyThreads(t *testing.T) {
	for _, method := range sampler.Methods() {
		t.Run(method.Name(), func(t *testing.T) {
			sets := []string{
				"sampler={method: " + method.Name() + ", points: 600}", "network={width: 8, depth: 2}",
				"optimizers=[{method: adam, steps: 12}, {method: soap, steps: 25}, {method: lbfgs, steps: 9, redraw: 4}, {method: broyden, steps: 9, redraw: 4}, {method: gauss-newton, steps: 4}]",
			}
			switch method.(type) {
			case *sampler.DAS:
				sets = append(sets, "sampler={stages: 4, flow_steps: 3, flow: {layers: 2}}")
			case *sampler.AAS:
				sets = append(sets, "sampler.flow.layers=2")
			}
			c := must(config.Load("inverse", sets...))
			run := func(c *config.Config, breaks ...int) []float64 {
				s := finish(t, c, breaks...)
				return slices.Concat(s.Trainer.Weights, s.Monitor.Metrics.Column("loss"), s.Monitor.Metrics.Column("evaluations"))
			}
			unbroken := run(c)
			if !slices.Equal(unbroken, run(c, 0, 12, 20, 39, 52, 57)) {
				t.Error("the resumed run differs")
			}
			if *long && slices.Equal(unbroken, run(must(c.With("seed=1")))) {
				t.Error("another seed gives the same run")
			}
		})
	}
}

func TestTheTapeTrainsAsTheTiledExecutorDoes(t *testing.T) {
	c := must(config.Load("heat", "precision=float64", "sampler={method: sobol, points: 64}", "boundary_points=16",
		"network={width: 6, depth: 2}", "measures={few: {grid: 5}}", "optimizers=[{method: adam, steps: 5}, {method: gauss-newton, steps: 1, points: 16}]"))
	var errors []float64
	for _, backend := range []string{"tape", "tiled"} {
		errors = append(errors, must(Run(t.Context(), c, t.TempDir(), Options{Backend: backend, NoFigures: true})).Errors.RelL2)
	}
	graphtest.Close(t, "error", errors[:1], errors[1:], 1e-6)
}

func TestAASFindsThePeakInTenDimensions(t *testing.T) {
	onlyLong(t)
	if r, _ := run(t, "nonlinear-10d", "optimizers=[{method: soap, steps: 1500}]"); !(r.Errors.RelL2 < 0.03) {
		t.Errorf("the error is %g", r.Errors.RelL2)
	}
}

// The fixture was stored by the first release, and must never be remade.
func TestARunOfFormat1PredictsAndResumes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	s := must(Load(dir, Options{}))
	defer s.Close()
	graphtest.Close(t, "u", must(s.Predict([][]float64{{0.25}, {0.5}})).Column("u"), []float64{0.2075083181379244}, 1e-10)
	r := must(Run(t.Context(), must(config.Load(filepath.Join(dir, rundir.ConfigFile))), dir, Options{NoFigures: true}))
	if s.Result.Status != Interrupted || r.Status != Done || !within(r.Parameters["k"], 0.25, 1e-3) {
		t.Errorf("from %s to %s, with k = %g", s.Result.Status, r.Status, r.Parameters["k"])
	}
}

func TestEveryStudyIsPlanned(t *testing.T) {
	var files []string
	for _, study := range configs.ListStudies() {
		files = append(files, study.Name)
	}
	for _, page := range must(filepath.Glob("../docs/*.md")) {
		for _, block := range regexp.MustCompile("(?s)```yml\r?\n(.*?)```").FindAllSubmatch(must(os.ReadFile(page)), -1) {
			dir := t.TempDir()
			files = append(files, filepath.Join(dir, "study.yaml"))
			study := bytes.ReplaceAll(block[1], []byte("method: steep"), []byte("method: rad")) // the manual's own sampler
			if err := errors.Join(os.WriteFile(files[len(files)-1], study, 0o666), os.WriteFile(filepath.Join(dir, "mine.yaml"), []byte("base: heat"), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, file := range files {
		for _, quick := range []bool{false, true} {
			if plan, err := sweep.FromStudy(must(config.Open(file)), 1, quick); err != nil || len(plan.Jobs) < 6 {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}
