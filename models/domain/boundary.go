package domain

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

const (
	// probe is how far to look on each side of a surface, in widths of the box.
	probe = 1e-7
	// sliver is the share of a curve below which a stretch is round-off.
	sliver = 1e-6
	// patchTrials is how many points estimate the part of a patch that bounds
	// the domain, in three or more dimensions.
	patchTrials = 4096
)

// patch is a smooth piece of the surface of a shape.
type patch interface {
	area() float64
	// place turns uniform numbers into point i of x and its normal, which is
	// zero on entry or nil. A curve takes t; other patches find theirs in x.
	place(t float64, x, normal [][]float64, i int)
}

// part is what a condition can name: a face of the box, a shape or a hole.
type part struct {
	name     string
	patches  []patch
	level    func(p []float64) float64 // about the distance from it, and negative on the domain's side
	isFace   bool
	periodic bool
}

// behind tells whether a point is on the domain's side of the part.
func (p *part) behind(point []float64) bool { return p.level(point) < 0 }

func (d *Domain) addParts(spec Spec) error {
	for i, f := range d.frame.surface(1) {
		k := i / 2
		p := part{name: d.Faces(k)[i%2], patches: []patch{f}, isFace: true, periodic: d.Periodic[k]}
		p.level = func(p []float64) float64 { return d.Min[k] - p[k] }
		if i%2 == 1 {
			p.level = func(p []float64) float64 { return p[k] - d.Max[k] }
		}
		d.parts = append(d.parts, p)
	}
	if n := len(spec.Inside) + len(spec.Holes); n > MaxShapes {
		return input.Errorf(spec.At, "the domain has %d shapes; the limit is %d", n, MaxShapes)
	}
	for i, entry := range slices.Concat(spec.Inside, spec.Holes) {
		name := entry.Key.Value
		if name == Rest || name == Initial || d.find(name) >= 0 {
			return entry.Key.Errorf("the name %q is taken; give the shape another", name)
		}
		s, err := shapeReader{name: entry.Key, frame: d.frame, number: spec.Number}.read(entry.Value)
		if err != nil {
			return err
		}
		sign, list := 1.0, &d.inside
		if i >= len(spec.Inside) {
			sign, list = -1, &d.holes
		}
		*list = append(*list, s)
		d.parts = append(d.parts, part{
			name:    name,
			patches: s.surface(sign),
			level:   func(p []float64) float64 { return sign * s.gap(p) },
		})
	}
	return nil
}

func (d *Domain) find(name string) int {
	return slices.IndexFunc(d.parts, func(p part) bool { return p.name == name })
}

// piece is a patch, some or all of which bounds the domain.
type piece struct {
	patch
	part   *part
	rivals []*part // parts that take any stretch which they share with it
	share  float64 // of the patch; below 1 only in three or more dimensions
}

// pieces divides the boundary among the parts. Where parts coincide, the
// stretch goes to a periodic face (and is no boundary), or else to a face that
// keys name, a shape that they name, another shape, another face.
func (d *Domain) pieces(keys []input.Text) []piece {
	rank := func(p *part) int {
		switch named := isKey(keys, p.name); {
		case p.periodic:
			return 0
		case named && p.isFace:
			return 1
		case named:
			return 2
		case !p.isFace:
			return 3
		}
		return 4
	}
	var pieces []piece
	for i := range d.parts {
		p := &d.parts[i]
		if p.periodic {
			continue
		}
		var rivals []*part
		for j := range d.parts {
			if q := &d.parts[j]; !d.IsBox() && (rank(q) < rank(p) || rank(q) == rank(p) && j < i) {
				rivals = append(rivals, q)
			}
		}
		for _, patch := range p.patches {
			pieces = append(pieces, d.trim(piece{patch, p, rivals, 1})...)
		}
	}
	return pieces
}

func isKey(keys []input.Text, name string) bool {
	return slices.ContainsFunc(keys, func(key input.Text) bool { return key.Value == name })
}

// trim returns what of a whole patch bounds the domain.
func (d *Domain) trim(p piece) []piece {
	if d.IsBox() {
		return []piece{p}
	}
	if p.area() == 0 {
		return nil
	}
	c, isCurve := p.patch.(curve)
	if !isCurve {
		p.share = d.share(p, patchTrials)
		if p.share == 0 {
			return nil
		}
		return []piece{p}
	}
	var kept []piece
	cuts := d.cuts(c, p.part)
	for i, t := range cuts[1:] {
		p.patch = c.between(cuts[i], t)
		if t-cuts[i] > sliver && d.share(p, 1) == 1 {
			kept = append(kept, p)
		}
	}
	return kept
}

// cuts returns, in order from 0 to 1, the places where c meets other parts.
func (d *Domain) cuts(c curve, own *part) []float64 {
	cuts := []float64{0, 1}
	for _, other := range d.parts {
		if other.name == own.name {
			continue
		}
		for _, patch := range other.patches {
			for _, p := range crossings(c, patch.(curve)) {
				if t := c.nearest(p); t > 0 && t < 1 {
					cuts = append(cuts, t)
				}
			}
		}
	}
	slices.Sort(cuts)
	return cuts
}

// share returns how many of n points on p bound the domain, as a fraction.
func (d *Domain) share(p piece, n int) float64 {
	x := columns(d.Space(), n)
	normal := columns(d.Space(), n)
	if n > 1 {
		NewSequence(Sobol, d.Space(), 0).Next(x)
	}
	count, scratch := 0, make([]float64, 2*d.Space())
	for i := range n {
		p.place(0.5, x, normal, i)
		if d.bounds(&p, x, normal, i, scratch) {
			count++
		}
	}
	return float64(count) / float64(n)
}

// bounds tells whether point i of p has the domain behind it, none ahead, and
// belongs to no rival. scratch holds two points.
func (d *Domain) bounds(p *piece, x, normal [][]float64, i int, scratch []float64) bool {
	back := scratch[:d.Space()]
	ahead := scratch[d.Space():]
	steepest := 0.0
	for k := range back {
		steepest = max(steepest, math.Abs(normal[k][i])/d.frame.width(k))
	}
	for k := range back {
		step := probe / steepest * normal[k][i]
		back[k], ahead[k] = x[k][i]-step, x[k][i]+step
	}
	open := func(p []float64) bool { return d.frame.gap(p) < 0 && d.inShapes(p, 0) && d.holeGap(p) > 0 }
	return open(back) && !open(ahead) &&
		!slices.ContainsFunc(p.rivals, func(r *part) bool { return r.behind(back) && !r.behind(ahead) })
}

// Parts names the faces and shapes that bound the domain over some area.
// Periodic faces do not, nor does a face where a shape's edge lies on it.
func (d *Domain) Parts() []string { return d.Uncovered(nil) }

// Uncovered names the parts of the boundary that none of keys covers.
func (d *Domain) Uncovered(keys []input.Text) []string {
	if isKey(keys, Rest) {
		return nil
	}
	var names []string
	for _, p := range d.pieces(keys) {
		if !isKey(keys, p.part.name) {
			names = append(names, p.part.name)
		}
	}
	return slices.Compact(names)
}
