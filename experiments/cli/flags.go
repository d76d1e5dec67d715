package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
)

// common holds the flags that most commands share.
type common struct {
	experiments.Options
	sets []string
	seed string
}

// computing adds the flags that say how to compute.
func (f *common) computing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var((*count)(&f.Threads), "threads", "threads of a run (default: all cores; in a sweep, 1)")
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
	return config.Load(name, f.overrides()...)
}

// count is an integer flag that may not be negative.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "int" }

func (c *count) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	if *c = count(n); err != nil {
		return errors.New("it must be a whole number, 0 or more")
	}
	return nil
}
