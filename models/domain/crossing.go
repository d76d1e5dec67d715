package domain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Crossing finds where the segment from a point of the domain to another point
// passes through the surface. It returns the share of the segment before that
// place, or infinity if there is none. Normal gets the outward normal there.
func (s *Surface) Crossing(from, to, normal []float64) float64 {
	d := s.domain
	clear(normal)
	if s.inner {
		return math.Inf(1)
	}
	if s.pieces == nil {
		time := d.Space()
		atOneTime := d.HasTime() && (time == 0 || math.IsNaN(s.fixed[0]))
		if !atOneTime {
			return math.Inf(1)
		}
		passes := (from[time]-s.fixed[time])*(to[time]-s.fixed[time]) <= 0
		if !passes || from[time] == to[time] {
			return math.Inf(1)
		}
		return (from[time] - s.fixed[time]) / (from[time] - to[time])
	}
	first := math.Inf(1)
	for _, p := range s.pieces {
		if !p.part.behind(from) || p.part.behind(to) {
			continue
		}
		share, point := p.part.crossing(from, to)
		if share < first && (s.keep == nil || s.keep(columnsOf(point), nil)[0]) {
			first = share
			d.normalAt(p.part, point, normal)
		}
	}
	return first
}

func columnsOf(point []float64) [][]float64 { return slices.Collect(slices.Chunk(point, 1)) }

// crossing bisects a segment whose ends lie on either side of the part.
func (p *part) crossing(from, to []float64) (share float64, point []float64) {
	step := floats.SubTo(make([]float64, len(to)), to, from)
	point = make([]float64, len(to))
	for stride := 0.5; stride > roundOff; stride /= 2 {
		if p.behind(floats.AddScaledTo(point, from, share+stride, step)) {
			share += stride
		}
	}
	return share, point
}

func (d *Domain) normalAt(p *part, point, normal []float64) {
	here := p.level(point)
	for k := range normal {
		start, step := point[k], probe*d.Width(k)
		point[k] += step
		normal[k] = (p.level(point) - here) / step
		point[k] = start
	}
	floats.Scale(1/floats.Norm(normal, 2), normal)
}
