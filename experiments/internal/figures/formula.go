package figures

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/plots"
)

// Request asks for a figure of some formulas in some runs.
type Request struct {
	Formulas []string // as predict takes them, or exact(NAME) or error(NAME) of an unknown
	At       []string // name=value,value; every combination is drawn
	Stream   []string // two formulas for a velocity, or none
	Labels   []string // one for each run

	XLabel, YLabel    string
	XLim, YLim, Scale plots.Range // the last is that of the colours
	Log               bool        // of the values
	Frames            bool        // each combination has a panel of its own, on one scale
}

// mostPanels limits the combinations of runs, formulas and places.
const mostPanels = 120

// group is the layers of all runs and formulas on one cut.
type group struct {
	cut    stored.Cut
	layers []layer
	flows  [][2][]float64 // for each layer; nil without streamlines
}

// Panels returns curves if one coordinate is left free, and heat maps for two. Any more are held at the centre of the first run.
func (r Request) Panels(subjects []*Subject) ([]plots.Panel, error) {
	first := subjects[0]
	for k, s := range subjects {
		if !slices.Equal(s.Domain.Names, first.Domain.Names) {
			return nil, input.Errorf("", "%s has the coordinates %v, and %s has %v", r.Labels[0], first.Domain.Names, r.Labels[k], s.Domain.Names)
		}
	}
	places, free, err := r.places(first, mostPanels/(len(subjects)*len(r.Formulas)))
	if err != nil {
		return nil, err
	}
	if len(r.Stream) > 0 && (len(r.Stream) != 2 || len(free) == 1) {
		return nil, input.Errorf("--stream", "streamlines need two formulas, as in --stream u,v, and two free coordinates")
	}
	for _, s := range subjects {
		s.zoom = (map[int]plots.Range{free[0]: r.XLim})
		if len(free) > 1 {
			s.zoom[free[1]] = r.YLim
		}
	}
	var groups []group
	for _, through := range places {
		g := group{}
		for k, s := range subjects {
			g.cut = s.line(through, free[0])
			if len(free) > 1 {
				g.cut = s.plane(through, free[0], free[1], sharp)
			}
			if err := r.gather(&g, s, k); err != nil {
				return nil, err
			}
		}
		groups = append(groups, g)
	}
	if len(free) == 1 {
		return r.curves(first.Domain, groups), nil
	}
	return r.maps(first.Domain, groups), nil
}

// places returns the points that the cuts go through, and the coordinates that are not held.
func (r Request) places(s *Subject, most int) (places [][]float64, free []int, err error) {
	const framesInTime = 24
	d := s.Domain
	places = [][]float64{s.centre}
	held := make([]bool, d.Dim())
	for _, text := range r.At {
		coordinate, values, err := parseAt(d, text)
		switch {
		case err != nil:
			return nil, nil, err
		case held[coordinate]:
			return nil, nil, input.Errorf("--at", "%s is given twice; list its values with commas", d.Names[coordinate])
		case len(values)*len(places) > most:
			return nil, nil, input.Errorf("--at", "with the runs and formulas, that makes more than the limit of %d curves or panels", mostPanels)
		}
		held[coordinate] = true
		places = combine(places, coordinate, values)
	}
	if time := d.Space(); r.Frames && d.HasTime() && !held[time] && len(places) == 1 {
		held[time] = true
		places = combine(places, time, floats.Span(make([]float64, framesInTime), d.Min[time], s.centre[time]))
	}
	for c := range held {
		if !held[c] {
			free = append(free, c)
		}
	}
	if len(free) == 0 {
		return nil, nil, input.Errorf("--at", "no coordinate is left to draw along; aas predict gives values at points")
	}
	return places, free, nil
}

func parseAt(d *domain.Domain, text string) (coordinate int, values []float64, err error) {
	name, list, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	coordinate = slices.Index(d.Names, name)
	if coordinate < 0 {
		return 0, nil, input.Errorf("--at", "there is no coordinate %q%s", name, input.Suggest(name, d.Names))
	}
	for word := range strings.SplitSeq(list, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || !numeric.Finite(x) {
			return 0, nil, input.Errorf("--at", "%q is not a number; write --at %s=0.25,0.5, and another --at for another coordinate", word, name)
		}
		if margin := 1e-6 * d.Width(coordinate); x < d.Min[coordinate]-margin || x > d.Max[coordinate]+margin {
			return 0, nil, input.Errorf("--at", "%s = %g lies outside [%g, %g]", name, x, d.Min[coordinate], d.Max[coordinate])
		}
		values = append(values, x)
	}
	return coordinate, values, nil
}

// combine gives each point each value of a coordinate.
func combine(points [][]float64, coordinate int, values []float64) (all [][]float64) {
	for _, point := range points {
		for _, x := range values {
			other := slices.Clone(point)
			other[coordinate] = x
			all = append(all, other)
		}
	}
	return all
}

