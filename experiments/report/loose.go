package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
)

// looseStudy arranges runs that have no manifest: a column for each config
// name, and a row for each sampler and each setting in which the runs differ.
func looseStudy(trials []trial) *study {
	s := &study{title: "Runs"}
	var placed []trial
	var settings []map[string]string
	for _, t := range trials {
		if t.run == nil {
			s.notes = append(s.notes, fmt.Sprintf("The result of %s is %s.", t.dir, t.trouble()))
			continue
		}
		flat, err := t.settings()
		if err != nil {
			s.notes = append(s.notes, fmt.Sprintf("The settings of %s are unknown: %v.", t.dir, err))
		}
		placed = append(placed, t)
		settings = append(settings, flat)
	}

	counted := newCensus()
	for i, t := range placed {
		counted.add(t, settings[i])
	}
	for i, t := range placed {
		published := t.run.Result.Sampler
		if published == "fixed" {
			published = "PINN"
		}
		s.add(counted.label(t, settings[i]), t.run.Result.Name, published, t)
	}
	for _, c := range s.cells {
		slices.SortStableFunc(c.trials, func(a, b trial) int { return cmp.Compare(a.seed, b.seed) })
	}
	return s
}

// peers is the runs among which a setting is compared: those of one config, and for a sampler's own options also of one sampler.
type peers struct{ config, sampler string }

func (t trial) peersIn(key string) peers {
	if strings.HasPrefix(key, "sampler.") && key != "sampler.points" {
		return peers{t.run.Result.Name, t.run.Result.Sampler}
	}
	return peers{config: t.run.Result.Name}
}

// choice is the value that some peers give to a key.
type choice struct {
	peers
	key, value string
}

// census counts the runs among some peers, and those that made each choice.
type census struct {
	runs    map[peers]int
	choices map[choice]int
}

func newCensus() census { return census{map[peers]int{}, map[choice]int{}} }

func (c census) add(t trial, settings map[string]string) {
	c.runs[t.peersIn("")]++
	c.runs[t.peersIn("sampler.")]++
	for key, value := range settings {
		c.choices[choice{t.peersIn(key), key, value}]++
	}
}

// label names a run's sampler, and each setting that not all its peers share.
func (c census) label(t trial, settings map[string]string) string {
	parts := []string{t.run.Result.Sampler}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		made := choice{t.peersIn(key), key, settings[key]}
		if c.choices[made] < c.runs[made.peers] {
			parts = append(parts, key+"="+made.value)
		}
	}
	return strings.Join(parts, ", ")
}

// settings returns the values of the run's config that bear on its row, by dotted path.
func (t trial) settings() (map[string]string, error) {
	settings, err := t.run.Settings()
	flat := map[string]string{}
	for _, e := range settings {
		if !config.Within(e.Key.Value, "seed", "sweep", "published", "sampler.method") {
			flat[e.Key.Value] = e.Value
		}
	}
	return flat, err
}
