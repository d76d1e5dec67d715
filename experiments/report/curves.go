package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/plots"
)

// history is the metrics of one seed.
type history struct {
	table.Table
	status rundir.Status
}

// With more than crowd rows, only the best few and the reference are told apart.
const crowd, bestFew = 10, 6

func (g *gallery) curveFigures(cells []*cell, styles map[string]plots.Style) (figures []figure) {
	histories := map[*cell][]history{}
	for _, c := range cells {
		for _, t := range c.trials {
			if t.run != nil {
				metrics, err := t.run.Metrics()
				g.note(err)
				histories[c] = append(histories[c], history{metrics, t.status})
			}
		}
	}
	named := []*cell{reference(cells)}
	var others []*cell
	best := ranked(cells)
	for _, c := range cells {
		switch {
		case c == named[0]:
		case len(cells) <= crowd || slices.Contains(best[:bestFew], c):
			named = append(named, c)
		default:
			others = append(others, c)
		}
	}

	headline := cells[0].metric
	if headline.key == residual.key || headline.key == estimate.key {
		headline = residualMean
	}
	step, time := metric{key: "step", label: "step"}, metric{key: "seconds", label: "wall time (s)"}
	for _, chart := range []struct {
		name string
		x, y metric
	}{{"error", step, headline}, {"time", time, headline}, {"variance", step, variance}, {"wasserstein", step, wasserstein}} {
		p := plots.Curves{Title: g.Problem, X: plots.Axis{Label: chart.x.label}, Y: plots.Axis{Label: chart.y.label, Log: chart.y.key != wasserstein.key}}
		for _, c := range slices.Concat(named, others) {
			s := overSeeds(histories[c], chart.x.key, chart.y.key)
			s.Label, s.Style = c.row+c.tally(), styles[c.row]
			if slices.Contains(others, c) {
				s.Style, s.Low, s.High = plots.Muted, nil, nil
			}
			if len(s.X) > 0 {
				p.Series = append(p.Series, s)
			}
		}
		if p.Series != nil {
			caption := fmt.Sprintf("%s against %s: median and range over seeds", strings.ToUpper(chart.y.label[:1])+chart.y.label[1:], chart.x.label)
			figures = append(figures, figure{chart.name, caption, plots.Figure{Panels: []plots.Panel{p}}})
		}
	}
	return figures
}

// overSeeds returns the median of y against x, and the range of the seeds that
// have not failed, at the x of the seed that went furthest.
func overSeeds(seeds []history, x, y string) (s plots.Series) {
	for _, h := range seeds {
		if xs := h.Column(x); slices.ContainsFunc(h.Column(y), numeric.Finite) && len(xs) > 0 && (s.X == nil || xs[len(xs)-1] > s.X[len(s.X)-1]) {
			s.X = xs
		}
	}
	values := make([]float64, len(seeds))
	for _, at := range s.X {
		for i, h := range seeds {
			values[i] = h.at(x, y, at)
		}
		s.Y = append(s.Y, spreadOf(values).median)
		if len(seeds) > 1 {
			band := spreadOf(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !numeric.Finite(v) }))
			s.Low, s.High = append(s.Low, band.least), append(s.High, band.most)
		}
	}
	return s
}

// at returns y where x has that value, between the records on either side. Past
// its end a finished run keeps its last value, and a failed one is the worst.
func (h history) at(x, y string, value float64) float64 {
	xs, ys := h.Column(x), h.Column(y)
	i, hit := slices.BinarySearch(xs, value)
	switch {
	case i == len(xs) && h.status == rundir.Failed:
		return math.Inf(1)
	case len(xs) == 0 || len(ys) == 0, i == len(xs) && h.status == rundir.Interrupted:
		return math.NaN()
	case i == len(xs):
		return ys[i-1]
	case hit || i == 0:
		return ys[i]
	}
	share := (value - xs[i-1]) / (xs[i] - xs[i-1])
	return math.Pow(ys[i-1], 1-share) * math.Pow(ys[i], share) // straight on a logarithmic axis
}
