// Package sweep turns a grid of settings, or a study, into runs, and carries them
// out in a local pool of processes or as Slurm job arrays.
//
// Either way a job is the command "aas run DIR/config.yaml --out DIR" on a run
// directory prepared here. That command resumes, so a sweep keeps no state but
// its manifest, and a crash stops one job alone.
package sweep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// MaxJobs is the largest number of runs in a plan.
const MaxJobs = 10_000

// logFile, in a job's directory, collects the output of every attempt.
const logFile = "log.txt"

// Plan is a list of runs: every cell of the tables with one seed, then with the next.
type Plan struct {
	Name    string
	Preface string // what a reader of the report must know first
	Report  rundir.Layout
	Notes   map[string][]string // by the title of a table
	Jobs    []Job

	cells []Job
}

// Job is one run.
type Job struct {
	rundir.Job
	Config *config.Config
}

func (j Job) in(dir string) string { return filepath.Join(dir, filepath.FromSlash(j.Dir)) }

// Failure is a job that ended without finishing its run.
type Failure struct {
	Job   Job
	Cause string
	Log   string // the path of the job's output
}

func tooLarge(at string) error {
	return input.Errorf(at, "that makes more than %d runs, the limit of one sweep", MaxJobs)
}

// repeat makes the jobs: the cells, which differ in Dir, for each seed.
func (p *Plan) repeat(seeds []int) error {
	taken := map[string]bool{}
	for _, seed := range seeds {
		for _, job := range p.cells {
			c := *job.Config
			c.Seed, c.Sweep = seed, config.Sweep{}
			job.Config, job.Seed = &c, seed
			job.Dir = path.Join("runs", job.Dir, "seed-"+strconv.Itoa(seed))
			if taken[job.Dir] {
				return input.Errorf(p.Name, "%s with seed %d is listed twice", job.Row, seed)
			}
			taken[job.Dir] = true
			p.Jobs = append(p.Jobs, job)
		}
	}
	return nil
}

// adopt gives each job the folder that it has in an earlier manifest, where its numbers may be spelled otherwise.
func (p *Plan) adopt(earlier *rundir.Manifest) {
	place := func(job rundir.Job) rundir.Job {
		return rundir.Job{Table: job.Table, Row: config.Respell(job.Row), Column: job.Column, Seed: job.Seed}
	}
	taken, dirs := map[string]bool{}, map[rundir.Job]string{}
	for _, job := range p.Jobs {
		taken[job.Dir] = true
	}
	for _, job := range earlier.Jobs {
		dirs[place(job)] = job.Dir
	}
	for i, job := range p.Jobs {
		if dir, ok := dirs[place(job.Job)]; ok && !taken[dir] {
			p.Jobs[i].Dir, taken[dir] = dir, true
		}
	}
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9._=,+]+`)

// slug makes of any label one short path element that no system or shell treats specially.
func slug(label string) string {
	s := unsafeInName.ReplaceAllString(strings.ToLower(label), "-")
	return strings.Trim(s[:min(len(s), 100)], "-.")
}

// Check applies check to the config of each cell; seeds do not matter to
// validity. Call it before Run or Submit, so that no job starts if one is wrong.
func (p *Plan) Check(check func(*config.Config) error) error {
	for _, cell := range p.cells {
		if err := check(cell.Config); err != nil {
			return cell.explain(err)
		}
	}
	return nil
}

func (j Job) explain(err error) error {
	return fmt.Errorf("%w\n  in the row %q for %s", err, j.Row, j.Column)
}

// Pending returns the jobs that have not finished in dir, failed ones included.
// It writes nothing. If dir holds another study, or a run of one of the jobs
// with another config, the error is an *input.Error.
func (p *Plan) Pending(dir string) ([]Job, error) {
	manifest, err := rundir.ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return p.Jobs, nil
	}
	if err != nil {
		return nil, err
	}
	if manifest.Name != p.Name {
		return nil, input.Errorf(dir, "the directory holds the runs of %q, not of %q; choose another --out", manifest.Name, p.Name)
	}
	p.adopt(manifest)
	var pending []Job
	for _, job := range p.Jobs {
		stored, err := rundir.Check(job.in(dir), job.Config)
		if err != nil {
			return nil, err
		}
		if stored == rundir.Extended || !job.finished(dir) {
			pending = append(pending, job)
		}
	}
	return pending, nil
}

// finished is false for an unreadable result too: the job then fails, alone, and says why.
func (j Job) finished(dir string) bool { return j.status(dir).Finished() }

// status is empty for a job without a result.
func (j Job) status(dir string) rundir.Status {
	run, err := rundir.Read(j.in(dir))
	if err != nil {
		return ""
	}
	return run.Result.Status
}

// begin locks the study directory and writes the manifest.
func (p *Plan) begin(dir string) (lock io.Closer, pending []Job, err error) {
	lock, err = rundir.LockStudy(dir)
	if err != nil {
		return nil, nil, err
	}
	pending, err = p.Pending(dir)
	if err == nil {
		manifest := rundir.Manifest{Name: p.Name, Preface: p.Preface, Notes: p.Notes, Report: p.Report}
		for _, job := range p.Jobs {
			manifest.Jobs = append(manifest.Jobs, job.Job)
		}
		err = manifest.Save(dir)
	}
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return lock, pending, nil
}

// DropCheckpoints saves the room that those of the finished runs take. Such a run starts anew if it is extended.
func (p *Plan) DropCheckpoints(dir string) (err error) {
	for _, job := range p.Jobs {
		if job.finished(dir) {
			err = errors.Join(err, rundir.DropCheckpoint(job.in(dir)))
		}
	}
	return err
}

// prepare creates the job's run directory, with its config and data files.
func (j Job) prepare(dir string) error {
	if stored, err := rundir.Check(j.in(dir), j.Config); stored == rundir.Same || err != nil {
		return err
	}
	run, err := rundir.Open(j.in(dir), j.Config)
	if err != nil {
		return err
	}
	return run.Close()
}

// failure describes an unfinished job by how it ended and by the last line of its log.
func (j Job) failure(dir, how string) Failure {
	f := Failure{j, how, filepath.Join(j.in(dir), logFile)}
	log, _ := os.ReadFile(f.Log) // a job that never started has none
	if text := strings.TrimSpace(string(log)); text != "" {
		f.Cause += ": " + strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	}
	return f
}
