package cli

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"aas": Main, "mine": mine}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(e *testscript.Env) error { e.Setenv("SLURM_CONF", os.Getenv("SLURM_CONF")); return nil },
		Condition: func(string) (bool, error) { // [slurm] holds under .ci/slurm, never on a real cluster
			conf, _ := os.ReadFile(os.Getenv("SLURM_CONF"))
			return bytes.Contains(conf, []byte("ClusterName=aas-test")), nil
		},
	})
}

func status(t *testing.T, err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		t.Fatal(err)
	}
	return 0
}

const sound = `problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  define: {f: 1}
  equations:
    - lap(u) = f
  conditions:
    boundary: u = 0
sampler: {method: sobol, points: 1e3}
`

func TestWrongInputGetsStatus2WithFileLineAndCause(t *testing.T) {
	const disc = "{ball: {center: [%], radius: 3}}}\n  define"
	for _, c := range [][4]string{ // the text to replace, its replacement, the line, and the cause
		{"sampler:", "samplr:", "8", `did you mean "sampler"`},
		{"points: 1e3", "points: 2.5", "8", "2.5"},
		{"points: 1e3", "points: 5, points: 6", "8", "points"},
		{"points: 1e3", "beta: 1", "8", "aas"},
		{"sobol, points: 1e3", "aas, beta: -1", "8", "at least 0"},
		{"sobol, points: 1e3", "density, formula: residul", "8", `did you mean "residual"`},
		{"sobol, points: 1e3", "rad, points: 1e6, candidates: 1000", "", "fewer points"},
		{"sampler", "boundary_points: 0\nsampler", "8", "at least 1"},
		{"sampler", "weights: {boundary: -1}\nsampler", "8", "at least 0"},
		{"sampler", "weights: {boundaryy: 2}\nsampler", "8", `did you mean "boundary"`},
		{"sampler", "network: {width: 1024, depth: 32}\nsampler", "", "weights"},
		{"sampler", "network: {width: 200}\noptimizers: [{method: gauss-newton}]\nsampler", "", "smaller network"},
		{"x: [0, 1]", "x: [1, 0]", "2", "reversed or empty"},
		{"x: [0, 1]", "x: [1, 1]", "2", "reversed or empty"},
		{"{f: 1}", "{f: g, g: f}", "3", "circular"},
		{"{f: 1}", "{f: 1, x: 2}", "3", "already the name"},
		{"{f: 1}", "{f: 1, unused: 2x}", "3", "2*x"},
		{"= f", "= ff", "5", `did you mean "f"`},
		{"= f", "= x²", "5", "^"},
		{"= f", "= x//2", "5", "one /"},
		{"= f", "= ln(x)", "5", "as log"},
		{"= f", "= manufactured", "5", "exact"},
		{"= f", "= dn(u)", "5", "needs a boundary"},
		{"lap(u) = f", "lap(u)", "5", "= sign"},
		{"lap(u) = f", "x = f", "5", "no unknown"},
		{"lap(u) = f", "u_xxxxyyyy = f", "5", "order 6"},
		{"boundary:", "z.min:", "7", "z.min"},
		{"boundary:", "x.min:", "5", "conditions are missing"},
		{"  conditions:\n    boundary: u = 0\n", "", "5", "conditions are missing"},
		{"lap(u) = f", "u_t = lap(u)\n  time: {t: [0, 1]}", "5", "initial"},
		{"define", "holes: {h: " + strings.Replace(disc, "%", "0, 0", 1), "", "domain"},
		{"u = 0", "u = 0\n    h: u = 1\n  holes: {h: {ball: {center: [9, 9], radius: 1}}}", "8", "h"},
		{"define", "unknowns: [u, v]\n  define", "3", "v is in no equation"},
		{"define", "observations: none.csv\n  define", "3", "none.csv"},
		{sound, "", "", "empty"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "p.yaml"), []byte(strings.Replace(sound, c[0], c[1], 1)), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, command := range []string{"check", "run"} {
			cmd := exec.Command("aas", command, "p.yaml")
			cmd.Dir = dir
			out, err := cmd.CombinedOutput()
			if text := string(out); status(t, err) != exitWrongInput || !strings.Contains(text, "p.yaml:"+c[2]) || !strings.Contains(text, c[3]) {
				t.Errorf("%s with %q: %v: %s", command, c[1], err, out)
			}
		}
		if _, err := os.Stat(filepath.Join(dir, runs)); err == nil {
			t.Errorf("%q left a run directory", c[1])
		}
	}
}

