package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

func graphCommand() *cobra.Command {
	var f common
	var out string
	cmd := f.configuring(&cobra.Command{
		Use:     "graph CONFIG",
		Short:   "Show the sizes of the compiled Gorgonia graphs, and write each for Graphviz",
		Example: "  aas graph peak --out graphs && dot -Tsvg -O graphs/log-density.dot",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			return abandonable(cmd.Context(), func() error { return f.graph(names[0], out) })
		},
	})
	cmd.Flags().StringVar(&out, "out", "", "a folder for NAME.dot")
	return cmd
}

func (f *common) graph(name, out string) error {
	c, err := f.load(name)
	if err != nil {
		return err
	}
	graphs, err := experiments.Graphs(c, f.Options)
	if err != nil {
		return err
	}
	stdout.printf("%-14s %8s %14s %22s\n", "graph", "nodes", "differentiated", "multiply-adds a point")
	for _, g := range graphs {
		stdout.printf("%-14s %8d %6d weights %22d\n", g.Name, len(g.Expr.AllNodes()), g.Weights, g.Operations)
	}
	if out == "" {
		return nil
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	for _, g := range graphs {
		if err := rundir.WriteFile(filepath.Join(out, g.Name+".dot"), []byte(g.Expr.ToDot())); err != nil {
			return err
		}
	}
	return nil
}
