package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/report"
)

func reportCommand() *cobra.Command {
	var out string
	var layout report.Layout
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Make tables, figures and an HTML page from stored runs, also while they go on",
		Example: `  aas report runs/reproduce --compare time --reference RAD
  aas report runs/peak runs/peak-rad --out comparison --label aas=AAS --label rad=RAD`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if err := writeReport(cmd.Context(), cmp.Or(out, filepath.Join(dirs[0], "report")), dirs, layout); err != nil {
				return err
			}
			return abandonable(cmd.Context(), func() error { return drawRuns(dirs) })
		},
	}
	f := cmd.Flags()
	f.StringVar(&out, "out", "", "the folder of the report (default: report in the first DIR)")
	f.StringVar(&layout.Compare, "compare", "", "compare at equal time or evaluations, or by the time to a tolerance; each may end in =VALUE")
	f.StringVar(&layout.Reference, "reference", "", "the `ROW` that the others are set against (default: AAS, or the first)")
	f.StringArrayVar(&layout.Order, "order", nil, "a `ROW` or problem that comes first (repeatable)")
	f.StringArrayVar(&layout.Labels, "label", nil, "rename a row or a problem: `OLD=NEW` (repeatable)")
	f.StringArrayVar(&layout.Show, "show", nil, "a `ROW` whose points and fields are drawn (repeatable)")
	sizing(cmd, &layout)
	return cmd
}

// sizing adds the flags for a figure's limits and size.
func sizing(cmd *cobra.Command, layout *report.Layout) {
	f := cmd.Flags()
	f.Var((*numbers)(&layout.XLim), "xlim", "limits of the horizontal axis: `LOW,HIGH`")
	f.Var((*numbers)(&layout.YLim), "ylim", "limits of the vertical axis: `LOW,HIGH`")
	f.Var((*numbers)(&layout.Size), "size", "of the figure, in inches: `WIDTH[,HEIGHT]`")
}

// drawRuns gives each of dirs that is a run its own figures, in every format.
func drawRuns(dirs []string) error {
	for _, dir := range dirs {
		if run, err := rundir.Read(dir); err == nil {
			if err := report.Figures(run); err != nil {
				fmt.Fprintln(os.Stderr, "warning: not all is drawn:", err)
			}
		}
	}
	return nil
}

func writeReport(ctx context.Context, out string, dirs []string, layout report.Layout) error {
	if err := report.Write(ctx, out, dirs, layout, &stdout); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "wrote", filepath.Join(out, "report.html"))
	return nil
}
