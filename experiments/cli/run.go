package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/sweep"
	"github.com/aas-pinn/aas/models/input"
)

// runs is the folder that holds results unless --out names another.
const runs = "runs"

var errUnreliable = errors.New("ended unreliable")

func runCommand() *cobra.Command {
	var f common
	var out string
	var quiet bool
	cmd := f.configuring(&cobra.Command{
		Use:   "run CONFIG...",
		Short: "Solve to a tolerance, then write results and figures; the same command again resumes",
		Example: `  aas run peak
  aas run peak --set tolerance=1e-7 --set effort=3
  aas run mine.yaml --out runs/wide --set network.width=64 --seed 3`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			all, dirs, err := f.plan(names, out)
			if err != nil {
				return err
			}
			return f.runAll(cmd.Context(), all, dirs, quiet)
		},
	})
	cmd.Flags().StringVar(&out, "out", "", "the run directory, or with several configs the folder that holds theirs (default runs/NAME)")
	cmd.Flags().BoolVar(&f.NoFigures, "no-figures", false, "draw no figures; aas report can draw them later")
	cmd.Flags().BoolVar(&quiet, "quiet", false, "show no progress")
	return cmd
}

// runAll solves each config in its directory. One that fails does not stop the others.
func (f *common) runAll(ctx context.Context, all []*config.Config, dirs []string, quiet bool) error {
	var failures, unreliable []error
	for i, c := range all {
		meter := newMeter(c.Name, quiet)
		f.Progress, f.Notify = meter.show, meter.say
		result, err := experiments.Run(ctx, c, dirs[i], f.Options)
		meter.clear()
		if errors.Is(err, context.Canceled) {
			return err
		}
		if result.Status.Finished() {
			stdout.printf("%s", summary(c, result, dirs[i]))
		}
		if _, located := errors.AsType[*input.Error](err); err != nil && !located {
			err = fmt.Errorf("%s: %w", c.Name, err)
		}
		if result.Automatic && result.Status == experiments.Unreliable {
			unreliable = append(unreliable, fmt.Errorf("%s %w", c.Name, errUnreliable))
		}
		failures = append(failures, err)
	}
	return cmp.Or(errors.Join(failures...), errors.Join(unreliable...))
}

// plan loads every config before any trains, and gives each its directory.
func (f *common) plan(names []string, out string) (all []*config.Config, dirs []string, err error) {
	for _, name := range names {
		c, err := f.load(name)
		if err != nil {
			return nil, nil, err
		}
		dir := filepath.Join(cmp.Or(out, runs), c.Name)
		switch {
		case out != "" && len(names) == 1:
			dir = out
		case out == "" && f.seed != "":
			dir += fmt.Sprint("-seed", c.Seed)
		}
		if slices.Contains(dirs, dir) {
			return nil, nil, input.Errorf(name, "another config of this command is also named %s; run them one at a time with --out", c.Name)
		}
		all, dirs = append(all, c), append(dirs, dir)
	}
	return all, dirs, nil
}

func checkCommand() *cobra.Command {
	var f common
	return f.configuring(&cobra.Command{
		Use:     "check CONFIG...",
		Short:   "Validate without training, and try the exact solution on every equation and condition",
		Example: "  aas check mine.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			for _, name := range names {
				if err := abandonable(cmd.Context(), func() error { return f.check(name) }); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

func (f *common) checkPlan(plan *sweep.Plan) error {
	return plan.Check(func(c *config.Config) error {
		_, err := experiments.Check(c, f.Options)
		return err
	})
}

func (f *common) checkStudy(name string, file config.File) error {
	plan, err := sweep.FromStudy(file, 0, false, f.overrides()...)
	if err != nil {
		return err
	}
	if err := f.checkPlan(plan); err != nil {
		return err
	}
	stdout.printf("%s: ok; a study of %d runs\n", name, len(plan.Jobs))
	return nil
}

func (f *common) check(name string) error {
	file, err := config.Open(name)
	if err != nil {
		return err
	}
	if file.IsStudy() {
		return f.checkStudy(name, file)
	}
	c, err := file.Config(f.overrides()...)
	if err != nil {
		return err
	}
	if _, err := sweep.FromConfig(c); err != nil {
		return err
	}
	checked, err := experiments.Check(c, f.Options)
	if err != nil {
		return err
	}
	stdout.printf("%s: ok; %d equations and conditions, %d weights\n", name, checked.Terms, checked.Weights)
	if len(c.Problem.Exact) > 0 {
		stdout.printf("  exact satisfies the %d that it can be put into\n", checked.Verified)
	}
	for j, u := range checked.Unknowns {
		stdout.printf("  expected size of %s: %.3g ± %.3g\n", u, checked.Scaling.Offset[j], checked.Scaling.Amplitude[j])
	}
	for _, note := range checked.Notes {
		stdout.printf("  %s\n", note)
	}
	return nil
}

func benchCommand() *cobra.Command {
	var f common
	var seconds float64
	cmd := f.configuring(&cobra.Command{
		Use:     "bench CONFIG",
		Short:   "Time the training loop, and print one line of JSON",
		Example: "  aas bench peak --seconds 10 --threads 1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			if !(seconds > 0 && seconds < 1e6) {
				return input.Errorf("--seconds", "%g is not between 0 and a million", seconds)
			}
			c, err := f.load(names[0])
			if err != nil {
				return err
			}
			timing, err := experiments.Bench(cmd.Context(), c, time.Duration(seconds*float64(time.Second)), f.Options)
			if err != nil {
				return err
			}
			return json.NewEncoder(os.Stdout).Encode(timing)
		},
	})
	cmd.Flags().Float64Var(&seconds, "seconds", 3, "how long to train")
	return cmd
}
