package sweep

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// Options say how jobs run on this machine.
type Options struct {
	Executable string      // the aas program
	Args       []string    // further flags of "aas run", such as --backend
	Jobs       int         // runs at a time; by default, as many as fit
	Threads    int         // for each run; by default 1, or with Jobs set, its share of the cores
	Progress   func(Event) // may be nil; never called twice at once
}

// Event tells that a job has started or ended.
type Event struct {
	Job                Job
	Ended              bool
	Status             rundir.Status // with which it ended
	Failure            *Failure      // if it ended unfinished
	Done, Total        int           // jobs of the plan that have ended, earlier ones included, and all of them
	Running, Queued    int           // of the others
	Unreliable, Failed int           // of those that have ended
}

// after returns an event with the counts that follow from those of the one before.
func (e Event) after(last Event) Event {
	last.Job = e.Job
	last.Ended = e.Ended
	last.Status = e.Status
	last.Failure = e.Failure
	if !e.Ended {
		last.Queued--
		last.Running++
		return last
	}
	last.Running--
	last.Done++
	switch e.Status {
	case rundir.Unreliable:
		last.Unreliable++
	case rundir.Failed:
		last.Failed++
	default:
	}
	return last
}

// Pool returns the number of runs at a time and the threads of each. Their
// product never exceeds the cores that the process may use.
func (o Options) Pool() (jobs, threads int) {
	cores := runtime.GOMAXPROCS(0)
	jobs = max(1, min(cmp.Or(o.Jobs, cores), cores))
	threads = max(1, min(cmp.Or(o.Threads, cores/jobs), cores))
	return min(jobs, cores/threads), threads
}

// runFlags are the flags of a job besides its config and directory.
func runFlags(threads int, extra []string) []string {
	return append([]string{"--threads", strconv.Itoa(threads), "--no-figures", "--quiet"}, extra...)
}

// Run carries out the pending jobs in dir and returns those that failed. If ctx
// ends first, the running jobs save checkpoints and the error is that of ctx.
func (p *Plan) Run(ctx context.Context, dir string, o Options) (failures []Failure, err error) {
	if o.Jobs < 0 || o.Threads < 0 {
		return nil, input.Errorf("", "the numbers of jobs and threads cannot be negative")
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	lock, pending, err := p.begin(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()

	last := Event{Done: len(p.Jobs) - len(pending), Total: len(p.Jobs), Queued: len(pending)}
	for _, job := range p.Jobs {
		if job.status(dir) == rundir.Unreliable && !slices.Contains(pending, job) {
			last.Unreliable++
		}
	}
	for e := range o.startWorkers(ctx, dir, pending) {
		last = e.after(last)
		if e.Failure != nil {
			failures = append(failures, *e.Failure)
		}
		if o.Progress != nil {
			o.Progress(last)
		}
	}
	if last.Done < len(p.Jobs) {
		return failures, ctx.Err()
	}
	return failures, nil
}

// startWorkers shares the jobs among a pool. The channel closes when all have stopped.
func (o Options) startWorkers(ctx context.Context, dir string, pending []Job) <-chan Event {
	queue := make(chan Job, len(pending))
	for _, job := range pending {
		queue <- job
	}
	close(queue)
	events := make(chan Event)
	jobs, threads := o.Pool()
	var workers sync.WaitGroup
	for range jobs {
		workers.Go(func() { o.work(ctx, dir, threads, queue, events) })
	}
	go func() {
		workers.Wait()
		close(events)
	}()
	return events
}

func (o Options) work(ctx context.Context, dir string, threads int, queue <-chan Job, events chan<- Event) {
	// Linux ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for job := range queue {
		if ctx.Err() != nil {
			return
		}
		events <- Event{Job: job}
		err := o.execute(ctx, dir, threads, job)
		switch {
		case job.finished(dir):
			events <- Event{Job: job, Ended: true, Status: job.status(dir)}
		case ctx.Err() == nil:
			how := cmp.Or(err, errors.New("it left no result")).Error()
			events <- Event{Job: job, Ended: true, Status: rundir.Failed, Failure: new(job.failure(dir, how))}
		}
	}
}

func (o Options) execute(ctx context.Context, dir string, threads int, job Job) error {
	if err := job.prepare(dir); err != nil {
		return err
	}
	out := job.in(dir)
	log, err := os.OpenFile(filepath.Join(out, logFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	args := append([]string{"run", filepath.Join(out, rundir.ConfigFile), "--out", out}, runFlags(threads, o.Args)...)
	cmd := exec.CommandContext(ctx, o.Executable, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(threads)) // the collector keeps to the share too
	cmd.SysProcAttr = childAttributes()
	// Windows has no such signal, but there Ctrl-C reaches the children itself.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	return errors.Join(cmd.Run(), log.Close())
}
