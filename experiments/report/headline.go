package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/internal/numeric"
)

// metric is a measure of error.
type metric struct {
	figures.Column
	read func(rundir.Errors) float64
}

var (
	mse          = metric{figures.MSE, func(e rundir.Errors) float64 { return e.MSE }}
	relL2        = metric{figures.RelL2, func(e rundir.Errors) float64 { return e.RelL2 }}
	maxError     = metric{figures.MaxError, func(e rundir.Errors) float64 { return e.Max }}
	errorMetrics = []metric{mse, relL2, maxError}
	// Where no truth is known, the estimate stands in, or for runs of format 1 the residual.
	estimate = metric{Column: figures.Estimate}
	residual = metric{Column: figures.Column{Key: "residual", Label: "relative residual"}}
)

// headline is what the cells of a column are compared by. Less is better.
type headline struct {
	metric
	key, label string
	of         func(trial) float64
	format     func(float64) string
}

// chooseMetric returns the measure of error that all finished trials have.
func chooseMetric(trials []trial, published string) metric {
	lacks := func(absent func(rundir.Result) bool) bool {
		return slices.ContainsFunc(trials, func(t trial) bool { return t.status.Finished() && absent(t.run.Result) })
	}
	switch {
	case !lacks(func(r rundir.Result) bool { return r.Errors == nil }):
		if published == mse.Key {
			return mse
		}
		return relL2
	case !lacks(func(r rundir.Result) bool { return r.Estimate == nil }):
		return estimate
	}
	return residual
}

// atEnd compares the errors with which the runs ended.
func atEnd(m metric) headline {
	return headline{m, m.Key, m.Label, func(t trial) float64 { return t.final(m) }, scientific}
}

// newHeadline compares some trials on a basis of Layout.Compare. An amount of 0 is chosen so that all runs have it.
func newHeadline(m metric, trials []trial, basis string, amount float64) headline {
	switch basis {
	case "time":
		return atEqual(m, trials, figures.Seconds, amount, "s")
	case "evaluations":
		return atEqual(m, trials, figures.Evaluations, amount, "evaluations")
	case "tolerance":
		return timeTo(m, trials, amount)
	}
	return atEnd(m)
}

// atEqual compares errors after equal cost: by default, that of the run that ended first.
func atEqual(m metric, trials []trial, cost figures.Column, amount float64, unit string) headline {
	if amount == 0 {
		amount = over(trials, func(t trial) float64 {
			if c := t.curve(cost, m.curved()); t.status.Finished() && c.x != nil {
				return c.x[len(c.x)-1]
			}
			return math.NaN()
		}).least
	}
	of := func(t trial) float64 {
		return t.score(func(rundir.Result) float64 { return t.curve(cost, m.curved()).at(amount) })
	}
	key := fmt.Sprintf("%s at %s=%g", m.curved().Key, cost.Key, amount)
	return headline{m, key, fmt.Sprintf("%s at %s %s", m.curved().Label, rounded(amount), unit), of, scientific}
}

// timeTo compares the seconds until the error stays within a level: by default, the least power of ten that all runs reach.
func timeTo(m metric, trials []trial, level float64) headline {
	if level == 0 {
		worst := over(trials, func(t trial) float64 {
			if end := t.curve(figures.Seconds, m.curved()).at(math.Inf(1)); numeric.Finite(end) {
				return end
			}
			return math.NaN()
		}).most
		level = math.Pow(10, math.Ceil(math.Log10(worst)))
	}
	of := func(t trial) float64 {
		return t.score(func(rundir.Result) float64 { return t.curve(figures.Seconds, m.curved()).reaches(level) })
	}
	format := func(seconds float64) string {
		if math.IsInf(seconds, 1) {
			return "never"
		}
		return rounded(seconds)
	}
	key := fmt.Sprintf("seconds to %s=%g", m.curved().Key, level)
	return headline{m, key, fmt.Sprintf("seconds to %s %s", m.curved().Label, scientific(level)), of, format}
}

// curved returns the column of the metrics that follows this measure.
func (m metric) curved() figures.Column {
	if m.Column == residual.Column {
		return figures.ResidualMean
	}
	return m.Column
}
