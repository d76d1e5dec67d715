package report

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/sweep"
	"github.com/aas-pinn/aas/models/input"
)

// collector gathers the studies, and the runs that belong to none.
type collector struct {
	studies []*study
	loose   []trial
	seen    map[string]bool
}

func collect(dirs []string, layout Layout) ([]*study, error) {
	if len(dirs) == 0 {
		return nil, input.Errorf("", "a report needs a directory of runs")
	}
	if err := layout.Validate(); err != nil {
		return nil, input.Errorf("", "%v", err)
	}
	c := collector{seen: map[string]bool{}}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, input.Errorf(dir, "no such directory")
		}
		found, err := c.search(dir)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, input.Errorf(dir, "holds no run (result.json) and no study (manifest.json)")
		}
	}
	if len(c.loose) > 0 {
		c.studies = append(c.studies, looseStudy(c.loose))
	}
	if err := checkNames(layout, c.studies); err != nil {
		return nil, err
	}
	titles := names{}
	for _, s := range c.studies {
		s.title = titles.claim(s.title)
		s.layout = layout.Over(s.layout)
		if err := s.arrange(); err != nil {
			return nil, err
		}
		s.chooseHeadlines()
	}
	return c.studies, nil
}

// search adds the study or run in dir, or else those below it.
func (c *collector) search(dir string) (found bool, err error) {
	place, err := filepath.Abs(dir)
	if err == nil {
		place, err = filepath.EvalSymlinks(place)
	}
	if err != nil {
		return false, err
	}
	if found, again := c.seen[place]; again {
		return found, nil
	}
	c.seen[place] = false
	defer func() { c.seen[place] = found }()

	holds := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	switch {
	case holds(rundir.ManifestFile):
		return true, c.addStudy(dir)
	case holds("result.json"), holds(rundir.ConfigFile) && holds("metrics.csv"):
		c.loose = append(c.loose, readTrial(dir))
		return true, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		below, err := c.search(path)
		if err != nil {
			return false, err
		}
		found = found || below
	}
	return found, nil
}

func (c *collector) addStudy(dir string) error {
	manifest, err := rundir.ReadManifest(dir)
	if err != nil {
		return err
	}
	sweeping := rundir.InUse(dir)
	inQueue := sweep.InSlurm(dir)
	byTable := map[string]*study{}
	for _, job := range manifest.Jobs {
		s := byTable[job.Table]
		if s == nil {
			s = &study{
				title:   cmp.Or(job.Table, manifest.Name, "Runs"),
				preface: manifest.Preface,
				notes:   manifest.Notes[job.Table],
				layout:  manifest.Report,
			}
			byTable[job.Table] = s
			c.studies = append(c.studies, s)
		}
		t := readTrial(filepath.Join(dir, job.Dir))
		t.seed = job.Seed
		if waits := t.status == missing || t.status == rundir.Interrupted; waits && (sweeping || inQueue[job.Dir]) {
			t.status = queued
		}
		s.add(cmp.Or(job.Row, "all"), job.Column, job.Published, t)
	}
	return nil
}
