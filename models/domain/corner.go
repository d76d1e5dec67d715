package domain

import (
	"cmp"
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

// ReentrantCorners returns the points of a plane domain at which its boundary turns inward, the sharpest first.
func (d *Domain) ReentrantCorners() (corners [][]float64) {
	const least = 0.58 // of a full turn, within the domain
	if d.Space() != 2 || d.IsBox() {
		return nil
	}
	ends := columns(2, 1)
	for _, p := range d.pieces(nil) {
		for _, t := range []float64{0, 1} {
			p.place(t, ends, nil, 0)
			point := []float64{ends[0][0], ends[1][0]}
			known := slices.ContainsFunc(corners, func(other []float64) bool { return d.Distance(point, other) < writtenDown })
			if !known && d.opening(point) > least {
				corners = append(corners, point)
			}
		}
	}
	slices.SortStableFunc(corners, func(a, b []float64) int { return cmp.Compare(d.opening(b), d.opening(a)) })
	return corners
}

// PartEnds returns the points of a plane domain's boundary at which one of the parts among some keys begins or ends.
func (d *Domain) PartEnds(keys []input.Text) (ends [][]float64) {
	const steps = 4096
	if d.Space() != 2 || len(d.zones) == 0 {
		return nil
	}
	x := columns(2, 1)
	for _, p := range d.pieces(nil) {
		zoneAt := func(t float64) string {
			p.place(t, x, nil, 0)
			return d.firstZone(keys, []float64{x[0][0], x[1][0]})
		}
		for step := 1.0; step < steps-1; step++ {
			t, before := step/steps, zoneAt(step/steps)
			if zoneAt((step+1)/steps) == before {
				continue
			}
			for stride := 0.5 / steps; stride > roundOff; stride /= 2 {
				if zoneAt(t+stride) == before {
					t += stride
				}
			}
			ends = append(ends, []float64{x[0][0], x[1][0]})
		}
	}
	return ends
}

// opening returns the share of a small circle about a point that lies in the domain.
func (d *Domain) opening(point []float64) float64 {
	const directions = 72
	radius := 1e-4 * min(d.Width(0), d.Width(1))
	inside := 0.0
	for k := range directions {
		sin, cos := math.Sincos(2 * math.Pi * (float64(k) + 0.5) / directions)
		if d.contains([]float64{point[0] + radius*cos, point[1] + radius*sin}, roundOff) {
			inside++
		}
	}
	return inside / directions
}

// Distance returns that of two points, in widths of the box.
func (d *Domain) Distance(a, b []float64) float64 {
	squares := 0.0
	for k := range a {
		step := (a[k] - b[k]) / d.Width(k)
		squares += step * step
	}
	return math.Sqrt(squares)
}
