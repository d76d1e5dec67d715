package figures

import (
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/plots"
)

// Figures draws the solution in the ways that its coordinates call for, its residual, and the sampler's work.
func (s *Subject) Figures() (figures []Figure) {
	add := func(name, caption, fixed string, panels []plots.Panel) {
		if len(panels) == 0 {
			return
		}
		f := Figure{Name: Slug(name), Caption: caption, Figure: plots.Figure{Panels: panels}}
		if fixed != "" {
			f.Title, f.Caption = "at "+fixed, caption+" at "+fixed
		}
		figures = append(figures, f)
	}
	d := s.Domain
	main := s.first(s.snapped(s.centre, 0, 1), sharp)
	for j, u := range s.Unknowns() {
		add("solution-"+u, "The solution "+u, main.Fixed, s.overview(main, j))
		if d.Dim() > 1 {
			add("slices-"+u, "Slices of "+u, "", s.slices(j))
		}
		if d.Space() == 3 {
			add("planes-"+u, "Three planes through "+u, "", s.planes(j))
		}
		if d.Space() > 1 && d.HasTime() {
			add("snapshots-"+u, "Snapshots of "+u, "", s.inTime(j, 6))
		}
	}
	cut := s.first(s.centre, soft)
	add("flow", "Speed and streamlines", cut.Fixed, s.flow())
	add("residual", "The residual", cut.Fixed, s.residuals(cut))
	add("density", "The learned density", cut.Fixed, s.density(cut))
	add("points", "The training set at several stages", "", stages(s.Snapshots()))
	return figures
}

// Animations returns each unknown in time, and the training set as it moves.
func (s *Subject) Animations() (animations []Animation) {
	const frames = 24
	if d := s.Domain; d.HasTime() && d.Space() > 0 {
		for j, u := range s.Unknowns() {
			animations = append(animations, Animation{Slug("time-" + u), "The solution " + u + " in time", s.inTime(j, frames)})
		}
	}
	if points := s.Snapshots(); len(points) > 1 {
		animations = append(animations, Animation{"points", "The training set as it moves", points})
	}
	return animations
}

// first returns the cut along the first two coordinates, or the only one.
func (s *Subject) first(through []float64, detail float64) stored.Cut {
	if s.Domain.Dim() == 1 {
		return s.line(through, 0)
	}
	return s.plane(through, 0, 1, detail)
}

// overview draws an unknown beside its truth, and its error beside the estimate of that.
func (s *Subject) overview(cut stored.Cut, unknown int) []plots.Panel {
	u := s.Unknowns()[unknown]
	values := []layer{s.computed(cut, unknown)}
	wrongs := []layer{}
	values[0].label = "computed"
	if truth, wrong, known := s.truth(cut, unknown); known {
		values = append(values, truth)
		wrongs = append(wrongs, wrong)
	}
	if estimate, ok := s.kept(cut, "estimate", u); ok {
		estimate.label = "estimated error"
		wrongs = append(wrongs, estimate)
	}
	if len(cut.Sides) == 1 {
		panels := []plots.Panel{curvesOf(s.Domain, "", u, values...)}
		for _, l := range wrongs {
			panels = append(panels, curvesOf(s.Domain, "", l.label, l))
		}
		return panels
	}
	for k := range values {
		values[k].label += " " + u
	}
	panels := panelsOf(s.Domain, values...)
	for _, l := range wrongs {
		panels = append(panels, l.errorPanel(s.Domain))
	}
	return panels
}

// slices draws an unknown over its truth on lines: at three times, or else along the first two coordinates.
func (s *Subject) slices(unknown int) (panels []plots.Panel) {
	d := s.Domain
	cuts := []stored.Cut{s.line(s.snapped(s.centre, 0), 0), s.line(s.snapped(s.centre, 1), 1)}
	if d.HasTime() && d.Space() > 0 {
		cuts = nil
		for _, share := range []float64{0.25, 0.5, 1} {
			cuts = append(cuts, s.line(s.snapped(s.at(share), 0), 0))
		}
	}
	for _, cut := range slices.DeleteFunc(cuts, stored.Cut.Empty) {
		layers := []layer{s.computed(cut, unknown)}
		layers[0].label = "computed"
		if truth, _, known := s.truth(cut, unknown); known {
			layers = append(layers, truth)
		}
		panels = append(panels, curvesOf(d, cut.Fixed, s.Unknowns()[unknown], layers...))
	}
	return panels
}

// planes draws an unknown on the three planes through the centre.
func (s *Subject) planes(unknown int) []plots.Panel {
	var layers []layer
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		cut := s.plane(s.centre, pair[0], pair[1], soft)
		l := s.computed(cut, unknown)
		l.label = cut.Fixed
		layers = append(layers, l)
	}
	return panelsOf(s.Domain, layers...)
}

// inTime draws an unknown at some evenly spaced times, on one scale.
func (s *Subject) inTime(unknown, count int) []plots.Panel {
	var layers []layer
	for i := range count {
		through := s.at(float64(i) / float64(count-1))
		cut := s.line(through, 0)
		if s.Domain.Space() > 1 {
			cut = s.plane(through, 0, 1, soft)
		}
		l := s.computed(cut, unknown)
		l.label = cut.Fixed
		layers = append(layers, l)
	}
	if s.Domain.Space() > 1 {
		return panelsOf(s.Domain, layers...)
	}
	var panels []plots.Panel
	reach := padded(coloursOf(layers...).Range)
	for _, l := range layers {
		p := curvesOf(s.Domain, l.label, s.Unknowns()[unknown], l)
		p.Y.Range = reach
		panels = append(panels, p)
	}
	return panels
}

func padded(r plots.Range) plots.Range {
	margin := (r.Max - r.Min) / 20
	return plots.Range{Min: r.Min - margin, Max: r.Max + margin}
}

func (s *Subject) residuals(cut stored.Cut) (panels []plots.Panel) {
	const most = 9
	layers := s.evaluate(cut, "residual")
	for _, l := range layers[:min(len(layers), most)] {
		if len(cut.Sides) == 1 {
			panels = append(panels, curvesOf(s.Domain, "", l.label, l))
		} else {
			panels = append(panels, l.errorPanel(s.Domain))
		}
	}
	return panels
}

func (s *Subject) density(cut stored.Cut) []plots.Panel {
	const wideRange = 30
	l, ok := s.kept(cut, "density", "")
	if !ok {
		return nil
	}
	l.label = "learned density"
	if len(cut.Sides) == 1 {
		return []plots.Panel{curvesOf(s.Domain, "", l.label, l)}
	}
	var colours plots.Colours
	if r := plots.Extent(l.values); r.Max > wideRange*r.Min {
		colours.Colouring = plots.Logarithmic
	}
	return []plots.Panel{l.panel(s.Domain, colours)}
}
