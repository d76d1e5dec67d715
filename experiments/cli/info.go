package cli

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/flow"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

const listRow = "  %-28s %s\n"

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the built-in configs and studies, and every method", Example: "  aas list", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			listFiles("Configs", configs.List())
			listFiles("\nStudies", configs.ListStudies())
			listMethods("Samplers", sampler.Methods())
			listMethods("Flows", flow.Methods())
			listMethods("Networks", network.Methods())
			listMethods("Weightings", weighting.Methods())
			listMethods("Optimizers", optim.Methods())
		},
	}
}

func listFiles(heading string, entries []configs.Entry) {
	stdout.printf("%s\n", heading)
	for _, e := range entries {
		stdout.printf(listRow, e.Name, e.Description)
	}
}

func listMethods[M registry.Method](heading string, methods []M) {
	stdout.printf("\n%s\n", heading)
	for _, m := range methods {
		stdout.printf(listRow, m.Name(), m.Doc())
	}
}

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init NAME", Short: "Print a commented copy of a built-in config or study, to start your own from",
		Example: "  aas init heat > mine.yaml\n  aas init paper > study.yaml", Args: cobra.ExactArgs(1), ValidArgsFunction: completeConfigs,
		RunE: func(_ *cobra.Command, names []string) error {
			if study, err := configs.Read(configs.Studies + "/" + strings.TrimPrefix(names[0], configs.Studies+"/")); err == nil {
				stdout.printf("%s", study)
				return nil
			}
			text, err := configs.Read(names[0])
			if err != nil {
				return err
			}
			c, err := config.Load(names[0])
			if err != nil {
				return err
			}
			if err := copyData(c); err != nil {
				return err
			}
			stdout.printf("%s\n# The other settings, as they now stand. Copy a key above to change it.\n", text)
			_, settings, _ := strings.Cut(string(c.YAML()), "\ntolerance:")
			settings, _, _ = strings.Cut(settings, "\npublished:")
			for line := range strings.Lines("tolerance:" + strings.TrimRight(settings, "\n") + "\n") {
				stdout.printf("# %s", line)
			}
			return nil
		},
	}
}

// copyData writes the data files that a built-in config reads into the working folder, unless they are there.
func copyData(c *config.Config) error {
	files := []input.Text{c.Problem.Observations.Text, c.Problem.Reference.Text}
	for _, t := range c.Problem.Tables {
		files = append(files, t.Value.Text)
	}
	for _, file := range files {
		if _, err := os.Stat(file.Value); file.Value == "" || err == nil {
			continue
		}
		data, err := c.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(file.Value, data, 0o644); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "wrote", file.Value)
	}
	return nil
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of configs, for editors", Example: "  aas schema > aas.schema.json", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(config.Schema())
			return err
		},
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the build and the kernel set", Example: "  aas version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			stdout.printf("aas %s, %s %s/%s, %s kernels, %d threads\n",
				experiments.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, machine.KernelSets()[0], runtime.GOMAXPROCS(0))
		},
	}
}
