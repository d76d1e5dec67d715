package pde

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// Kind says what holds at a place, and where its points come from.
type Kind int

// The kinds of Place.
const (
	Interior Kind = iota // the equations, in the domain
	Boundary             // conditions on a part of its boundary
	Initial              // conditions at the first or the last time
	Border               // conditions between a region and its neighbours
	Point                // conditions at one point of space, and the constraints
	Observed             // observations, at the rows of their table
	Prior                // no place of a problem: see Model.Roughness
)

// Place is where some equations hold.
type Place struct {
	Kind    Kind
	Name    string          // differs for all places
	Key     string          // equations, observations, or the key of conditions
	Surface *domain.Surface // of a condition
	Data    [][]float64     // of the observations: coordinates, then unknowns, NaN where not observed

	domain    *domain.Domain
	equations []input.Text
	handover  *Handover // which then stands for them
}

// IsCondition tells whether the place is a surface.
func (p *Place) IsCondition() bool { return p.Surface != nil }

// addConditions makes a place for each key of conditions that is not empty.
func (p *Problem) addConditions(before *Handover) error {
	conditions := slices.Clone(p.Spec.Conditions)
	rest, _ := conditions.Get(domain.Rest)
	if len(rest) > 0 {
		for _, face := range p.shortEnds() {
			conditions.Set(face, rest)
		}
	}
	for _, region := range p.Spec.Regions { // after those with conditions of their own, which so get the borders that they share
		if _, stated := conditions.Get(region.Key.Value); !stated && len(p.Domain.Regions) > 1 {
			conditions = append(conditions, input.Entry[[]input.Text]{Key: region.Key})
		}
	}
	surfaces, err := p.Domain.Surfaces(keysOf(conditions))
	if err != nil {
		return err
	}
	for i, c := range conditions {
		key, stated := c.Key.Value, i < len(p.Spec.Conditions)
		place := &Place{Kind: p.kindOf(key), Name: key, Key: key, Surface: surfaces[i], domain: p.Domain, equations: c.Value}
		switch {
		case surfaces[i] == nil && len(c.Value) > 0:
			return c.Key.Errorf("no point can reach the condition on %q: that region has no border within the domain, or an earlier one has all of it", key)
		case surfaces[i] == nil || stated && len(c.Value) == 0:
			continue
		case !stated && place.Kind == Boundary:
			place.Key = domain.Rest
		case key == domain.Initial:
			place.handover = before
		}
		p.Places = append(p.Places, place)
	}
	if len(p.Spec.Constraints) > 0 {
		p.Places = append(p.Places, &Place{
			Kind:      Point,
			Name:      constraintsKey,
			Key:       constraintsKey,
			Surface:   p.Domain.Anywhere(),
			domain:    p.Domain,
			equations: p.Spec.Constraints,
		})
	}
	return nil
}

const constraintsKey = "constraints"

// kindOf returns that of the place under a key of the conditions.
func (p *Problem) kindOf(key string) Kind {
	_, hole := p.Spec.Holes.Get(key)
	_, shape := p.Spec.Inside.Get(key)
	switch {
	case key == domain.Initial || key == domain.Final && !hole && !shape:
		return Initial
	case p.Domain.IsRegion(key):
		return Border
	case p.Domain.IsPoint(key):
		return Point
	}
	return Boundary
}

// RunsBackward tells whether the problem is given its values at the last time.
func (p *Problem) RunsBackward() bool {
	_, final := p.Spec.Conditions.Get(domain.Final)
	return final && p.kindOf(domain.Final) == Initial
}

func keysOf(conditions input.Map[[]input.Text]) (keys []input.Text) {
	for _, c := range conditions {
		keys = append(keys, c.Key)
	}
	return keys
}

// shortEnds names the faces under boundary that are tiny beside others there, as
// the ends of a foil are. They matter as much, so each becomes a place of its own.
func (p *Problem) shortEnds() (faces []string) {
	const slender = 50
	d := p.Domain
	named := slices.DeleteFunc(keysOf(p.Spec.Conditions), func(key input.Text) bool { return key.Value == domain.Rest })
	rest := d.Uncovered(named)
	facesOf := func(c int) []string {
		return slices.DeleteFunc(d.Faces(c), func(face string) bool { return !slices.Contains(rest, face) })
	}
	thinnest := math.Inf(1)
	for c := range d.Space() {
		if len(facesOf(c)) > 0 {
			thinnest = min(thinnest, d.Width(c))
		}
	}
	for c := range d.Space() {
		if d.Width(c) > slender*thinnest {
			faces = append(faces, facesOf(c)...)
		}
	}
	return faces
}

// Points returns storage for the block's inputs at n points. Observations have no more points than rows.
func (b *Block) Points(n int) [][]float64 {
	if b.Kind == Observed {
		n = min(n, len(b.Data[0]))
	}
	return graph.Columns(len(b.inputs), n)
}

// Sequence returns a source of the block's points.
func (b *Block) Sequence(seed uint64) *domain.Sequence {
	dim := b.domain.Dim()
	switch {
	case b.IsCondition():
		dim = b.Surface.Dim()
	case b.Kind == Observed:
		dim = 1
	}
	return domain.NewSequence(domain.Sobol, dim, domain.Seed(seed, b.Name))
}

// Sample fills storage from Points with evenly spread points.
func (b *Block) Sample(source *domain.Sequence, in [][]float64) {
	x := in[:b.domain.Dim()]
	rest := in[b.domain.Dim():]
	switch {
	case b.Kind == Interior:
		b.domain.Sample(source, x)
	case b.Kind == Observed:
		b.pickRows(source, x, rest)
	case b.IsHandover():
		b.Surface.Sample(source, x, nil)
		b.TakeOver(in)
	case b.Kind == Border:
		b.Surface.Sample(source, x, rest[:b.domain.Space()])
		b.fillSides(in)
	default:
		b.Surface.Sample(source, x, rest)
	}
}

// Draw returns the block's inputs at n evenly spread points.
func (b *Block) Draw(seed uint64, n int) [][]float64 {
	in := b.Points(n)
	b.Sample(b.Sequence(seed), in)
	return in
}

// pickRows takes all observations, or else a random selection.
func (b *Block) pickRows(source *domain.Sequence, x, observed [][]float64) {
	rows := len(b.Data[0])
	source.Next(x[:1])
	for i, u := range x[0] {
		row, rest := i, observed
		if len(x[0]) < rows {
			row = int(u * float64(rows))
		}
		for c, column := range b.Data {
			switch {
			case c < len(x):
				x[c][i] = column[row]
			case column == nil:
			case math.IsNaN(column[row]):
				rest[0][i], rest[1][i], rest = 0, 0, rest[2:]
			default:
				rest[0][i], rest[1][i], rest = column[row], 1, rest[2:]
			}
		}
	}
}
