package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

func TestGridWithSeedsOutermost(t *testing.T) {
	var got []string
	for _, job := range planOf("seeds: [4, 2], grid: {network.width: [8, 16], sampler.method: [rad]}").Jobs {
		c := job.Config
		got = append(got, fmt.Sprintf("%s %d %s %d", job.Dir, c.Network.Width, c.Sampler.Name(), c.Seed))
	}
	equal(t, got, []string{
		"runs/network.width=8,sampler.method=rad/seed-4 8 rad 4",
		"runs/network.width=16,sampler.method=rad/seed-4 16 rad 4",
		"runs/network.width=8,sampler.method=rad/seed-2 8 rad 2",
		"runs/network.width=16,sampler.method=rad/seed-2 16 rad 2",
	})
	equal(t, planOf("", "seed=9").Jobs[0].Dir, "runs/seed-9")
}

func TestValuesNeverBecomePaths(t *testing.T) {
	long := strings.Repeat("x+", 200)
	p := planOf(`grid: {problem.define.a: [../../../x, /x, "..\\x", X, x, x/2, x*2, "$x 'y'", ` + long + "1, " + long + "2]}")
	folders := map[string]bool{}
	for _, job := range p.Jobs {
		folders[strings.ToLower(job.Dir)] = true
		if !filepath.IsLocal(job.Dir) || strings.Count(job.Dir, "/") != 2 || strings.ContainsAny(job.Dir, `\ $'*`) || len(job.Dir) > 130 {
			t.Errorf("%s has the folder %s", job.Row, job.Dir)
		}
	}
	equal(t, len(folders), 10)
}

func TestWrongGrids(t *testing.T) {
	for sweep, word := range map[string]string{
		"grid: {network.width: [8, 2.5]}":            "network.width=2.5",
		"grid: {network.widht: [8]}":                 `"width"`,
		"grid: {seed: [1, 2]}":                       "sweep.seeds",
		"seeds: 5001, grid: {network.width: [8, 9]}": "10000",
	} {
		_, err := FromConfig(configOf(sweep))
		wantRefusal(t, err, "rod.yaml:5", word)
	}
	err := planOf("grid: {network.width: [8, 9]}").Check(func(c *config.Config) error {
		if c.Network.Width == 9 {
			return input.Errorf("", "too wide")
		}
		return nil
	})
	wantRefusal(t, err, "too wide", "network.width=9")
}

// studyOf saves a study beside the config rod.yaml.
func studyOf(t *testing.T, text string) config.File {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "s.yaml"), []byte(text), 0o666), os.WriteFile(filepath.Join(dir, "rod.yaml"), configOf("").YAML(), 0o666))
	return must(config.Open(filepath.Join(dir, "s.yaml")))
}

func TestStudiesNameFilesAndKeepRowsApart(t *testing.T) {
	p := must(FromStudy(studyOf(t, `tables:
  - problems: {rod.yaml: {}, "a long rod": {config: rod.yaml, set: {problem.coordinates.x: [0, 9]}}}
    rows: [{label: β}, {label: A}, {label: a}]`), 1, false))
	folders := map[string]bool{}
	for _, job := range p.Jobs {
		folders[strings.ToLower(job.Dir)] = true
	}
	equal(t, len(folders), 6)
	equal(t, p.Jobs[2].Job, rundir.Job{Dir: "runs/s/rod.yaml/a/seed-0", Table: "s", Row: "A", Column: "rod"})
	equal(t, p.Jobs[1].Config.Problem.Coordinates[0].Value.Range[1].Value, "9")
}

