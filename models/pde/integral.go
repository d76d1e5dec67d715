package pde

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// An integral in an equation, a condition or a constraint is made local. With a hidden unknown A and a hidden number m,
//
//	lap(A) = F - m,  dn(A) = 0                           for an integral of F over space
//	lap(A) = m,      dn(A) = F there and 0 elsewhere     for one over a surface
//
// have a solution only if the integral is m times the volume. For at(F, POINT), m = F holds at the point. The
// number is a parameter, or a field of time and the family; a constraint such as integral(F) = 1 simply gives it.

// pending is a nonlocal value that stands in a graph as an input.
type pending struct {
	formula.Nonlocal
	node *graph.Node
}

// localized is a nonlocal value that hidden unknowns determine.
type localized struct {
	formula.Nonlocal
	number string // m, as a formula
	factor float64
}

// nonlocal returns the node of such a value.
func (s *system) nonlocal(scope *formula.Scope, n formula.Nonlocal) (*graph.Node, error) {
	if i := slices.IndexFunc(s.localized, func(l localized) bool { return l.Nonlocal == n }); i >= 0 {
		number, err := scope.Scalar(input.Text{Value: s.localized[i].number})
		if err != nil {
			return nil, err
		}
		return number.Scale(s.localized[i].factor), nil
	}
	if i := slices.IndexFunc(s.pending, func(p pending) bool { return p.Nonlocal == n }); i >= 0 {
		return s.pending[i].node, nil
	}
	if _, err := s.surfaceOf(n); err != nil {
		return nil, err
	}
	s.pending = append(s.pending, pending{n, s.graph.Input("integral", 1)})
	return s.pending[len(s.pending)-1].node, nil
}

// surfaceOf returns where a nonlocal value is taken, or nil for all of space.
func (p *Problem) surfaceOf(n formula.Nonlocal) (*domain.Surface, error) {
	d := p.Domain
	switch {
	case n.AtPoint && !d.IsPoint(n.Place):
		return nil, fmt.Errorf("%q is not a point; name it under points", n.Place)
	case !n.AtPoint && d.Space() == 0:
		return nil, errors.New("integral is over space, and there is none; for one over time, add an unknown whose derivative is the integrand")
	case n.Place == "":
		return nil, nil
	case !n.AtPoint && (d.IsPoint(n.Place) || d.IsRegion(n.Place) || n.Place == domain.Initial || n.Place == domain.Final):
		return nil, fmt.Errorf("integral takes a face, a shape, a part or boundary, and %s is none; for a region, define a value by region that is 0 elsewhere", n.Place)
	}
	return p.Surface(n.Place)
}

// Surface returns the whole of a named place.
func (p *Problem) Surface(name string) (*domain.Surface, error) {
	surfaces, err := p.Domain.Surfaces([]input.Text{{Value: name}})
	if located, ok := errors.AsType[*input.Error](err); ok {
		return nil, errors.New(located.Cause)
	}
	return surfaces[0], err
}

// localizeNext makes one more of the nonlocal values in the terms local, and tells whether there was one.
func (p *Problem) localizeNext() (bool, error) {
	s := p.symbolic
	for _, b := range s.blocks {
		for _, t := range b.Terms {
			if i := slices.IndexFunc(s.pending, func(n pending) bool { return t.Residual.Uses(n.node) }); i >= 0 {
				return true, p.localize(s.pending[i], t.Text)
			}
		}
	}
	return false, nil
}

// given returns the value that a constraint gives outright, and drops that constraint.
func (p *Problem) given(node *graph.Node) (value float64, found bool) {
	for _, b := range p.symbolic.blocks {
		for _, t := range b.Terms {
			if b.Key != constraintsKey || len(t.Parts) != 2 || t.Parts[0] != node || t.Parts[1].Op != graph.Const {
				continue
			}
			b.equations = slices.DeleteFunc(slices.Clone(b.equations), func(text input.Text) bool { return text == t.Text })
			p.Places = slices.DeleteFunc(p.Places, func(place *Place) bool { return place == b.Place && len(b.equations) == 0 })
			return t.Parts[1].Number, true
		}
	}
	return 0, false
}

func (p *Problem) localize(n pending, where input.Text) error {
	if len(p.Unknowns)+2 > MaxUnknowns {
		return where.Errorf("a problem may have %d unknowns, and each integral takes one or two", MaxUnknowns)
	}
	d := p.Domain
	suffix := strconv.Itoa(len(p.localized) + 1)
	text := func(format string, args ...any) []input.Text {
		return []input.Text{{Value: fmt.Sprintf(format, args...), At: where.At}}
	}
	l := localized{Nonlocal: n.Nonlocal, number: p.freeName("mean" + suffix), factor: 1}
	if !n.AtPoint {
		l.factor = d.Volume()
	}
	switch value, found := p.given(n.node); {
	case found:
		l.number = "(" + strconv.FormatFloat(value/l.factor, 'g', -1, 64) + ")"
	case d.Dim() == d.Space():
		p.Parameters = append(p.Parameters, l.number)
		p.guesses = append(p.guesses, 0)
	default:
		p.addField(input.Text{Value: l.number, At: where.At}, d.Names[d.Space():], 0)
	}
	p.localized = append(p.localized, l)
	if n.AtPoint {
		return p.addHidden("at"+suffix, input.Map[[]input.Text]{{Key: input.Text{Value: n.Place}, Value: text("%s = %s", l.number, n.Formula)}})
	}
	potential := p.freeName("potential" + suffix)
	p.addVariable(variable{Text: input.Text{Value: potential, At: where.At}})
	conditions := input.Map[[]input.Text]{}
	if n.Place == "" {
		p.hidden = append(p.hidden, text("lap(%s) = (%s) - %s", potential, n.Formula, l.number)...)
	} else {
		p.hidden = append(p.hidden, text("lap(%s) = %s", potential, l.number)...)
		conditions.Set(n.Place, text("dn(%s) = %s", potential, n.Formula))
	}
	if _, err := d.Surfaces(append(keysOf(conditions), input.Text{Value: domain.Rest})); err == nil { // there is more of the boundary
		conditions.Set(domain.Rest, text("dn(%s) = 0", potential))
	}
	return p.addHidden("integral"+suffix, conditions)
}

// addHidden adds places whose conditions hold beside the user's.
func (p *Problem) addHidden(name string, conditions input.Map[[]input.Text]) error {
	surfaces, err := p.Domain.Surfaces(keysOf(conditions))
	for i, surface := range surfaces {
		key := conditions[i].Key.Value
		p.Places = append(p.Places, &Place{
			Kind:      p.kindOf(key),
			Name:      name + " on " + key,
			Key:       constraintsKey + " " + name,
			Surface:   surface,
			domain:    p.Domain,
			equations: conditions[i].Value,
		})
	}
	return err
}

// freeName returns a name like the one given that the user has not taken.
func (p *Problem) freeName(name string) string {
	for p.taken[name] != "" {
		name += "x"
	}
	return name
}
