package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/models/input"
)

func exportCommand() *cobra.Command {
	var out string
	var formulas []string
	cmd := &cobra.Command{
		Use:     "export DIR --out FILE.onnx",
		Short:   "Write a stored solution and its derivatives as an ONNX model",
		Example: "  aas export runs/heat --out heat.onnx --formula u_x",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return abandonable(cmd.Context(), func() error { return export(dirs[0], out, formulas) })
		},
	}
	cmd.Flags().StringArrayVar(&formulas, "formula", nil, "one more output, such as u_x, lap(u) or residual (repeatable)")
	cmd.Flags().StringVar(&out, "out", "", "the .onnx file")
	return cmd
}

func export(dir, out string, formulas []string) error {
	if !strings.EqualFold(filepath.Ext(out), ".onnx") {
		return input.Errorf("--out", "name a file that ends in .onnx")
	}
	s, err := experiments.Load(dir, experiments.Options{Threads: 1})
	if err != nil {
		return err
	}
	defer s.Close()
	warnUnlessDone("this run", s.Result)
	return writeWhole(out, func(w io.Writer) error { return s.ExportONNX(w, formulas...) })
}
