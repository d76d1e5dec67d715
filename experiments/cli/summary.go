package cli

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// summary describes a finished run.
func summary(c *config.Config, r rundir.Result, dir string) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("%s: %s after %d steps in %.1f s; results in %s", c.Name, r.Status, r.Steps, r.Seconds, dir)
	for _, reason := range r.Reasons {
		line("  unreliable: %s", reason)
	}
	if r.Estimate != nil {
		line("  estimated error %s", describeEstimate(c, r))
	}
	if r.Correction > 0 {
		line("  the solution is the network plus a spline correction of %.1e", r.Correction)
	}
	for _, remark := range slices.Concat(r.Notes, r.Stops) {
		line("  %s", remark)
	}
	if r.Errors != nil && len(c.Published.Errors) > 0 {
		line("  %s", besidePublished(c, r))
	}
	for _, m := range r.Measures {
		line("  error on %-16s rel_l2 %.2e  mse %.2e  rms %.2e  max %.2e", m.Name+":", m.RelL2, m.MSE, math.Sqrt(m.MSE), m.Max)
	}
	for _, s := range r.Residuals {
		line("  residual of %-13s relative %.1e  rms %.1e  max %.1e  %s", s.Place+":", s.Relative, s.RMS, s.Max, s.Equation)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		line("  %s = %.8g%s", name, r.Parameters[name], describeUncertainty(r, name))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Quantities)) {
		line("  %s = %.8g ± %.1e", name, r.Quantities[name], r.QuantityErrors[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Noise)) {
		line("  noise in the observations of %s: %.2g", name, r.Noise[name])
	}
	return text.String()
}

func describeEstimate(c *config.Config, r rundir.Result) string {
	text := fmt.Sprintf("%.1e", *r.Estimate)
	if len(r.Estimates) > 1 {
		var each []string
		for _, name := range slices.Sorted(maps.Keys(r.Estimates)) {
			each = append(each, fmt.Sprintf("%s %.1e", name, r.Estimates[name]))
		}
		text += " (" + strings.Join(each, ", ") + ")"
	}
	switch {
	case !r.Automatic:
		return text
	case r.Converged:
		return fmt.Sprintf("%s, within the tolerance of %g", text, c.Tolerance)
	}
	return fmt.Sprintf("%s, above the tolerance of %g", text, c.Tolerance)
}

// besidePublished gives the run's error in the measure of a paper, and the paper's errors.
func besidePublished(c *config.Config, r rundir.Result) string {
	ours, metric := r.Errors.RelL2, "rel_l2"
	if c.Published.Metric == "mse" {
		ours, metric = r.Errors.MSE, "mse"
	}
	var theirs []string
	for _, e := range c.Published.Errors {
		theirs = append(theirs, fmt.Sprintf("%s %.2e", e.Key.Value, e.Value))
	}
	return fmt.Sprintf("%s %.2e; the paper has %s", metric, ours, strings.Join(theirs, ", "))
}

// describeUncertainty returns what follows the value of a parameter.
func describeUncertainty(r rundir.Result, parameter string) string {
	uncertainty, known := r.Uncertainties[parameter]
	switch {
	case !known:
		return ""
	case math.IsInf(uncertainty, 0):
		return ", not determined"
	}
	return fmt.Sprintf(" ± %.1e", uncertainty)
}
