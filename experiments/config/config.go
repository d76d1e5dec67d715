// Package config turns YAML files and --set overrides into settings, strictly.
//
// A config is a stack of layers: the defaults, the file's bases, the file, and
// the overrides. Each is decoded onto the one before it. Decoding, the resolved
// YAML, the JSON Schema and the reference all follow the same struct tags:
//
//	yaml                    the key; "inline" and "omitempty" as usual
//	doc                     one or two sentences for users
//	min, max, above, below  bounds, the last two exclusive
//	enum                    the choices, separated by commas
//	empty                   "ok" if the lists in a mapping may be empty
//
// Bounds on a list or a mapping apply to its elements. The zero value of an
// omitempty field means unset, and is exempt from them. A struct with a method
// Validate() error is asked for its own verdict at the end.
package config

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/aas-pinn/aas/experiments/solve"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Config is a problem and the way to solve it.
type Config struct {
	Name          string   `yaml:"-"` // the file's name without folder and extension
	Problem       pde.Spec `yaml:"problem" doc:"The equations, their domain and their conditions."`
	solve.Options `yaml:",inline"`
	Published     Published `yaml:"published,omitempty" doc:"Errors from a paper, to print beside the run's."`
	Sweep         Sweep     `yaml:"sweep,omitempty" doc:"Settings to vary. Only aas sweep reads it."`

	sources  []source         // the file, then its bases
	written  input.Map[*node] // the top-level keys of all layers, lowest first
	resolved *node            // the settings as loaded, to notice changes made in Go
}

// Published holds the errors that a paper reports for the problem.
type Published struct {
	Metric string             `yaml:"metric,omitempty" enum:"mse,rel_l2" doc:"The measure of these errors, and the run's headline."`
	Errors input.Map[float64] `yaml:"errors,omitempty" above:"0" doc:"The error of each method, by its name in the paper."`
}

const (
	baseKey       = "base"
	problemKey    = "problem"
	networkKey    = "network"
	optimizersKey = "optimizers"
	sweepKey      = "sweep"
)

// Load reads the file at nameOrPath, or else the embedded config of that name,
// and applies overrides of the form path=value.
func Load(nameOrPath string, sets ...string) (*Config, error) {
	from, text, err := source{}.find(input.Text{Value: nameOrPath})
	if err != nil {
		return nil, err
	}
	return load(from, text, sets)
}

// LoadSolution reads of a config only what a stored solution needs, the problem and the
// network, so that it may name other methods that this program lacks.
func LoadSolution(path string) (*Config, error) {
	from, text, err := source{}.find(input.Text{Value: path})
	if err != nil {
		return nil, err
	}
	c := &Config{Name: from.name()}
	if err := c.stack(from, text); err != nil {
		return nil, err
	}
	c.written = slices.DeleteFunc(c.written, func(e entry) bool { return e.Key.Value != problemKey && e.Key.Value != networkKey })
	return c.resolve(nil)
}

// Parse is Load for the text of a file whose path is name.
func Parse(name string, text []byte, sets ...string) (*Config, error) {
	return load(source{path: name}, text, sets)
}

func load(from source, text []byte, sets []string) (*Config, error) {
	c := &Config{Name: from.name()}
	if err := c.stack(from, text); err != nil {
		return nil, err
	}
	return c.resolve(sets)
}

// Default returns a config for problem with every other setting at its default.
func Default(problem pde.Spec) *Config {
	c := &Config{Name: problemKey, Problem: problem, Options: defaults(problem, true)}
	c.resolved = c.encode()
	c.written.Set(problemKey, c.resolved.get(problemKey))
	return c
}

// With returns the config as if loaded again with more overrides. Fields that
// a Go program has changed count as written in the file, and are checked too.
func (c *Config) With(sets ...string) (*Config, error) {
	next := &Config{Name: c.Name, Sweep: c.Sweep, sources: c.sources, written: slices.Clone(c.written)}
	current := c.encode()
	for _, f := range fieldsOf(reflect.TypeFor[Config]()) {
		section := current.get(f.name)
		if bytes.Equal(section.yaml(), c.resolved.get(f.name).yaml()) {
			continue
		}
		next.written = slices.DeleteFunc(next.written, func(e entry) bool { return e.Key.Value == f.name })
		if section != nil {
			next.written.Set(f.name, section)
		}
	}
	return next.resolve(sets)
}

