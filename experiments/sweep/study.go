package sweep

import (
	"cmp"
	"path"
	"slices"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// study is a file of configs/studies.
type study struct {
	Seeds      int          `yaml:"seeds" min:"1"`
	QuickSeeds int          `yaml:"quick_seeds" min:"1"`
	QuickNote  string       `yaml:"quick_note"` // added to every table of a quick study
	Tables     []studyTable `yaml:"tables"`
}

type studyTable struct {
	Title     string   `yaml:"title"`
	Folder    string   `yaml:"folder"`
	Notes     []string `yaml:"notes"`
	Overrides `yaml:",inline"`
	Problems  input.Map[Overrides] `yaml:"problems"` // by the name of a built-in config
	Rows      []studyRow           `yaml:"rows"`
}

type studyRow struct {
	Label     string `yaml:"label"`
	Published string `yaml:"published"`
	Overrides `yaml:",inline"`
	Problems  input.Map[Overrides] `yaml:"problems"`
}

// Overrides are the changes that one part of a study makes to a config, by dotted path.
type Overrides struct {
	Set   input.Map[config.Value] `yaml:"set"`
	Quick input.Map[config.Value] `yaml:"quick"` // in a quick study, after every Set
}

// FromStudy plans the built-in study with that name. Seeds count up from the
// configs' seed; 0 asks for the study's own number. The overrides in sets, as
// --set takes them, apply last and to every run.
func FromStudy(name string, seeds int, quick bool, sets ...string) (*Plan, error) {
	file := path.Join(configs.Studies, name+configs.Extension)
	text, err := configs.Files.ReadFile(file)
	if err != nil {
		return nil, input.Errorf("", "no built-in study is named %q", name)
	}
	var s study
	if err := config.Decode(file, text, &s); err != nil {
		return nil, err
	}
	return s.plan(name, seeds, quick, sets)
}

func (s study) plan(name string, count int, quick bool, sets []string) (*Plan, error) {
	if quick {
		name, s.Seeds = name+"-quick", s.QuickSeeds
	}
	var cells []Job
	notes := map[string][]string{}
	for _, t := range s.Tables {
		more, err := t.cells(quick, sets)
		if err != nil {
			return nil, err
		}
		cells = append(cells, more...)
		notes[t.Title] = slices.Clone(t.Notes)
		if quick {
			notes[t.Title] = append(notes[t.Title], s.QuickNote)
		}
		for _, set := range sets {
			notes[t.Title] = append(notes[t.Title], "Changed on the command line: "+set)
		}
	}
	switch count = cmp.Or(count, s.Seeds); {
	case count < 0:
		return nil, input.Errorf("--seeds", "the number of seeds must be at least 1, not %d", count)
	case count > MaxJobs/len(cells):
		return nil, tooLarge("--seeds")
	}
	seeds := make([]int, count)
	for i := range seeds {
		seeds[i] = cells[0].Config.Seed + i
	}
	p, err := newPlan(name, cells, seeds)
	if err != nil {
		return nil, err
	}
	p.Notes = notes
	return p, nil
}

func (t studyTable) cells(quick bool, sets []string) ([]Job, error) {
	var cells []Job
	for _, row := range t.Rows {
		for _, e := range row.Problems {
			if _, ok := t.Problems.Get(e.Key.Value); !ok {
				return nil, e.Key.Errorf("the table has no problem %q%s", e.Key.Value, input.Suggest(e.Key.Value, t.Problems.Keys()))
			}
		}
		for _, problem := range t.Problems {
			name := problem.Key.Value
			cell := Job{Job: rundir.Job{
				Dir:   path.Join(slug(t.Folder), slug(name), slug(row.Label)),
				Table: t.Title, Row: row.Label, Column: name, Published: row.Published,
			}}
			own, _ := row.Problems.Get(name)
			all := append(flatten(quick, t.Overrides, problem.Value, row.Overrides, own), sets...)
			var err error
			if cell.Config, err = config.Load(name, all...); err != nil {
				return nil, cell.explain(err)
			}
			cells = append(cells, cell)
		}
	}
	return cells, nil
}

// flatten lists the overrides of the layers as --set takes them.
func flatten(quick bool, layers ...Overrides) []string {
	var entries, quickEntries input.Map[config.Value]
	for _, layer := range layers {
		entries = append(entries, layer.Set...)
		if quick {
			quickEntries = append(quickEntries, layer.Quick...)
		}
	}
	var sets []string
	for _, e := range append(entries, quickEntries...) {
		sets = append(sets, e.Key.Value+"="+string(e.Value))
	}
	return sets
}
