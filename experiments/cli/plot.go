package cli

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/report"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/plots"
)

type plotting struct {
	figures.Request
	layout     report.Layout
	colours    numbers
	columns    count
	title, out string
}

func plotCommand() *cobra.Command {
	var p plotting
	cmd := &cobra.Command{
		Use:   "plot DIR... --formula F --out FILE",
		Short: "Draw any formula of stored solutions: curves if one coordinate is free, heat maps for two",
		Example: `  aas plot runs/burgers --formula u --formula 'exact(u)' --at t=0.25,0.5 --out slices.pdf
  aas plot runs/a runs/b --formula 'error(u)' --log --out errors.png
  aas plot runs/flow --formula 'd(v, x) - d(u, y)' --stream u,v --out vorticity.pdf
  aas plot runs/wave --formula u --out wave.gif`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return abandonable(cmd.Context(), func() error { return p.run(dirs) })
		},
	}
	f := cmd.Flags()
	f.StringArrayVar(&p.Formulas, "formula", nil, "as in predict, or exact(u) or error(u); by default the unknowns (repeatable)")
	f.StringArrayVar(&p.At, "at", nil, "hold a coordinate at each of some values: `t=0.25,0.5` (repeatable)")
	f.StringSliceVar(&p.Stream, "stream", nil, "draw the streamlines of a velocity: `u,v`")
	f.StringArrayVar(&p.Labels, "label", nil, "the name of each DIR in turn (repeatable)")
	f.StringVar(&p.title, "title", "", "above the figure")
	f.StringVar(&p.XLabel, "xlabel", "", "of the horizontal axis")
	f.StringVar(&p.YLabel, "ylabel", "", "of the vertical axis")
	f.Var(&p.colours, "clim", "limits of the colours: `LOW,HIGH`")
	f.BoolVar(&p.Log, "log", false, "draw the size of the values on a logarithmic scale")
	f.Var(&p.columns, "columns", "panels in a row")
	f.StringVar(&p.out, "out", "", "a .png, .svg or .pdf file, .csv for the data, or .gif for a frame of each panel")
	sizing(cmd, &p.layout)
	return cmd
}

func (p *plotting) run(dirs []string) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(p.out), "."))
	p.Frames = format == "gif"
	if !p.Frames && !slices.Contains(plots.Formats, format) {
		return input.Errorf("--out", "name a file that ends in .png, .svg, .pdf, .csv or .gif")
	}
	if err := errors.Join(p.layout.Validate(), report.Layout{XLim: p.colours}.Validate()); err != nil {
		return input.Errorf("", "%v", err)
	}
	if len(p.Labels) > len(dirs) {
		return input.Errorf("--label", "there are more labels than runs")
	}
	p.Labels = append(p.Labels, shortNames(dirs)[len(p.Labels):]...)
	p.XLim = figures.Limits(p.layout.XLim)
	p.YLim = figures.Limits(p.layout.YLim)
	p.Scale = figures.Limits(p.colours)
	var subjects []*figures.Subject
	for _, dir := range dirs {
		run, err := rundir.Read(dir)
		if err != nil {
			return err
		}
		subject, err := figures.Open(run, 0)
		if err != nil {
			return err
		}
		defer subject.Close()
		warnUnlessDone(dir, run.Result)
		subjects = append(subjects, subject)
	}
	if len(p.Formulas) == 0 {
		p.Formulas = subjects[0].Unknowns()
	}
	panels, err := p.Panels(subjects)
	if err != nil {
		return err
	}
	return writeWhole(p.out, func(w io.Writer) error {
		if p.Frames {
			return plots.Animate(w, panels)
		}
		return plots.Figure{Title: p.title, Panels: panels, Columns: int(p.columns), Size: figures.Size(p.layout.Size)}.Write(w, format)
	})
}

// shortNames leaves out the folders that all paths have in the same place.
func shortNames(dirs []string) []string {
	var paths [][]string
	for _, dir := range dirs {
		paths = append(paths, strings.Split(filepath.ToSlash(filepath.Clean(dir)), "/"))
	}
	names := make([]string, len(dirs))
	for i, path := range paths {
		var own []string
		for k, folder := range path {
			if slices.ContainsFunc(paths, func(other []string) bool { return k >= len(other) || other[k] != folder }) {
				own = append(own, folder)
			}
		}
		names[i] = cmp.Or(strings.Join(own, "/"), path[len(path)-1])
	}
	return names
}
