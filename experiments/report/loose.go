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

	// A sampler's own options tell apart only the runs of that sampler.
	scope := func(t trial, key string) [2]string {
		if strings.HasPrefix(key, "sampler.") && key != "sampler.points" {
			return [2]string{t.run.Result.Name, t.run.Result.Sampler}
		}
		return [2]string{t.run.Result.Name}
	}
	type setting struct {
		scope [2]string
		key   string
	}
	runs, alike := map[[2]string]int{}, map[setting]map[string]int{}
	for i, t := range placed {
		runs[scope(t, "")]++
		runs[scope(t, "sampler.")]++
		for key, value := range settings[i] {
			at := setting{scope(t, key), key}
			if alike[at] == nil {
				alike[at] = map[string]int{}
			}
			alike[at][value]++
		}
	}
	for i, t := range placed {
		row := t.run.Result.Sampler
		for _, key := range slices.Sorted(maps.Keys(settings[i])) {
			if value, among := settings[i][key], scope(t, key); alike[setting{among, key}][value] < runs[among] {
				row += ", " + key + "=" + value
			}
		}
		published := t.run.Result.Sampler
		if published == "fixed" {
			published = "PINN"
		}
		s.add(row, t.run.Result.Name, published, t)
	}
	for _, c := range s.cells {
		slices.SortStableFunc(c.trials, func(a, b trial) int { return cmp.Compare(a.seed, b.seed) })
	}
	return s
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