func TestWrongStudies(t *testing.T) {
	const start = "tables:\n  - problems: {peak: {}}\n    rows:\n      - "
	for text, words := range map[string][]string{
		start + "{label: a, set: {sampler.betta: 1}}":        {"s.yaml:4", `"beta"`},
		start + "{label: a}\n      - {label: a}":             {"s.yaml:5", "two rows"},
		start + "{set: {seed: 1}}":                           {"s.yaml:4", "label"},
		start + "{label: a, problems: {peek: {}}}":           {"s.yaml:4", `"peak"`},
		start + "{label: a}\nreport: {compare: seconds}":     {"s.yaml:5", "time"},
		"tables: [{problems: {no: {}}, rows: [{label: a}]}]": {"s.yaml:1", "no built-in config"},
	} {
		_, err := FromStudy(studyOf(t, text), 0, false)
		wantRefusal(t, err, words...)
	}
}

func TestDefaultsThatFollowFromAGridAreShown(t *testing.T) {
	p := planOf("grid: {network.width: [16, 32]}", "optimizers.0.steps=100")
	notes := strings.Join(p.Notes["rod"], "\n")
	if !strings.Contains(p.Jobs[0].Row, "network.width=16 (") || !strings.Contains(notes, "optimizers.1.method=gauss-newton") {
		t.Errorf("the row is %q, and the notes are %q", p.Jobs[0].Row, notes)
	}
	p = planOf("grid: {network.width: [16, 32], sampler.method: [aas, rad]}", "optimizers=[{method: adam}]")
	equal(t, p.Jobs[1].Row, "network.width=16, sampler.method=rad")
	equal(t, len(p.Notes), 0)
}

func TestARespelledNumberKeepsItsRuns(t *testing.T) {
	dir := t.TempDir()
	must(planOf("grid: {sampler.beta: [1e-4]}").Run(t.Context(), dir, Options{Executable: self, Args: []string{"absent"}}))
	pending := must(planOf("grid: {sampler.beta: [0.0001, 0.5]}").Pending(dir))
	equal(t, len(pending), 1)
	equal(t, pending[0].Row, "sampler.beta=0.5")
}

func TestStudyOverridesInOrder(t *testing.T) {
	file := studyOf(t, `
seeds: 2
quick_seeds: 1
tables:
  - title: T
    folder: t
    set: {network.width: 1, network.depth: 1, boundary_points: 1, sampler.points: 1}
    quick: {sampler.points: 5}
    problems: {peak: {set: {network.depth: 2, boundary_points: 2, sampler.points: 2}}}
    rows:
      - {label: DAS-G, set: {boundary_points: 3, sampler.points: 3}, problems: {peak: {set: {sampler.points: 4}}}}
`)
	last := func(quick bool, sets ...string) string {
		jobs := must(FromStudy(file, 0, quick, sets...)).Jobs
		job := jobs[len(jobs)-1]
		c := job.Config
		return fmt.Sprintln(job.Dir, c.Network.Width, c.Network.Depth, c.BoundaryPoints, c.Sampler.Common().Points)
	}
	equal(t, last(false), "runs/t/peak/das-g/seed-1 1 2 3 4\n")
	equal(t, last(true), "runs/t/peak/das-g/seed-0 1 2 3 5\n")
	equal(t, last(true, "sampler.points=6", "seed=7"), "runs/t/peak/das-g/seed-7 1 2 3 6\n")
	for _, seeds := range []int{-1, 1 << 30} {
		_, err := FromStudy(file, seeds, false)
		wantRefusal(t, err, "--seeds")
	}
}

func TestPaperComparesLikeWithLike(t *testing.T) {
	for _, quick := range []bool{false, true} {
		p := must(FromStudy(must(config.Open("paper")), 1, quick))
		first := map[string]*config.Config{}
		for _, job := range p.Jobs {
			c, column := *job.Config, job.Table+job.Column
			if first[column] == nil {
				first[column] = job.Config
			}
			equal(t, c.Sampler.Common().Points, first[column].Sampler.Common().Points)
			c.Sampler = first[column].Sampler
			equal(t, string(c.YAML()), string(first[column].YAML()))
			equal(t, len(p.Notes[job.Table]) > 0, true)
		}
	}
}
