package figures

import (
	"fmt"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/plots"
)

// Snapshots returns a panel for each step at which the training points were kept, all on the same axes.
func (s *Subject) Snapshots() (frames []plots.Panel) {
	if s.points.Rows() == 0 {
		return nil
	}
	steps := s.points.Columns[0]
	for from, to := 0, 1; from < len(steps); from, to = to, to+1 {
		for to < len(steps) && steps[to] == steps[from] {
			to++
		}
		frames = append(frames, pointPanel(s.Domain, fmt.Sprintf("step %.0f", steps[from]), s.points, from, to))
	}
	return frames
}

// LastPoints draws the training points as they were last kept; nil if there are none.
func (s *Subject) LastPoints(title string) plots.Panel {
	rows := s.points.Rows()
	if rows == 0 {
		return nil
	}
	steps := s.points.Columns[0]
	return pointPanel(s.Domain, title, s.points, slices.Index(steps, steps[rows-1]), rows)
}

// pointPanel draws some rows of the snapshots in their first two coordinates.
func pointPanel(d *domain.Domain, title string, points table.Table, from, to int) plots.Panel {
	x := points.Columns[1][from:to]
	if d.Dim() == 1 {
		return plots.Histogram{Title: title, Label: d.Names[0], Values: x, Range: rangeOf(d, 0)}
	}
	y := points.Columns[2][from:to]
	return plots.Scatter{Plane: planeOf(d, title, 0, 1), X: x, Y: y, XRange: rangeOf(d, 0), YRange: rangeOf(d, 1)}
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
