package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/plots"
)

// solutionFigures draws the training set and the fields of a run, and returns
// every snapshot of the training set as a frame. It draws what it can read.
func solutionFigures(run *rundir.Run) (figures []figure, frames []plots.Panel, err error) {
	points, pointsErr := run.Points()
	if frames = snapshots(points); len(frames) > 0 {
		shown := stages(frames)
		columns := 3
		if len(shown) == 4 {
			columns = 2
		}
		figures = append(figures, figure{"points", "The training set at several stages", plots.Figure{Panels: shown, Columns: columns}})
	}
	fields, fieldsErr := run.Fields()
	return append(figures, fieldFigures(fields)...), frames, errors.Join(unlessAbsent(pointsErr), unlessAbsent(fieldsErr))
}

// snapshots returns a panel for each step in the first column, all on the same axes.
func snapshots(points table.Table) (frames []plots.Panel) {
	if len(points.Columns) < 2 {
		return nil
	}
	steps, names, coordinates := points.Columns[0], points.Names[1:], points.Columns[1:]
	xRange, yRange := plots.Extent(coordinates[0]), plots.Extent(coordinates[min(1, len(names)-1)])
	for from, to := 0, 1; from < len(steps); from, to = to, to+1 {
		for to < len(steps) && steps[to] == steps[from] {
			to++
		}
		title, x := fmt.Sprintf("step %.0f", steps[from]), coordinates[0][from:to]
		if len(names) == 1 {
			frames = append(frames, plots.Histogram{Title: title, Label: names[0], Values: x, Range: xRange})
			continue
		}
		frames = append(frames, plots.Scatter{
			Title: title, XLabel: names[0], YLabel: names[1], X: x, Y: coordinates[1][from:to], XRange: xRange, YRange: yRange,
		})
	}
	return frames
}

// stages picks six frames, closer together early on, when the points move most.
func stages(frames []plots.Panel) (picked []plots.Panel) {
	const count = 6
	if len(frames) <= count {
		return frames
	}
	for i := range count {
		share := float64(i) / (count - 1)
		picked = append(picked, frames[i+int(share*share*float64(len(frames)-count))])
	}
	return picked
}

// fieldFigures draws a figure for each unknown, for the residual and for the density, on each slice.
func fieldFigures(fields []rundir.Field) (figures []figure) {
	taken := names{}
	for rest := slices.Clone(fields); len(rest) > 0; {
		first := rest[0]
		together := func(f rundir.Field) bool {
			return f.Name == first.Name && f.Slice == first.Slice && slices.Equal(f.Axes, first.Axes) && (f.Name != "" || f.Kind == first.Kind)
		}
		group := slices.DeleteFunc(slices.Clone(rest), func(f rundir.Field) bool { return !together(f) })
		rest = slices.DeleteFunc(rest, together)
		order := []string{"exact", "computed", "error", "estimate"}
		slices.SortStableFunc(group, func(a, b rundir.Field) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })

		f := figure{name: slug("solution-" + first.Name), caption: "The solution " + first.Name}
		if first.Name == "" {
			f.name, f.caption = slug(first.Kind), "The "+fieldTitle(first)
		}
		f.name = taken.claim(f.name)
		if first.Slice != "" {
			f.caption += " at " + first.Slice
			f.Title = "at " + first.Slice
		}
		if len(first.Y) == 0 {
			f.Panels = linePanels(group)
		} else {
			f.Panels = mapPanels(group)
		}
		if len(f.Panels) == 4 {
			f.Columns = 2
		}
		figures = append(figures, f)
	}
	return figures
}

func fieldTitle(f rundir.Field) string {
	switch f.Kind {
	case "density":
		return "learned density"
	case "error":
		return "error in " + f.Name
	case "estimate":
		return "estimated error in " + f.Name
	}
	return strings.TrimSpace(f.Kind + " " + f.Name)
}

func isSolution(f rundir.Field) bool { return f.Kind == "exact" || f.Kind == "computed" }

// linePanels draws the exact and the computed solution together, and any other field alone.
func linePanels(group []rundir.Field) (panels []plots.Panel) {
	x := plots.Axis{Label: group[0].Axes[0]}
	solution := plots.Curves{X: x, Y: plots.Axis{Label: group[0].Name}}
	for _, f := range group {
		line := plots.Series{X: f.X, Y: f.Values}
		if !isSolution(f) {
			panels = append(panels, plots.Curves{X: x, Y: plots.Axis{Label: fieldTitle(f)}, Series: []plots.Series{line}})
			continue
		}
		line.Label, line.Style = f.Kind, plots.Style(len(solution.Series))
		solution.Series = slices.Insert(solution.Series, 0, line) // dashes on top
	}
	if solution.Series != nil {
		panels = slices.Insert(panels, 0, plots.Panel(solution))
	}
	return panels
}

// mapPanels gives the exact and the computed solution the same colours.
func mapPanels(group []rundir.Field) (panels []plots.Panel) {
	var solutions [][]float64
	for _, f := range group {
		if isSolution(f) {
			solutions = append(solutions, f.Values)
		}
	}
	for _, f := range group {
		p := plots.Map{Title: fieldTitle(f), XLabel: f.Axes[0], YLabel: f.Axes[1], X: f.X, Y: f.Y, Values: f.Values}
		switch r := plots.Extent(f.Values); {
		case isSolution(f):
			p.Range = plots.Extent(solutions...)
			if lobe := math.Min(-p.Range.Min, p.Range.Max); lobe > (p.Range.Max-p.Range.Min)/4 {
				p.Colouring = plots.Diverging
			}
		case r.Min < 0:
			p.Colouring = plots.Diverging
		case f.Name == "" && r.Max > 30*r.Min:
			p.Colouring = plots.Logarithmic
		}
		panels = append(panels, p)
	}
	return panels
}
