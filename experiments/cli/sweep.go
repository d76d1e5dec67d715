package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/report"
	"github.com/aas-pinn/aas/experiments/sweep"
	"github.com/aas-pinn/aas/models/input"
)

// batch holds the flags of the commands that make many runs.
type batch struct {
	common
	out      string
	jobs     count
	seeds    count
	quick    bool
	useSlurm bool
	slurm    sweep.SlurmOptions
}

func (b *batch) flags(cmd *cobra.Command) *cobra.Command {
	f := b.configuring(cmd).Flags()
	f.StringVar(&b.out, "out", "", "the folder of the runs and the report (default: under runs/)")
	f.Var(&b.jobs, "jobs", "runs at a time (default: one for each core)")
	f.Var(&b.seeds, "seeds", "number of seeds (default: the file's)")
	f.BoolVar(&b.quick, "quick", false, "a study's short runs, to see that everything works")
	f.BoolVar(&b.useSlurm, "slurm", false, "submit the unfinished runs as a Slurm job array")
	f.StringVar(&b.slurm.Partition, "partition", "", "Slurm partition")
	f.StringVar(&b.slurm.Time, "time", "", "Slurm time limit of one attempt; a longer run is requeued")
	f.Var((*count)(&b.slurm.CPUs), "cpus", "Slurm CPUs for each run (default 1)")
	f.StringArrayVar(&b.slurm.Sbatch, "sbatch", nil, "one more argument for sbatch (repeatable)")
	f.BoolVar(&b.slurm.Wait, "wait", false, "wait for Slurm to finish, then report")
	return cmd
}

func sweepCommand() *cobra.Command {
	var b batch
	return b.flags(&cobra.Command{
		Use:   "sweep (CONFIG | STUDY)",
		Short: "Run a config's grid or a study's tables over their seeds, then report; the same command again resumes",
		Example: `  aas sweep ablations/beta
  aas init paper > study.yaml && aas sweep study.yaml --quick
  aas sweep mine.yaml --slurm --partition short --time 30 --cpus 2`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			file, err := config.Open(names[0])
			if err != nil {
				return err
			}
			return b.run(cmd, file, "sweep-"+file.Name)
		},
	})
}

func reproduceCommand() *cobra.Command {
	var b batch
	return b.flags(&cobra.Command{
		Use:     "reproduce",
		Short:   "Make the paper's table and figures, under its protocol and under our default recipe",
		Example: "  aas reproduce --quick\n  aas reproduce --seeds 5 --out runs/paper",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Open(configs.Studies + "/paper")
			if err != nil {
				return err
			}
			return b.run(cmd, file, "reproduce")
		},
	})
}

func (b *batch) plan(file config.File) (*sweep.Plan, error) {
	sets := b.overrides()
	switch {
	case file.IsStudy():
		return sweep.FromStudy(file, int(b.seeds), b.quick, sets...)
	case b.quick:
		return nil, input.Errorf("--quick", "this needs a study, and %s is a config", file)
	case b.seeds > 0:
		sets = append(sets, fmt.Sprint("sweep.seeds=", int(b.seeds)))
	}
	c, err := file.Config(sets...)
	if err != nil {
		return nil, err
	}
	return sweep.FromConfig(c)
}

func (b *batch) run(cmd *cobra.Command, file config.File, name string) error {
	for _, flag := range []string{"partition", "time", "cpus", "sbatch", "wait"} {
		if cmd.Flags().Changed(flag) && !b.useSlurm {
			return input.Errorf("--"+flag, "this needs --slurm")
		}
	}
	plan, err := b.plan(file)
	if err != nil {
		return err
	}
	if b.quick {
		name += "-quick"
	}
	dir := cmp.Or(b.out, filepath.Join(runs, name))
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if err := abandonable(cmd.Context(), func() error { return b.checkPlan(plan) }); err != nil {
		return err
	}
	carryOut := b.locally
	if b.useSlurm {
		carryOut = b.submit
	}
	failures, err := carryOut(cmd.Context(), plan, dir, executable, []string{"--backend", b.Backend, "--kernels", b.Kernels})
	if err != nil || b.useSlurm && !b.slurm.Wait {
		return err
	}
	if b.quick {
		if err := plan.DropCheckpoints(dir); err != nil {
			return err
		}
	}
	if err = writeReport(cmd.Context(), filepath.Join(dir, "report"), []string{dir}, report.Layout{}); len(failures) > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d runs failed; the first: %s (see %s)", len(failures), len(plan.Jobs), failures[0].Cause, failures[0].Log))
	}
	return err
}

func (b *batch) locally(ctx context.Context, plan *sweep.Plan, dir, executable string, args []string) ([]sweep.Failure, error) {
	o := sweep.Options{Executable: executable, Args: args, Jobs: int(b.jobs), Threads: b.Threads, Progress: showEvent}
	pending, err := plan.Pending(dir)
	if err != nil {
		return nil, err
	}
	if len(pending) > 0 {
		jobs, threads := o.Pool()
		total := b.estimate(ctx, pending, threads) / time.Duration(min(jobs, len(pending)))
		bound := "about"
		if slices.ContainsFunc(pending, func(job sweep.Job) bool { return job.Config.Automatic() }) {
			bound = "at most about" // an automatic run stops at its tolerance
		}
		fmt.Fprintf(os.Stderr, "%d of %d runs to do, %d at a time: %s %v\n", len(pending), len(plan.Jobs), jobs, bound, total.Round(time.Second))
	}
	return plan.Run(ctx, dir, o)
}

// estimate times the first steps of up to 64 cells of the tables, and takes the others to be like them.
func (b *batch) estimate(ctx context.Context, pending []sweep.Job, threads int) (total time.Duration) {
	o, cells, counted := b.Options, map[[3]string]time.Duration{}, 0
	o.Threads = threads
	for _, job := range pending {
		cell := [3]string{job.Table, job.Row, job.Column}
		if _, ok := cells[cell]; !ok && len(cells) < 64 {
			cells[cell], _ = experiments.Estimate(ctx, job.Config, o) // a run that fails takes no time
		}
		if duration, ok := cells[cell]; ok {
			total, counted = total+duration, counted+1
		}
	}
	return total / time.Duration(counted) * time.Duration(len(pending))
}

func showEvent(e sweep.Event) {
	if !e.Ended {
		return
	}
	outcome := string(e.Status)
	if e.Failure != nil {
		outcome = "failed: " + e.Failure.Cause
	}
	fmt.Fprintf(os.Stderr, "[%d/%d] %s %s (%d running, %d queued, %d unreliable, %d failed)\n",
		e.Done, e.Total, e.Job.Dir, outcome, e.Running, e.Queued, e.Unreliable, e.Failed)
}

func (b *batch) submit(ctx context.Context, plan *sweep.Plan, dir, executable string, args []string) ([]sweep.Failure, error) {
	o := b.slurm
	o.Executable = executable
	o.Args = args
	o.Jobs = int(b.jobs)
	o.CPUs = cmp.Or(o.CPUs, b.Threads)
	o.Submitted = func(s sweep.Submission) {
		fmt.Fprintf(os.Stderr, "submitted %d runs as arrays %v; %d were queued and %d finished already\n", s.Submitted, s.Arrays, s.Queued, s.Finished)
		if !o.Wait {
			fmt.Fprintf(os.Stderr, "when they have ended, run: aas report %s\n", dir)
		}
	}
	return plan.Submit(ctx, dir, o)
}