var ofTruth = regexp.MustCompile(`^\s*(exact|error)\(\s*([^()\s]+)\s*\)\s*$`)

// gather adds the layers of the k'th run. Those of the truth come from the first alone.
func (r Request) gather(g *group, s *Subject, k int) error {
	if g.cut.Empty() {
		return input.Errorf("--at", "the cut at %s misses the domain", g.cut.Fixed)
	}
	var flow [2][]float64
	for c, formula := range r.Stream {
		flow[c] = s.evaluate(g.cut, formula)[0].values
	}
	for _, formula := range r.Formulas {
		match := ofTruth.FindStringSubmatch(formula)
		exact := match != nil && match[1] == "exact"
		if exact && k > 0 {
			continue
		}
		layers, err := s.layers(g.cut, formula, match)
		if err != nil {
			return err
		}
		for _, l := range layers {
			l.label = joined(only(len(r.Labels) > 1 && !exact, r.Labels[k]), only(len(r.Labels) == 1 || len(r.Formulas)*len(layers) > 1, l.label))
			g.layers = append(g.layers, l)
			g.flows = append(g.flows, flow)
		}
	}
	return nil
}

// layers evaluates a formula, which may be a match of ofTruth.
func (s *Subject) layers(cut stored.Cut, formula string, match []string) ([]layer, error) {
	if match == nil {
		return s.evaluate(cut, formula), s.Err()
	}
	name := match[2]
	unknown := slices.Index(s.Unknowns(), name)
	if unknown < 0 {
		return nil, input.Errorf("--formula", "there is no unknown %q%s", name, input.Suggest(name, s.Unknowns()))
	}
	l, wrong, known := s.truth(cut, unknown)
	if !known {
		return nil, cmp.Or(s.Err(), input.Errorf("--formula", "%s has no exact formula, and no reference values on the cut%s", name, only(cut.Fixed != "", " at "+cut.Fixed)))
	}
	if match[1] == "error" {
		l = wrong
		l.label += " in"
	}
	l.label += " " + name
	return []layer{l}, s.Err()
}

func only(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// curves draws one formula at all places in one panel, and several in a panel for each place.
func (r Request) curves(d *domain.Domain, groups []group) (panels []plots.Panel) {
	label := cmp.Or(r.YLabel, r.Formulas[0])
	reach := r.YLim
	var all []layer
	for _, g := range groups {
		for _, l := range g.layers {
			l.label = g.cut.Fixed
			all = append(all, l)
		}
	}
	if len(all) == len(groups) && len(groups) > 1 && !r.Frames {
		groups = []group{{layers: all}}
	}
	if r.Frames && reach == (plots.Range{}) && !r.Log {
		reach = padded(coloursOf(all...).Range)
	}
	for _, g := range groups {
		p := curvesOf(d, g.cut.Fixed, label, r.sized(g.layers)...)
		p.X = plots.Axis{Label: cmp.Or(r.XLabel, p.X.Label), Range: r.XLim}
		p.Y.Log, p.Y.Range = r.Log, reach
		panels = append(panels, p)
	}
	return panels
}

// sized takes the size of each value, if the scale is logarithmic.
func (r Request) sized(layers []layer) []layer {
	if !r.Log {
		return layers
	}
	for _, l := range layers {
		for i, value := range l.values {
			l.values[i] = math.Abs(value)
		}
	}
	return layers
}

// maps draws a panel for each layer. Those of one run and formula share their colours.
func (r Request) maps(d *domain.Domain, groups []group) (panels []plots.Panel) {
	scales := make([]plots.Colours, len(groups[0].layers))
	for k := range scales {
		var alike []layer
		for _, g := range groups {
			alike = append(alike, g.layers[k])
		}
		scales[k] = coloursOf(r.sized(alike)...)
		scales[k].Range = cmp.Or(r.Scale, scales[k].Range)
		if r.Log {
			scales[k].Colouring = plots.Logarithmic
		}
	}
	for _, g := range groups {
		for k, l := range g.layers {
			l.label = joined(l.label, g.cut.Fixed)
			panels = append(panels, r.dressed(l.panel(d, scales[k]), g.flows[k], len(l.at) == 0))
		}
	}
	return panels
}

// dressed gives a panel of a plane the labels and streamlines that are asked for.
func (r Request) dressed(panel plots.Panel, flow [2][]float64, onCut bool) plots.Panel {
	switch p := panel.(type) {
	case plots.Map:
		p.XLabel = cmp.Or(r.XLabel, p.XLabel)
		p.YLabel = cmp.Or(r.YLabel, p.YLabel)
		if onCut {
			p.Flow = flow
		}
		return p
	case plots.Scatter:
		p.XLabel = cmp.Or(r.XLabel, p.XLabel)
		p.YLabel = cmp.Or(r.YLabel, p.YLabel)
		return p
	}
	return panel
}
