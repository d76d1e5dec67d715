package domain

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

// Surfaces returns the Surface of each key: a face such as x.min, the name of a shape, a part, a
// region or a point, Rest, Initial or Final. No two of one kind overlap. Where a shape's edge lies on a
// face, it belongs to the shape unless a key names the face. A part takes from both. The border between
// two regions belongs to the earlier key, and a region that is left with none has a nil Surface.
func (d *Domain) Surfaces(keys []input.Text) ([]*Surface, error) {
	pieces := d.pieces(keys)
	surfaces := make([]*Surface, len(keys))
	for i, key := range keys {
		if isKey(keys[:i], key.Value) {
			return nil, key.Errorf("%q is named twice; put its conditions in one list", key.Value)
		}
		s := d.fixedSurface(key.Value)
		switch r := findZone(d.regions, key.Value); {
		case s != nil:
		case r >= 0:
			s = d.border(r, keys[:i]).measured()
		default:
			s = d.boundary(key.Value, keys, pieces).measured()
			if s == nil {
				return nil, d.unreachable(key)
			}
		}
		surfaces[i] = s
	}
	return surfaces, nil
}

// fixedSurface returns the surface of a point, or of the first or last time, or else nil.
func (d *Domain) fixedSurface(key string) *Surface {
	if l := d.findLandmark(key); l >= 0 {
		return &Surface{domain: d, fixed: d.landmarks[l].at, area: 1}
	}
	if !d.HasTime() || key != Initial && (key != Final || d.find(key) >= 0) {
		return nil
	}
	s := &Surface{domain: d, fixed: slices.Repeat([]float64{math.NaN()}, d.Dim()), area: d.fill}
	s.fixed[d.Space()] = map[string]float64{Initial: d.Min[d.Space()], Final: d.Max[d.Space()]}[key]
	for k := range d.Space() {
		s.area *= d.frame.width(k)
	}
	return s
}

// Anywhere returns the surface of one point of space, for what does not depend on space.
func (d *Domain) Anywhere() *Surface {
	s := &Surface{domain: d, fixed: slices.Repeat([]float64{math.NaN()}, d.Dim()), area: 1}
	x := columns(d.Dim(), 1)
	d.Sample(NewSequence(Sobol, d.Dim(), 0), x)
	gather(s.fixed[:d.Space()], x, 0)
	return s
}

// Fixed tells of each coordinate whether a named point gives its value.
func (d *Domain) Fixed(key string) []bool {
	fixed := make([]bool, d.Dim())
	if l := d.findLandmark(key); l >= 0 {
		for k, x := range d.landmarks[l].at {
			fixed[k] = !math.IsNaN(x)
		}
	}
	return fixed
}

// boundary returns the share of the boundary's pieces that one of some keys has.
func (d *Domain) boundary(key string, keys []input.Text, pieces []piece) *Surface {
	s, zone := &Surface{domain: d}, ""
	if findZone(d.zones, key) >= 0 {
		zone = key
	}
	for _, p := range pieces {
		if zone != "" || p.part.name == key || key == Rest && !isKey(keys, p.part.name) {
			s.pieces = append(s.pieces, p)
		}
	}
	if slices.ContainsFunc(keys, func(key input.Text) bool { return findZone(d.zones, key.Value) >= 0 }) {
		s.keep = func(x, _ [][]float64) []bool {
			kept := make([]bool, len(x[0]))
			point := make([]float64, d.Space())
			for i := range kept {
				kept[i] = d.firstZone(keys, gather(point, x, i)) == zone
			}
			return kept
		}
	}
	return s
}

// measured finds the area, and returns the surface, or nil if it has none.
func (s *Surface) measured() *Surface {
	const trials = 1 << 17
	if s.pieces == nil {
		return nil
	}
	s.measure()
	if s.keep == nil {
		return s
	}
	d := s.domain
	seq := NewSequence(Sobol, s.Dim(), 0)
	x := columns(d.Dim(), trials)
	normal := columns(d.Space(), trials)
	for n := 0; n < trials; {
		n = s.draw(seq, x, normal, n)
	}
	s.area *= float64(s.filter(x, normal, 0, trials)) / trials
	if s.area == 0 {
		return nil
	}
	return s
}

// unreachable explains why key has no surface.
func (d *Domain) unreachable(key input.Text) error {
	const none = "no point can reach the condition on %q: "
	switch i := d.find(key.Value); {
	case findZone(d.zones, key.Value) >= 0:
		return key.Errorf(none+"none of the boundary lies within that shape, or all of that is in an earlier part", key.Value)
	case key.Value == Initial || key.Value == Final && i < 0:
		return key.Errorf(none+"the problem has no time coordinate", key.Value)
	case key.Value == Rest && d.Space() == 0:
		return key.Errorf(none+"the problem has no space coordinates; use %s", key.Value, Initial)
	case key.Value == Rest:
		return key.Errorf(none+"all of the boundary is periodic or has a condition of its own", key.Value)
	case i >= 0 && d.parts[i].periodic:
		return key.Errorf(none+"that coordinate is periodic", key.Value)
	case i >= 0:
		return key.Errorf(none+"it does not bound the domain, or only where another condition holds", key.Value)
	}
	return key.Errorf("%q is not a face or a shape of the domain%s", key.Value, input.Suggest(key.Value, d.placeNames()))
}
