package sweep

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// study is a file like those of configs/studies.
type study struct {
	Name       string        `yaml:"name"` // which a folder of runs remembers
	Seeds      int           `yaml:"seeds" min:"1"`
	QuickSeeds int           `yaml:"quick_seeds" min:"1"`
	QuickNote  string        `yaml:"quick_note"` // the first words of a quick study's report
	Report     rundir.Layout `yaml:"report"`
	Tables     []studyTable  `yaml:"tables"`

	file config.File
}

type studyTable struct {
	Title     input.Text `yaml:"title"`
	Folder    string     `yaml:"folder"`
	Notes     []string   `yaml:"notes"`
	Overrides `yaml:",inline"`
	Problems  input.Map[studyProblem] `yaml:"problems"` // by the heading of a column
	Rows      []studyRow              `yaml:"rows"`
}

type studyProblem struct {
	Config    input.Text `yaml:"config"` // a name or a path; by default the heading
	Overrides `yaml:",inline"`
}

type studyRow struct {
	Label     input.Text `yaml:"label"`
	Published string     `yaml:"published"`
	Overrides `yaml:",inline"`
	Problems  input.Map[Overrides] `yaml:"problems"`
}

// Overrides are the changes that one part of a study makes to a config, by dotted path.
type Overrides struct {
	Set   input.Map[config.Value] `yaml:"set"`
	Quick input.Map[config.Value] `yaml:"quick"` // in a quick study, after every Set
}

// Validate refuses a study without runs.
func (s study) Validate() error {
	if len(s.Tables) == 0 {
		return errors.New("a study needs tables")
	}
	return nil
}

// Validate refuses a table without runs.
func (t studyTable) Validate() error {
	if len(t.Problems) == 0 || len(t.Rows) == 0 {
		return errors.New("a table needs problems and rows")
	}
	return nil
}

// Validate refuses a row without a name.
func (r studyRow) Validate() error {
	if strings.TrimSpace(r.Label.Value) == "" {
		return errors.New("a row needs a label")
	}
	return nil
}

// FromStudy plans a study. Seeds count up from the configs' seed; 0 asks for the study's
// own number. The overrides in sets, as --set takes them, apply last and to every run.
func FromStudy(file config.File, seeds int, quick bool, sets ...string) (*Plan, error) {
	s := study{Name: file.Name, Seeds: 3, QuickSeeds: 1, QuickNote: "Its runs are cut short.", file: file}
	if err := config.Decode(file.String(), file.Text, &s); err != nil {
		return nil, err
	}
	p := &Plan{Name: s.Name, Report: s.Report, Notes: map[string][]string{}}
	if quick {
		p.Name = s.Name + "-quick"
		p.Preface = "This is a quick study. " + s.QuickNote
		s.Seeds = s.QuickSeeds
	}
	count := cmp.Or(seeds, s.Seeds)
	if count < 0 {
		return nil, input.Errorf("--seeds", "the number of seeds must be at least 1, not %d", count)
	}
	tableFolders := folders{}
	for _, t := range s.Tables {
		title := cmp.Or(t.Title.Value, s.Name)
		if _, again := p.Notes[title]; again {
			return nil, input.Errorf(cmp.Or(t.Title.At, file.String()), "two tables have the title %q", title)
		}
		if len(t.Rows)*len(t.Problems) > MaxJobs/count-len(p.cells) {
			return nil, tooLarge("--seeds")
		}
		t.Title.Value = title
		t.Folder = tableFolders.claim(cmp.Or(t.Folder, title))
		cells, err := s.cells(t, quick, sets)
		if err != nil {
			return nil, err
		}
		p.cells = append(p.cells, cells...)
		p.Notes[title] = slices.Concat(t.Notes, t.unnamedDifferences(cells))
		for _, set := range sets {
			p.Notes[title] = append(p.Notes[title], "Changed on the command line: "+set)
		}
	}
	all := make([]int, count)
	for i := range all {
		all[i] = p.cells[0].Config.Seed + i
	}
	return p, p.repeat(all)
}

// folders hands out names of folders that differ from each other.
type folders map[string]bool

func (taken folders) claim(label string) string {
	name := slug(label)
	if name == "" || taken[name] {
		name = strings.TrimPrefix(name+"-"+digest(label), "-")
	}
	taken[name] = true
	return name
}

func (s study) cells(t studyTable, quick bool, sets []string) ([]Job, error) {
	var cells []Job
	var problemFolders, labels []string
	takenByProblems, takenByRows := folders{}, folders{}
	for _, problem := range t.Problems {
		problemFolders = append(problemFolders, takenByProblems.claim(problem.Key.Value))
	}
	for _, row := range t.Rows {
		for _, e := range row.Problems {
			if _, ok := t.Problems.Get(e.Key.Value); !ok {
				return nil, e.Key.Errorf("the table has no problem %q%s", e.Key.Value, input.Suggest(e.Key.Value, t.Problems.Keys()))
			}
		}
		if slices.Contains(labels, row.Label.Value) {
			return nil, row.Label.Errorf("two rows have the label %q", row.Label.Value)
		}
		labels = append(labels, row.Label.Value)
		rowFolder := takenByRows.claim(row.Label.Value)
		for k, problem := range t.Problems {
			cell := Job{Job: rundir.Job{
				Dir:       path.Join(t.Folder, problemFolders[k], rowFolder),
				Table:     t.Title.Value,
				Row:       row.Label.Value,
				Column:    strings.TrimSuffix(problem.Key.Value, configs.Extension),
				Published: row.Published,
			}}
			own, _ := row.Problems.Get(problem.Key.Value)
			changes := flatten(quick, t.Overrides, problem.Value.Overrides, row.Overrides, own)
			var err error
			cell.Config, err = s.file.Load(cmp.Or(problem.Value.Config, problem.Key), changes, sets...)
			if err != nil {
				return nil, cell.explain(err)
			}
			cells = append(cells, cell)
		}
	}
	return cells, nil
}

// flatten lists the changes of the layers in the order in which they apply.
func flatten(quick bool, layers ...Overrides) input.Map[config.Value] {
	var changes, quickChanges input.Map[config.Value]
	for _, layer := range layers {
		changes = append(changes, layer.Set...)
		if quick {
			quickChanges = append(quickChanges, layer.Quick...)
		}
	}
	return append(changes, quickChanges...)
}

// unnamedDifferences has a note for each problem on which the rows differ in settings that none of them sets.
func (t studyTable) unnamedDifferences(cells []Job) (notes []string) {
	var named []string
	for _, row := range t.Rows {
		named = append(named, flatten(true, row.Overrides).Keys()...)
		for _, own := range row.Problems {
			named = append(named, flatten(true, own.Value).Keys()...)
		}
	}
	for _, first := range cells[:len(t.Problems)] {
		column := slices.DeleteFunc(slices.Clone(cells), func(c Job) bool { return c.Column != first.Column })
		notes = append(notes, differenceNotes(column, differences(column, named))...)
	}
	return notes
}
