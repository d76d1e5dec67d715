package report

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/plots"
)

// Figures draws one run into its folder figures, in some of plots.Formats or,
// if none is named, in all. It leaves out figures for which the run has no data.
func Figures(run *rundir.Run, formats ...string) error {
	if len(formats) == 0 {
		formats = plots.Formats
	}
	for _, format := range formats {
		if !slices.Contains(plots.Formats, format) {
			return input.Errorf("", "unknown figure format %q%s", format, input.Suggest(format, plots.Formats))
		}
	}
	metrics, metricsErr := run.Metrics()
	solution, _, solutionErr := solutionFigures(run)
	group := painters()
	for _, f := range append(solution, historyFigures(metrics)...) {
		group.Go(func() error { return f.save(filepath.Join(run.Path, figureFolder, f.name), formats) })
	}
	return errors.Join(group.Wait(), unlessAbsent(metricsErr), solutionErr)
}

// painters returns a group that draws few enough figures at once to stay light on memory.
func painters() *errgroup.Group {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	return &group
}

// unlessAbsent forgives a file that a run ended too early to write.
func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Columns of the metrics that are drawn, other than errors.
var (
	loss         = metric{key: "loss", label: "loss"}
	residualMean = metric{key: "residual_mean", label: "mean of r²"}
	variance     = metric{key: "residual_variance", label: "variance of r²"}
	wasserstein  = metric{key: "wasserstein", label: "Wasserstein distance"}
)

// historyFigures draws the metrics against the step.
func historyFigures(metrics table.Table) (figures []figure) {
	panel := func(label string, log bool, shown ...metric) []plots.Panel {
		p := plots.Curves{X: plots.Axis{Label: "step"}, Y: plots.Axis{Label: label, Log: log}}
		for i, m := range shown {
			s := plots.Series{Style: plots.Style(i), X: metrics.Column("step"), Y: metrics.Column(m.key)}
			if len(shown) > 1 {
				s.Label = m.label
			}
			if m.key == estimate.key {
				s.X, s.Y = recorded(s.X, s.Y)
			}
			if s.X != nil && slices.ContainsFunc(s.Y, numeric.Finite) {
				p.Series = append(p.Series, s)
			}
		}
		if p.Series == nil {
			return nil
		}
		return []plots.Panel{p}
	}
	add := func(name string, panels []plots.Panel) {
		if len(panels) > 0 {
			figures = append(figures, figure{name: name, Figure: plots.Figure{Panels: panels, Columns: 2}})
		}
	}
	add("error", panel("error", true, append(slices.Clone(errorMetrics), estimate)...))
	add("loss", panel(loss.label, true, loss))
	add("variance", panel(variance.label, true, variance))
	add("wasserstein", panel(wasserstein.label, false, wasserstein))
	var parameters []plots.Panel
	for _, key := range metrics.Names {
		if name, ok := strings.CutPrefix(key, "parameter."); ok {
			parameters = append(parameters, panel(name, false, metric{key: key})...)
		}
	}
	add("parameters", parameters)
	return figures
}

// recorded leaves out the steps at which a metric has no value.
func recorded(steps, values []float64) (x, y []float64) {
	for i, value := range values {
		if numeric.Finite(value) {
			x, y = append(x, steps[i]), append(y, value)
		}
	}
	return x, y
}
