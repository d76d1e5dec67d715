package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/models/input"
)

func refused(t *testing.T, err error, at, cause string) {
	t.Helper()
	if e, ok := errors.AsType[*input.Error](err); !ok || e.At != at || !strings.Contains(e.Cause, cause) {
		t.Errorf("got %v, want an input error at %q with %q", err, at, cause)
	}
}

var wrongFiles = []struct {
	text  string
	line  int
	cause string
}{
	{"", 1, "empty"},
	{"# only a comment\n", 1, "empty"},
	{"- a\n", 1, "key: value"},
	{"seed: 1\n", 1, "problem.equations is missing"},
	{minimal + "netwerk: {width: 3}", 4, `did you mean "network"`},
	{minimal + "network:\n  widht: 3", 5, `did you mean "width"`},
	{minimal + "activation: sin", 4, "network.activation"},
	{minimal + "seed: 1\nseed: 2", 5, "duplicate key"},
	{minimal + "network: {width: 2.5}", 4, "whole number"},
	{minimal + "network: {width: 1e9}", 4, "at most"},
	{minimal + "network: {width: 0}", 4, "at least 1"},
	{minimal + "network: {width:3}", 4, "space after the colon"},
	{minimal + "network: {activation: than}", 4, `"tanh"`},
	{minimal + "network: {initial_scale: 0}", 4, "above 0"},
	{minimal + "network: {initial_scale: .nan}", 4, "finite"},
	{minimal + "network: {initial_scale: inf}", 4, "finite"},
	{minimal + "network: {initial_scale: 1,5}", 4, "decimals with a point"},
	{minimal + "seed: 1,000", 4, "without commas"},
	{minimal + "seed: 1e30", 4, "too large"},
	{minimal + "seed:", 4, "no value"},
	{minimal + "seed: !!int 3", 4, "tag"},
	{minimal + "sampler: {method: aas, beta: -1}", 4, "sampler.beta must be"},
	{minimal + "sampler:\n  beta: 1\n  method: rad", 5, "belongs to aas"},
	{minimal + "sampler: {method: ass}", 4, `"aas"`},
	{minimal + "sampler: rad", 4, "{method: "},
	{minimal + "optimizers: []", 4, "empty list"},
	{minimal + "optimizers: [~]", 4, "missing"},
	{minimal + "optimizers: {method: adam}", 4, "must be a list"},
	{minimal + "sweep: {seeds: 0}", 4, "at least 1"},
	{minimal + "sweep: {seeds: 1e9}", 4, "at most"},
	{minimal + "sweep: {seeds: [1, 1]}", 4, "twice"},
	{minimal + "sweep: {grid: {seed: []}}", 4, "empty list"},
	{minimal + "sweep:\n  grid: {seed: [1, 1]}", 5, "twice"},
	{minimal + "---\nseed: 1", 5, "second YAML document"},
	{minimal + "network:\n\twidth: 3", 5, "tab"},
	{minimal + "\tunknowns: u", 4, "tab"},
	{minimal + "  unknowns: “u”", 4, "typographic"},
	{minimal + "  unknowns: \xb5", 4, "UTF-8"},
	{minimal + "  unknowns: [u\nseed: 1\n", 4, "not closed"},
	{minimal + "  unknowns: \"u\nseed: 1\n", 4, "quote is not closed"},
	{minimal + "  unknowns: [f(u, v]", 4, "parenthesis"},
	{minimal + "  unknowns:\n    - - u", 5, "quote a formula"},
	{minimal + "  unknowns: u\n seed: 1\nscaling: none", 5, "indentation"},
	{minimal + "  reference: \"C:\\data.csv\"", 4, "single quotes"},
	{minimal + "seed: *nowhere\nscaling: none", 4, "anchor"},
	{minimal + "seed: \x00", 4, "UTF-8"},
	{minimal + "  time: {t: [0, 1, 2]}", 4, "list of 2"},
	{minimal + "  time: {t: {size: 2}}", 4, "needs a range"},
	{minimal + "  time: {t: 1}", 4, "needs a range"},
	{"a: &a [*a]", 1, "deeper"},
	{"a: {<<: 1}", 1, "only mappings"},
}

func TestWrongFiles(t *testing.T) {
	for _, wrong := range wrongFiles {
		_, err := Parse("a.yaml", []byte(wrong.text))
		refused(t, err, fmt.Sprint("a.yaml:", wrong.line), wrong.cause)
	}
}

func TestWrongOverrides(t *testing.T) {
	for set, cause := range map[string]string{
		"seed":                    "path=value",
		"network..width=1":        "path=value",
		"seed=":                   "missing",
		"seed=[":                  "not valid YAML",
		"sede=1":                  `did you mean "seed"`,
		"seed.x=1":                "single value",
		"optimizers.99.steps=1":   "no item",
		"optimizers.-1.steps=1":   "no item",
		"optimizers.steps=1":      "no item",
		"optimizers.0.methd=adam": `did you mean "method"`,
	} {
		_, err := Parse("a.yaml", []byte(minimal), set)
		path, _, _ := strings.Cut(set, "=")
		refused(t, err, "--set "+path, cause)
	}
	_, err := Parse("a.yaml", []byte(minimal), "sampler.beta=1", "sampler.method=rad")
	refused(t, err, "--set sampler.beta", "not an option of rad")
}

func TestLimits(t *testing.T) {
	manyValues := "{a0: &a0 [x, x]"
	for i := range 12 {
		manyValues += fmt.Sprintf(", a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	muchText := "{a: &a " + strings.Repeat("x", 100_000) + ", b: [" + strings.Repeat("*a, ", 100) + "]}"
	for _, text := range []string{manyValues + "}", muchText, strings.Repeat("#", maxFileBytes+1)} {
		_, err := Parse("a.yaml", []byte(text))
		refused(t, err, "a.yaml:1", "limit")
	}
}

type interval struct {
	Low  float64 `yaml:"low" below:"1"`
	High float64 `yaml:"high,omitempty" above:"0"`
}

func (i *interval) Validate() error {
	if i.High != 0 && i.High < i.Low {
		return errors.New("high is below low")
	}
	return nil
}

type study struct {
	Quick bool       `yaml:"quick"`
	Main  interval   `yaml:"main"`
	More  []interval `yaml:"more,omitempty"`
}

func TestDecode(t *testing.T) {
	s := study{Main: interval{Low: 0.5}}
	if err := Decode("s.yaml", []byte("quick: true\nmain: {high: 2}"), &s); err != nil {
		t.Fatal(err)
	}
	equal(t, s, study{Quick: true, Main: interval{0.5, 2}})
	refused(t, Decode("s.yaml", []byte("quick: 1"), &s), "s.yaml:1", "true or false")
	refused(t, Decode("s.yaml", []byte("main: {low: 1}"), &study{}), "s.yaml:1", "below 1")
	refused(t, Decode("s.yaml", []byte("more:\n- {low: 0}\n- {low: 0.5, high: 0.1}"), &study{}), "s.yaml:3", "more.1: high is below low")
}

func TestEncodingUndoesDefaults(t *testing.T) {
	s := study{Quick: true, Main: interval{0.5, 2}, More: []interval{{}}}
	text := encode(reflect.ValueOf(study{}), reflect.ValueOf(s)).yaml()
	if err := Decode("s.yaml", text, &s); err != nil {
		t.Fatal(err)
	}
	equal(t, s, study{})
}
