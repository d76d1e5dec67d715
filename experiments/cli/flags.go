package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/models/input"
)

// common holds the flags that most commands share.
type common struct {
	experiments.Options
	sets []string
	seed string
}

// computing adds the flags that say how to compute.
func (f *common) computing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var((*count)(&f.Threads), "threads", "threads of a run (default: all cores; in a sweep, the cores over --jobs)")
	cmd.Flags().StringVar(&f.Backend, "backend", "tiled", "tiled, or tape for Gorgonia's TapeMachine")
	cmd.Flags().StringVar(&f.Kernels, "kernels", "", "kernel set: avx512, avx2, neon or portable (default: the fastest)")
	return cmd
}

// configuring adds those and the flags that change a config.
func (f *common) configuring(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "override a setting, as in --set optimizers.0.steps=500 (repeatable)")
	cmd.Flags().StringVar(&f.seed, "seed", "", "short for --set seed=`N`")
	cmd.ValidArgsFunction = completeConfigs
	return f.computing(cmd)
}

func completeConfigs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return configs.Names(), cobra.ShellCompDirectiveDefault
}

func (f *common) overrides() []string {
	if f.seed == "" {
		return f.sets
	}
	return append([]string{"seed=" + f.seed}, f.sets...)
}

func (f *common) load(name string) (*config.Config, error) {
	file, err := config.Open(name)
	if err != nil {
		return nil, err
	}
	if file.IsStudy() {
		return nil, input.Errorf(file.String(), "this is a study; give it to aas sweep")
	}
	return file.Config(f.overrides()...)
}

// count is an integer flag that may not be negative.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "int" }

func (c *count) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	*c = count(n)
	if err != nil {
		return errors.New("it must be a whole number, 0 or more")
	}
	return nil
}

// numbers is a flag of numbers between commas.
type numbers []float64

func (n *numbers) String() string { return "" }
func (n *numbers) Type() string   { return "numbers" }

func (n *numbers) Set(text string) error {
	*n = nil
	for word := range strings.SplitSeq(text, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil {
			return errors.New("it must be numbers between commas")
		}
		*n = append(*n, x)
	}
	return nil
}
