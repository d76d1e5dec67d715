package config

import (
	"fmt"

	"github.com/aas-pinn/aas/models/input"
)

// Sweep is a grid of settings, each point to be run with each seed.
type Sweep struct {
	Seeds Seeds              `yaml:"seeds,omitempty" min:"0" doc:"A list of seeds, or a count n for the seeds 0 to n-1."`
	Grid  input.Map[[]Value] `yaml:"grid,omitempty" doc:"Values to try, by dotted path as in --set. Every combination is run."`
}

// Seeds is a list of seeds, empty if none is given. Written as a count n, it is 0 to n-1.
type Seeds []int

const seedCount = `min:"1" max:"10000"`

// Value is any YAML value on one line: c.With(path + "=" + string(value)) applies it.
type Value string

// Validate refuses a sweep that would run one job twice.
func (s Sweep) Validate() error {
	if seed, ok := repeated(s.Seeds); ok {
		return fmt.Errorf("seed %d is listed twice", seed)
	}
	for _, axis := range s.Grid {
		var values []string
		for _, value := range axis.Value {
			values = append(values, Respell(string(value)))
		}
		if value, ok := repeated(values); ok {
			return axis.Key.Errorf("sweep.grid.%s lists %s twice", axis.Key.Value, value)
		}
	}
	return nil
}

func repeated[T comparable](values []T) (value T, ok bool) {
	seen := map[T]bool{}
	for _, v := range values {
		if seen[v] {
			return v, true
		}
		seen[v] = true
	}
	return value, false
}
