package config

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/sampler"
)

// minimal has three lines, so what follows it starts at line 4.
const minimal = "problem:\n  coordinates: {x: [0, 1]}\n  equations: u_xx = 1\n"

const rich = `problem:
  coordinates: {y: [-1, 2*pi], n: {size: 3, range: [0, max(1, min(2, 3))]}}
  time: {t: [0, 1]}
  holes:
    core: &core {ball: {center: [0, 0], radius: 1}}
    twin: *core
    tri: {polygon: [[0, 0], [1, 0], [0, 1]]}
  define: {v: max(y, t), w: "null", "<<": "a\u00a0b: #"}
  equations:
    - -lap(u) = v
  conditions:
    y.min: u = 0
    initial: [u = 0, u_t = dot(n, n)]
optimizers:
  - &first {method: adam, steps: 1e5, points: 10_000}
  - {<<: *first, method: soap, steps: 7}
weights: {y.min: 1e-3}
measures: {centre: {grid: 3, range: [-0.1, 0.1]}}
sweep:
  seeds: 3
  grid:
    network.width: [8, 16]
    sampler: [{method: rad, points: 5}]
    problem.equations: [[u = max(y, 1), u = 2]]
`

func parsed(t *testing.T, text string, sets ...string) *Config {
	t.Helper()
	c, err := Parse("a.yaml", []byte(text), sets...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func with(t *testing.T, c *Config, sets ...string) *Config {
	t.Helper()
	next, err := c.With(sets...)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func roundTrips(t *testing.T, c *Config) {
	t.Helper()
	again, err := Parse("b.yaml", c.YAML())
	if err != nil {
		t.Fatalf("%v in\n%s", err, c.YAML())
	}
	equal(t, string(again.YAML()), string(c.YAML()))
	equal(t, again.Network, c.Network)
}

func TestValuesAndTheirPlaces(t *testing.T) {
	c := parsed(t, rich)
	p := c.Problem
	equal(t, c.Name, "a")
	equal(t, p.At, "a.yaml:1")
	equal(t, p.Coordinates.Keys(), []string{"y", "n"})
	equal(t, []int{p.Coordinates[0].Value.Size, p.Coordinates[1].Value.Size}, []int{0, 3})
	equal(t, p.Coordinates[1].Value.Range[1], input.Text{Value: "max(1, min(2, 3))", At: "a.yaml:2"})
	equal(t, p.Holes[1].Value.Ball.Radius.Value, "1")
	equal(t, p.Define.Keys(), []string{"v", "w", "<<"})
	equal(t, p.Define[0].Value.Value, "max(y, t)")
	equal(t, p.Equations, []input.Text{{Value: "-lap(u) = v", At: "a.yaml:10"}})
	equal(t, p.Conditions[0].Value, []input.Text{{Value: "u = 0", At: "a.yaml:12"}})
	equal(t, p.Conditions[1].Value[1].Value, "u_t = dot(n, n)")
	equal(t, c.Optimizers[0].Common().Steps, 100000)
	second := c.Optimizers[1]
	equal(t, []any{second.Name(), second.Common().Steps, second.Common().Points}, []any{"soap", 7, 10000})
	equal(t, c.Sweep.Seeds, Seeds{0, 1, 2})
	equal(t, c.Sweep.Grid[1].Value, []Value{"{method: rad, points: 5}"})
	roundTrips(t, c)
	if bytes.Contains(c.YAML(), []byte("sweep")) {
		t.Errorf("the resolved config holds the sweep:\n%s", c.YAML())
	}
}

func TestGridValuesAreOverrides(t *testing.T) {
	c := parsed(t, rich)
	var sets []string
	for _, axis := range c.Sweep.Grid {
		sets = append(sets, axis.Key.Value+"="+string(axis.Value[0]))
	}
	job := with(t, c, sets...)
	equal(t, []any{job.Network.Width, job.Sampler.Name(), job.Sampler.Common().Points}, []any{8, "rad", 5})
	equal(t, job.Problem.Equations[0], input.Text{Value: "u = max(y, 1)", At: "a.yaml:24"})
	equal(t, string(c.YAML()), string(parsed(t, rich).YAML()))
}

func TestOverrides(t *testing.T) {
	c := parsed(t, minimal, "optimizers.0.steps=500", "problem.conditions.x.min=u = 1", "problem.conditions.x.min.1=u_x = 2",
		"weights.x.min=3", "problem.coordinates.x.1=pi", "problem.coordinates.x.size=4", "measures.m.grid=9",
		"optimizers.0.points=8", "optimizers.0.points=0", "sweep.seeds=[4, 2]", "sweep.grid.network.depth=[1]", "seed=9007199254740993")
	want := defaults(c.Problem, false).Optimizers
	want[0].Common().Steps, want[0].Common().Points = 500, 0
	equal(t, c.Optimizers, want)
	face, _ := c.Problem.Conditions.Get("x.min")
	equal(t, face, []input.Text{{Value: "u = 1", At: "--set problem.conditions.x.min"}, {Value: "u_x = 2", At: "--set problem.conditions.x.min.1"}})
	weight, _ := c.Weights.Get("x.min")
	measure, _ := c.Measures.Get("m")
	x := c.Problem.Coordinates[0].Value
	equal(t, []any{weight.Value, measure.Grid, x.Size, x.Range[0].Value, x.Range[1].Value}, []any{"3", 9, 4, "0", "pi"})
	equal(t, []any{c.Problem.At, c.Sweep.Seeds, c.Sweep.Grid.Keys(), c.Seed}, []any{"a.yaml:1", Seeds{4, 2}, []string{"network.depth"}, 9007199254740993})
	equal(t, with(t, c, "weights={equations: 2}").Weights.Keys(), []string{"equations"})
	roundTrips(t, c)
}

func TestChangeOfMethod(t *testing.T) {
	want := named(sampler.Methods(), "rad")
	want.Common().Points = 77
	c := parsed(t, minimal+"sampler: {method: aas, beta: 0.5, points: 77}\noptimizers: [{method: soap, steps: 9}]")
	equal(t, with(t, c, "sampler.method=rad").Sampler, want)
	equal(t, with(t, with(t, c, "sampler.method=rad"), "sampler.beta=0.5", "sampler.method=aas").Sampler, c.Sampler)

	adam := named(optim.Methods(), "adam")
	adam.Common().Steps = 9
	equal(t, with(t, c, "optimizers.0.method=adam").Optimizers, []optim.Options{adam})
	replaced := with(t, c, "optimizers=[{method: adam}]", "optimizers.1.method=soap").Optimizers
	equal(t, replaced, parsed(t, minimal+"optimizers: [{method: adam}, {method: soap}]").Optimizers)
}

// Reading the resolved YAML also holds each default to its own tags.
func TestEveryMethodLoadsWithItsDefaults(t *testing.T) {
	start := parsed(t, minimal)
	for _, m := range sampler.Methods() {
		c := with(t, start, "sampler.method="+m.Name())
		equal(t, []any{c.Sampler.Name(), c.Sampler.Common().Points}, []any{m.Name(), start.Sampler.Common().Points})
		roundTrips(t, c)
	}
	for _, m := range optim.Methods() {
		c := with(t, start, "optimizers=[{method: "+m.Name()+"}]")
		equal(t, c.Optimizers[0].Name(), m.Name())
		roundTrips(t, c)
	}
}

func TestConfigsBuiltInGo(t *testing.T) {
	loaded := parsed(t, minimal)
	c := Default(loaded.Problem)
	equal(t, string(c.YAML()), string(loaded.YAML()))
	c.Seed, c.Sampler.Common().Points = 5, 33
	next := with(t, c, "sampler.method=rad")
	equal(t, []any{next.Seed, next.Sampler.Name(), next.Sampler.Common().Points}, []any{5, "rad", 33})
	equal(t, next.Problem.Equations, loaded.Problem.Equations)
	c.Network.Width = -1
	_, err := c.With()
	refused(t, err, "", "network.width must be at least 1")
}

func TestEmbeddedConfigs(t *testing.T) {
	for _, name := range configs.Names() {
		c, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		roundTrips(t, c)
		for _, data := range []input.Text{c.Problem.Observations.Text, c.Problem.Reference.Text} {
			if _, err := c.ReadFile(data); data.Value != "" && err != nil {
				t.Error(err)
			}
		}
	}
	c, err := Load("peak")
	if err != nil {
		t.Fatal(err)
	}
	got, _ := c.ReadFile(input.Text{Value: "peak.yaml"})
	want, _ := configs.Read("peak")
	equal(t, got, want)
}

func TestBasesAndDataFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"peak/low.yaml": minimal + "  observations: d.csv\n  define: {a: 1, b: 2}\nsampler: {method: aas, beta: 2, points: 7}\nsweep: {grid: {seed: [1]}}",
		"peak/d.csv":    "low",
		"d.csv":         "top",
		"top.yaml":      "base: peak/low.yaml\nproblem: {reference: d.csv, define: {b: 3}}\nsampler: {method: rad}\nsweep: {grid: {scaling: [none]}}",
		"named.yaml":    "base: peak\nseed: 4",
		"loop.yaml":     "seed: 1\nbase: loop.yaml",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Load("top.yaml")
	if err != nil {
		t.Fatal(err)
	}
	observed, _ := c.ReadFile(c.Problem.Observations.Text)
	reference, _ := with(t, c, "seed=1").ReadFile(c.Problem.Reference.Text)
	equal(t, []string{c.Name, string(observed), string(reference)}, []string{"top", "low", "top"})
	equal(t, []string{c.Problem.Define[0].Value.Value, c.Problem.Define[1].Value.Value}, []string{"1", "3"})
	equal(t, []any{c.Sampler.Name(), c.Sampler.Common().Points, c.Sweep.Grid.Keys()}, []any{"rad", 7, []string{"scaling"}})
	_, err = c.ReadFile(input.Text{Value: "gone.csv", At: "top.yaml:2"})
	refused(t, err, "top.yaml:2", "gone.csv")

	if c, err = Load("named.yaml"); err != nil || c.Seed != 4 || len(c.Problem.Exact) != 1 {
		t.Errorf("a folder named peak hides the built-in config: %v", err)
	}
	_, err = Load("loop.yaml")
	refused(t, err, "loop.yaml:2", "its own base")
	_, err = Load("peek")
	refused(t, err, "", `did you mean "peak"`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := string(parsed(t, rich).YAML())
	windows := strings.ReplaceAll(rich, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(rich)
	for _, text := range []string{
		windows, "\ufeff" + windows, little, big, "---\n" + rich + "---\n", "# “caf\xe9”\n" + rich,
		strings.ReplaceAll(rich, " ", "\u00a0"),
	} {
		equal(t, string(parsed(t, text).YAML()), want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rich, "optimizers.0.steps=5")
	f.Add(minimal, "problem.conditions.x.min=[u = 1]")
	for _, wrong := range wrongFiles {
		f.Add(wrong.text, "sampler.method=rad")
	}
	f.Fuzz(func(t *testing.T, text, set string) {
		if strings.Contains(text, "base") {
			return // it would read any file on the machine
		}
		c, err := Parse("a.yaml", []byte(text), set)
		if err != nil {
			if _, ok := err.(*input.Error); !ok { //nolint:errorlint // Parse must not wrap it
				t.Fatalf("%T: %v", err, err)
			}
			return
		}
		roundTrips(t, c)
		equal(t, string(with(t, c).YAML()), string(c.YAML()))
	})
}

func TestOnlyOptimizersMakeARecipe(t *testing.T) {
	c := parsed(t, minimal, "network.width=20", "sampler.method=rad")
	equal(t, []bool{c.Automatic(), bytes.Contains(c.YAML(), []byte("optimizers"))}, []bool{true, false})
	roundTrips(t, c)
	edited := with(t, parsed(t, minimal), "optimizers.0.steps=500")
	equal(t, []any{edited.Automatic(), edited.Optimizers[1].Name(), edited.Network.Depth}, []any{false, "gauss-newton", 8})
	roundTrips(t, edited)
	c.Optimizers[0].Common().Steps = 500
	equal(t, []bool{c.Automatic(), with(t, c).Automatic()}, []bool{false, false})
}

func TestAConditionMayBeAnEmptyList(t *testing.T) {
	c := parsed(t, minimal, "problem.conditions.x.min=[]")
	none, written := c.Problem.Conditions.Get("x.min")
	equal(t, []any{len(none), written}, []any{0, true})
	roundTrips(t, c)
}