// WithDefault returns the config with a value for a top-level key below all its layers.
func (c *Config) WithDefault(key, value string) (*Config, error) {
	next, err := c.With()
	if err != nil {
		return nil, err
	}
	lowest, err := parseOverrides([]string{key + "=" + value}, Sweep{})
	if err != nil {
		return nil, err
	}
	next.written = slices.Concat(lowest, next.written)
	return next.resolve(nil)
}

// resolve decodes the layers of c and sets into a new Config.
func (c *Config) resolve(sets []string) (*Config, error) {
	overrides, err := parseOverrides(sets, c.Sweep)
	if err != nil {
		return nil, err
	}
	next := &Config{Name: c.Name, sources: c.sources, written: slices.Concat(c.written, overrides)}
	root := reflect.ValueOf(next).Elem()
	d := newDecoder(root.Type(), c.start())

	// The problem goes first and the network next, because the defaults of what follows depend on them.
	var problem, net, rest input.Map[*node]
	for _, e := range next.written {
		switch e.Key.Value {
		case problemKey:
			problem = append(problem, e)
		case networkKey:
			net = append(net, e)
		default:
			rest = append(rest, e)
		}
	}
	if err := d.fields(root, problem, place{}); err != nil {
		return nil, err
	}
	next.Options = defaults(next.Problem, !next.Sets(optimizersKey))
	if err := d.fields(root, net, place{}); err != nil {
		return nil, err
	}
	next.Options = defaultsWith(next.Problem, next.Network)
	if err := d.fields(root, rest, place{}); err != nil {
		return nil, err
	}
	if len(next.Problem.Equations) == 0 {
		return nil, input.Errorf(d.locate(problemKey), "problem.equations is missing")
	}
	if err := d.validate(root, place{}); err != nil {
		return nil, err
	}
	next.resolved = next.encode()
	return next, nil
}

// Sets tells whether any layer has written a top-level key, or a Go program has changed it.
func (c *Config) Sets(key string) bool {
	_, written := c.written.Get(key)
	return written || c.resolved != nil && !bytes.Equal(c.encode().get(key).yaml(), c.resolved.get(key).yaml())
}

// Automatic tells whether the solver chooses the stages. A config that sets or edits optimizers is a recipe instead.
func (c *Config) Automatic() bool { return !c.Sets(optimizersKey) }

// Recipe returns the config with the optimizers that it has, which may be the default list, as if it had set them.
func (c *Config) Recipe() (*Config, error) {
	next, err := c.With()
	if err != nil || !next.Automatic() {
		return next, err
	}
	return next.With(optimizersKey + ".0." + methodKey + "=" + next.Optimizers[0].Name())
}

// YAML returns every setting but the sweep and an automatic run's optimizers. Parsing it gives the same settings,
// and two configs describe the same training if their YAML is equal.
func (c *Config) YAML() []byte { return c.stored().yaml() }

func (c *Config) stored() *node {
	root := c.encode()
	root.entries = slices.DeleteFunc(root.entries, func(e entry) bool {
		return e.Key.Value == sweepKey || e.Key.Value == optimizersKey && c.Automatic()
	})
	return root
}

func (c *Config) encode() *node {
	return encode(reflect.ValueOf(*c), reflect.ValueOf(Config{Options: defaultsWith(c.Problem, c.Network)}))
}

// Decode reads another kind of YAML file as strictly as a config, onto the
// values already in the struct into. Errors are located in the file name.
func Decode[T any](name string, text []byte, into *T) error {
	root, err := parseFile(name, text)
	if err != nil {
		return err
	}
	v := reflect.ValueOf(into).Elem()
	d := newDecoder(v.Type(), root.at)
	if err := d.decode(v, root, place{}); err != nil {
		return err
	}
	return d.validate(v, place{})
}
