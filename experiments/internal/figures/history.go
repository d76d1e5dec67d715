package figures

import (
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/plots"
)

// Column is one of the metrics, with its name on an axis.
type Column struct{ Key, Label string }

// The columns that figures draw.
var (
	Step         = Column{"step", "step"}
	Seconds      = Column{"seconds", "wall time (s)"}
	Evaluations  = Column{"evaluations", "residual evaluations"}
	MSE          = Column{"mse", "MSE"}
	RelL2        = Column{"rel_l2", "relative L2 error"}
	MaxError     = Column{"max", "maximum error"}
	Estimate     = Column{"estimate", "estimated error"}
	ResidualMean = Column{"residual_mean", "mean of r²"}
	Variance     = Column{"residual_variance", "variance of r²"}
	Wasserstein  = Column{"wasserstein", "Wasserstein distance"}
)

// History draws the metrics against the time, on which each stage takes the room of its work.
func History(metrics table.Table, stages []rundir.Stage) (figures []Figure) {
	spans := spansOf(metrics, stages)
	panel := func(label string, log bool, shown ...Column) []plots.Panel {
		p := plots.Curves{X: plots.Axis{Label: Seconds.Label}, Y: plots.Axis{Label: label, Log: log}, Spans: spans}
		for i, c := range shown {
			s := plots.Series{Style: plots.Style(i), Marks: c == Estimate}
			s.X, s.Y = Recorded(metrics, Seconds, c)
			if s.X == nil {
				continue
			}
			if len(shown) > 1 {
				s.Label = c.Label
			}
			p.Series = append(p.Series, s)
		}
		if p.Series == nil {
			return nil
		}
		return []plots.Panel{p}
	}
	add := func(name string, panels []plots.Panel) {
		if len(panels) > 0 {
			figures = append(figures, Figure{Name: name, Figure: plots.Figure{Panels: panels, Columns: 2}})
		}
	}
	add("error", panel("error", true, RelL2, MaxError, Estimate))
	terms := prefixed(metrics, "loss.")
	if terms == nil {
		terms = []Column{{Key: "loss"}}
	}
	add("loss", panel("loss", true, terms...))
	add("variance", panel(Variance.Label, true, Variance))
	add("wasserstein", panel(Wasserstein.Label, false, Wasserstein))
	var parameters []plots.Panel
	for _, c := range prefixed(metrics, "parameter.") {
		parameters = append(parameters, panel(c.Label, false, c)...)
	}
	add("parameters", parameters)
	return figures
}

// prefixed returns the columns whose names start so, labelled by the rest.
func prefixed(metrics table.Table, prefix string) (columns []Column) {
	for _, key := range metrics.Names {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			columns = append(columns, Column{key, name})
		}
	}
	return columns
}

// Recorded returns two columns, without the rows in which the second has no value.
func Recorded(metrics table.Table, along, of Column) (x, y []float64) {
	places := metrics.Column(along.Key)
	for i, value := range metrics.Column(of.Key) {
		if places != nil && numeric.Finite(value) {
			x, y = append(x, places[i]), append(y, value)
		}
	}
	return x, y
}

// spansOf returns the time that each stage took; nothing if there are too many to tell apart.
func spansOf(metrics table.Table, stages []rundir.Stage) (spans []plots.Span) {
	const most = 12
	if len(stages) < 2 || len(stages) > most {
		return nil
	}
	seconds, indices := Recorded(metrics, Seconds, Column{Key: "stage"})
	start := 0.0
	for k, stage := range stages {
		if end, _ := slices.BinarySearch(indices, float64(k+1)); end > 0 && seconds[end-1] > start {
			spans = append(spans, plots.Span{Label: stage.Method, Range: plots.Range{Min: start, Max: seconds[end-1]}})
			start = seconds[end-1]
		}
	}
	return spans
}