func TestOnlyAnAutomaticRunHasAStatusForUnreliable(t *testing.T) {
	for set, want := range map[string]int{"effort=1e-6": exitUnreliable, "optimizers=[{method: adam, steps: 1}]": 0} {
		out, err := exec.Command("aas", "run", "heat", "--out", t.TempDir(), "--no-figures", "--set", set).CombinedOutput()
		if status(t, err) != want || !strings.Contains(string(out), "unreliable: the estimated error of u") {
			t.Errorf("%s: %v: %s", set, err, out)
		}
	}
}

// Signals of both kinds come at random moments, also during start-up and saving.
func TestAKilledRunEndsAsAnUnbrokenOne(t *testing.T) {
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("needs signals and seconds")
	}
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	command := func(out, threads string) *exec.Cmd {
		return exec.Command("aas", "run", "inverse", "--out", filepath.Join(dir, out), "--threads", threads, "--no-figures",
			"--set", "network={width: 8, depth: 3}", "--set", "sampler.flow.layers=2", "--set", "optimizers.0.steps=1500", "--set", "optimizers.1.steps=20")
	}
	start := time.Now()
	if out, err := command("unbroken", "2").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for kills, span := 0, time.Since(start)/10; ; kills++ {
		cmd := command("broken", []string{"1", "2"}[kills%2])
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		signal := []os.Signal{syscall.SIGKILL, syscall.SIGTERM, os.Interrupt}[kills%3]
		timer := time.AfterFunc(time.Duration(rng.Float64()*float64(span)*(1+float64(kills)/20)), func() { _ = cmd.Process.Signal(signal) })
		code := status(t, cmd.Wait())
		if timer.Stop(); code == 0 {
			t.Log(kills, "kills")
			break
		} else if code != exitInterrupted && code != -1 {
			t.Fatalf("exit status %d after %v", code, signal)
		}
	}
	for _, file := range []string{"weights.safetensors", "points.safetensors"} {
		want, err := os.ReadFile(filepath.Join(dir, "unbroken", file))
		if got, _ := os.ReadFile(filepath.Join(dir, "broken", file)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs: %v", file, err)
		}
	}
}

// layers lists the packages in order. Each may import only those before it.
var layers = strings.Fields(`internal/numeric internal/registry
	graph/internal/kernel graph/internal/kernel/gen graph/state graph/machine graph/internal/dense graph/linear graph graph/tiled graph/graphtest graph/optim
	models/input models/spline models/formula models/internal/sequence models/domain models/network models/flow models/pde models/sampler models/weighting plots configs
	experiments/internal/table experiments/train experiments/evaluate experiments/solve experiments/config experiments/internal/problemtest experiments/internal/rundir
	experiments/internal/onnx experiments/internal/stored experiments/internal/figures experiments/sweep
	experiments/report experiments experiments/internal/references experiments/internal/calibration experiments/cli cmd/aas`)

func TestImportsRunOneWayAndEveryPackageIsDocumented(t *testing.T) {
	const module = "github.com/aas-pinn/aas/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{len .Doc}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		own := slices.Index(layers, strings.TrimPrefix(words[0], module))
		if own < 0 || words[1] == "0" {
			t.Errorf("%s has no layer, or no package comment", words[0])
		}
		for _, imported := range words[2:] {
			if name, ours := strings.CutPrefix(imported, module); ours && slices.Index(layers, name) > own {
				t.Errorf("%s imports %s, which lies above it", words[0], name)
			}
		}
	}
}
