package sweep

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// SlurmOptions say how jobs run on a cluster. Empty ones leave the choice to Slurm.
type SlurmOptions struct {
	Executable string   // the aas program, at a path that the nodes see
	Args       []string // further flags of "aas run"
	Partition  string
	Time       string   // the limit of one attempt, as sbatch takes it; a longer run is requeued
	CPUs       int      // for each run; by default 1
	Jobs       int      // the most tasks of one array that run at a time
	Sbatch     []string // further arguments of sbatch
	Wait       bool     // return only when no job of the directory is left in the queue

	// Submitted, if not nil, is called before any waiting.
	Submitted func(Submission)
}

// Submission is what one call of Submit handed to Slurm.
type Submission struct {
	Arrays    []string // Slurm's job IDs
	Submitted int      // jobs in those arrays
	Queued    int      // jobs that were waiting or running already
	Finished  int
}

// slurmFolder, in the study directory, holds each array's list, script and output.
const slurmFolder = "slurm"

//go:embed job.sh.tmpl
var scriptText string

var script = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(scriptText))

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Submit hands Slurm the jobs that are neither finished nor in its queue. With
// Wait it returns those that ended unfinished. If ctx ends, the jobs stay queued.
func (p *Plan) Submit(ctx context.Context, dir string, o SlurmOptions) (failures []Failure, err error) {
	if o.CPUs < 0 || o.Jobs < 0 {
		return nil, input.Errorf("", "the numbers of jobs and CPUs cannot be negative")
	}
	o.CPUs = cmp.Or(o.CPUs, 1)
	o.Executable, err = filepath.Abs(o.Executable)
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s, err := p.submit(ctx, dir, o)
	if err != nil {
		return nil, err
	}
	if o.Submitted != nil {
		o.Submitted(s)
	}
	if !o.Wait {
		return nil, nil
	}
	if err := awaitQueue(ctx, dir); err != nil {
		return nil, err
	}
	for _, job := range p.Jobs {
		if !job.finished(dir) {
			failures = append(failures, job.failure(dir, "it left the queue unfinished"))
		}
	}
	return failures, nil
}

func (p *Plan) submit(ctx context.Context, dir string, o SlurmOptions) (s Submission, err error) {
	limit, err := arrayLimit(ctx)
	if err != nil {
		return s, err
	}
	lock, pending, err := p.begin(dir)
	if err != nil {
		return s, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	inQueue, err := queued(ctx, dir)
	if err != nil {
		return s, err
	}
	var folders []string
	for _, job := range pending {
		if inQueue[job.Dir] {
			s.Queued++
		} else if !job.finished(dir) { // it may have left the queue a moment ago
			if err := job.prepare(dir); err != nil {
				return s, err
			}
			folders = append(folders, job.Dir)
		}
	}
	s.Finished = len(p.Jobs) - s.Queued - len(folders)
	// Where the user may queue fewer tasks than there are runs, each task takes several in turn.
	tasks, packed := limit, false
	for rest := folders; len(rest) > 0; {
		part := rest
		if !packed {
			part = rest[:min(len(rest), limit)]
		}
		tasks = min(tasks, len(part))
		id, err := o.submitArray(ctx, dir, deal(part, tasks))
		if err != nil && tasks > 1 && tooMany.MatchString(err.Error()) {
			tasks, packed = tasks*2/3, true
			continue
		}
		if err != nil {
			return s, fmt.Errorf("%w\n  %d of %d jobs were submitted; the same command submits the rest", err, s.Submitted, len(folders))
		}
		s.Arrays = append(s.Arrays, id)
		s.Submitted += len(part)
		rest = rest[len(part):]
	}
	return s, nil
}

// deal returns a line of folders for each task.
func deal(folders []string, tasks int) []string {
	lines := slices.Clone(folders[:tasks])
	for i, folder := range folders[tasks:] {
		lines[i%tasks] += " " + folder
	}
	return lines
}

// submitArray names the array after its list of tasks, and writes the list
// first. So the queue alone tells which runs it holds, whenever aas was killed.
func (o SlurmOptions) submitArray(ctx context.Context, dir string, tasks []string) (id string, err error) {
	list := strings.Join(tasks, "\n") + "\n"
	name := "aas-" + digest(dir+"\n"+list)
	var text bytes.Buffer
	if err := script.Execute(&text, struct {
		SlurmOptions
		Dir, List, Config, Log string
		Flags                  []string
	}{o, dir, listFile(name), rundir.ConfigFile, logFile, runFlags(o.CPUs, o.Args)}); err != nil {
		return "", err
	}
	scriptPath := filepath.Join(dir, slurmFolder, name+".sh")
	if err := os.MkdirAll(filepath.Dir(scriptPath), 0o777); err != nil {
		return "", err
	}
	listPath := filepath.Join(dir, listFile(name))
	if err := errors.Join(rundir.WriteFile(listPath, []byte(list)), rundir.WriteFile(scriptPath, text.Bytes())); err != nil {
		return "", err
	}

	array := "--array=0-" + strconv.Itoa(len(tasks)-1)
	if o.Jobs > 0 {
		array += "%" + strconv.Itoa(o.Jobs)
	}
	// The last of two flags wins: the user's override the usual ones, but not these.
	fixed := []string{"--parsable", "--job-name=" + name, array, scriptPath}
	answer, err := slurm(ctx, "sbatch", slices.Concat(o.usualFlags(dir), o.Sbatch, fixed)...)
	id, cluster, elsewhere := strings.Cut(strings.TrimSpace(answer), ";")
	if err == nil && elsewhere {
		err = rundir.WriteFile(filepath.Join(dir, slurmFolder, filepath.Base(cluster)+clusterSuffix), nil)
	}
	return id, err
}

// usualFlags returns the resources and the log that sbatch is asked for.
func (o SlurmOptions) usualFlags(dir string) []string {
	// In the name of its output Slurm expands %, unless doubled.
	output := filepath.Join(strings.ReplaceAll(dir, "%", "%%"), slurmFolder, "%A_%a.log")
	args := []string{
		"--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(o.CPUs),
		"--requeue", "--signal=B:USR1@30", "--open-mode=append", "--output=" + output,
	}
	if o.Partition != "" {
		args = append(args, "--partition="+o.Partition)
	}
	if o.Time != "" {
		args = append(args, "--time="+o.Time)
	}
	return args
}

func listFile(array string) string { return filepath.Join(slurmFolder, array+".txt") }

// awaitQueue polls ever more slowly, and bears with a controller that is away for a while.
func awaitQueue(ctx context.Context, dir string) error {
	const patience = 10 * time.Minute
	answered := time.Now()
	for pause := 200 * time.Millisecond; ; pause = min(pause*5/4, 30*time.Second) {
		inQueue, err := queued(ctx, dir)
		switch {
		case err == nil && len(inQueue) == 0:
			return nil
		case err == nil:
			answered = time.Now()
		case time.Since(answered) > patience:
			return fmt.Errorf("%w\n  the jobs go on; the same command waits for them again", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
