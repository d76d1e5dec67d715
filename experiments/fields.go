package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/sampler"
)

// saveFields stores what the figures show, so that a report needs no model.
func (r running) saveFields(estimate *evaluate.Estimate) error {
	const onPlane = 256
	t, p := r.solver.Trainer, r.task.Problem
	unknowns := p.Shown
	solution, cut := r.solver.Solution(), newCut(p.Domain, r.centre(), onPlane)
	computed, _, err := r.solver.Evaluator.Formulas(solution, cut.points, append(slices.Clone(unknowns), "residual")...)
	if err != nil {
		return err
	}
	var fields []rundir.Field
	for j, exact := range r.solver.Monitor.Exact(cut.points) {
		fields = append(fields, cut.field(unknowns[j], "computed", computed[j]))
		if exact == nil {
			continue
		}
		known := cut.field(unknowns[j], "exact", exact)
		miss := evaluate.WithoutFreedom(p, solution, j, cut.points, floats.SubTo(make([]float64, len(exact)), computed[j], exact))
		fields = append(fields, known, cut.field(unknowns[j], "error", miss))
	}
	if estimate.Field != nil {
		coarse := newCut(p.Domain, r.centre(), estimate.Resolution)
		for j, miss := range estimate.Field(coarse.points) {
			fields = append(fields, coarse.field(unknowns[j], "estimate", miss))
		}
	}
	fields = append(fields, cut.field("", "residual", computed[len(unknowns)]))
	if learner, ok := t.Sampler.(sampler.Learner); ok && !solution.InWindows() {
		density := make([]float64, len(cut.points[0]))
		learner.Density(cut.points, density)
		fields = append(fields, cut.field("", "density", density))
	}
	return r.dir.SaveFields(fields)
}

// centre returns the point that a slice passes through: the last time, the middle of the family, and in
// space the median of the last training points, rounded to a twentieth of the box.
func (r running) centre() []float64 {
	d, snapshots := r.task.Problem.Domain, r.solver.Monitor.Snapshots
	steps := snapshots.Columns[0]
	centre := d.Middle()
	for c := range d.Space() {
		last := slices.Sorted(slices.Values(snapshots.Columns[1+c][slices.Index(steps, steps[len(steps)-1]):]))
		side := d.Max[c] - d.Min[c]
		centre[c] = d.Min[c] + side*math.Round(20*(last[len(last)/2]-d.Min[c])/side)/20
	}
	return centre
}

// cut is a grid along the first one or two coordinates.
type cut struct {
	template rundir.Field
	points   [][]float64
	outside  []int
}

func newCut(d *domain.Domain, through []float64, onPlane int) cut {
	const onLine = 2048
	var c cut
	f := &c.template
	f.Axes, f.X = d.Names[:1], floats.Span(make([]float64, onLine), d.Min[0], d.Max[0])
	if d.Dim() > 1 {
		f.Axes, f.X, f.Y = d.Names[:2], floats.Span(f.X[:onPlane], d.Min[0], d.Max[0]), floats.Span(make([]float64, onPlane), d.Min[1], d.Max[1])
	}
	var fixed []string
	for axis := len(f.Axes); axis < d.Dim(); axis++ {
		fixed = append(fixed, fmt.Sprintf("%s = %.4g", d.Names[axis], through[axis]))
	}
	if len(fixed) > 3 {
		fixed = []string{fixed[0], "…", fixed[len(fixed)-1]}
	}
	f.Slice, c.points = strings.Join(fixed, ", "), graph.Columns(d.Dim(), len(f.X)*max(1, len(f.Y)))
	for i := range c.points[0] {
		through[0] = f.X[i%len(f.X)]
		if f.Y != nil {
			through[1] = f.Y[i/len(f.X)]
		}
		for axis, x := range through {
			c.points[axis][i] = x
		}
		if !d.Contains(through) {
			c.outside = append(c.outside, i)
		}
	}
	return c
}

func (c cut) field(name, kind string, values []float64) rundir.Field {
	f := c.template
	f.Name, f.Kind, f.Values = name, kind, values
	for _, i := range c.outside {
		values[i] = math.NaN()
	}
	return f
}
