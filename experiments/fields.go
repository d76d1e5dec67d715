package experiments

import (
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/models/sampler"
)

// saveFields stores what the figures show and the weights do not give: the estimated error, and the sampler's density.
func (r running) saveFields(estimate *evaluate.Estimate) error {
	const densityResolution = 160
	var fields []rundir.Field
	if cut := r.cut(estimate.Resolution); estimate.Field != nil && !cut.Empty() {
		for j, values := range estimate.Field(cut.Points) {
			fields = append(fields, r.field(cut, r.task.Problem.Shown[j], "estimate", values))
		}
	}
	learner, learns := r.solver.Trainer.Sampler.(sampler.Learner)
	if cut := r.cut(densityResolution); learns && !r.solver.Solution().InWindows() && !cut.Empty() {
		density := make([]float64, len(cut.Points[0]))
		learner.Density(cut.Points, density)
		fields = append(fields, r.field(cut, "", "density", density))
	}
	return r.dir.SaveFields(fields)
}

// cut returns a grid along the first two coordinates, or else a line.
func (r running) cut(resolution int) stored.Cut {
	const onLine = 2048
	d := r.task.Problem.Domain
	centre := stored.Centre(d, r.solver.Solution(), r.solver.Monitor.Snapshots)
	if d.Dim() == 1 {
		return stored.NewCut(d, centre, stored.Across(d, 0, onLine))
	}
	return stored.NewCut(d, centre, stored.Across(d, 0, resolution), stored.Across(d, 1, resolution))
}

func (r running) field(cut stored.Cut, name, kind string, values []float64) rundir.Field {
	names := r.task.Problem.Domain.Names[:len(cut.Sides)]
	f := rundir.Field{Name: name, Kind: kind, Slice: cut.Fixed, Axes: names, X: cut.Sides[0].Values, Values: cut.Fill(values)}
	if len(cut.Sides) > 1 {
		f.Y = cut.Sides[1].Values
	}
	return f
}
