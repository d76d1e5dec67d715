package pde

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// Check refuses a problem that has a fault in a formula, a derivative across a
// jump, or too few equations or conditions to determine its solution.
func (p *Problem) Check(backend graph.Backend) error {
	s := p.symbolic
	if err := s.checkNames(); err != nil {
		return err
	}
	if err := s.checkJumps(backend); err != nil {
		return err
	}
	if err := s.checkUnused(); err != nil {
		return err
	}
	if err := cmp.Or(s.checkNumbers(), s.checkTables(backend(s.graph, graph.Float64), nil)); err != nil {
		return err
	}
	if p.Observed() { // data may stand in for anything that follows
		return nil
	}
	spare, err := s.count()
	if err == nil && len(p.Spec.Fields) > 0 && spare < plenty {
		f := p.Spec.Fields[0].Key
		return f.Errorf("nothing determines the field %s: there are no observations, and no condition to spare; a known function belongs under define", f.Value)
	}
	if err == nil && spare < len(p.Spec.Parameters) {
		k := p.Spec.Parameters[spare].Key
		return k.Errorf("nothing determines the parameter %s: there are no observations, and no condition to spare; a known constant belongs under define", k.Value)
	}
	return err
}

// Observed tells whether the problem has observations.
func (p *Problem) Observed() bool { return p.Spec.Observations.Value != "" }

// NeedsData tells whether observations stand in for equations or conditions.
func (p *Problem) NeedsData() bool {
	_, err := p.symbolic.count()
	return (err != nil || len(p.Spec.Fields) > 0) && p.Observed()
}

func (s *symbolic) checkNames() error {
	equations, all := s.interior().Terms, s.terms()
	if len(equations) == 0 {
		return input.Errorf(s.Spec.At, "the problem has no equations")
	}
	for _, t := range all {
		if len(s.derivativesIn(t.Residual)) == 0 && (s.localized == nil || !t.Residual.Uses(s.parameters...)) {
			return t.Errorf("%q involves no unknown; the unknowns are %s", t.Value, strings.Join(s.Shown, ", "))
		}
	}
	for j := range s.Shown {
		u := s.variableOf(j)
		if !slices.ContainsFunc(equations, func(t Term) bool { return s.holds(t, j, anyDerivative) }) {
			return u.Errorf("the unknown %s is in no equation", u.Value)
		}
	}
	for i, k := range s.Spec.Parameters {
		if !slices.ContainsFunc(all, func(t Term) bool { return t.Residual.Uses(s.parameters[i]) }) {
			return k.Key.Errorf("the parameter %s is in no equation or condition", k.Key.Value)
		}
	}
	return nil
}

// plenty stands for more conditions than any problem needs.
const plenty = 1 << 10

const waiver = "; if none is needed there, write %s: []"

// count compares the equations with the unknowns, and the conditions with the
// orders. It returns how many numbers the problem could determine besides.
func (s *symbolic) count() (spare int, err error) {
	equations := s.interior().Terms
	if needed := len(s.Shown) - len(s.Spec.Fields); len(equations)-len(s.hidden) < needed {
		return 0, equations[0].Errorf("%d unknowns need as many equations, and there are %d", needed, len(equations)-len(s.hidden))
	}
	atPoints := slices.ContainsFunc(s.Places, func(place *Place) bool { return place.Kind == Point })
	if len(s.Spec.Transform) > 0 || len(s.hidden) > 0 && s.Spec.Fields == nil || atPoints { // they may stand for any of the conditions
		return plenty, nil
	}
	if len(s.Spec.Fields) > 0 { // the orders of a field's equations ask for no conditions, so the count is left to the run
		return s.spareForFields(), nil
	}
	inTime, timeErr := s.countInitial()
	inSpace, spaceErr := s.countBoundary()
	if err := cmp.Or(timeErr, spaceErr); err != nil {
		return 0, equations[0].Errorf("conditions are missing%v", err)
	}
	spare = inTime + inSpace
	if len(equations) > len(s.Unknowns) || spare > 0 && s.Domain.Dim() > 1 { // a whole function is to spare
		return plenty, nil
	}
	return spare, nil
}

// spareForFields returns plenty if there is a condition that could determine a field: one at the last time beside those at the first, or more than one on a side.
func (s *symbolic) spareForFields() int {
	_, initial := s.conditionsOn(domain.Initial)
	_, final := s.conditionsOn(domain.Final)
	if initial > 0 && final > 0 || slices.ContainsFunc(s.sides(), func(own side) bool { return own.given > len(s.Shown)-len(s.Spec.Fields) }) {
		return plenty
	}
	return 0
}

// conditionsOn returns the conditions under a key, and their number. An empty list counts as plenty.
func (s *symbolic) conditionsOn(key string) (terms []Term, count int) {
	if texts, ok := s.Spec.Conditions.Get(key); ok && len(texts) == 0 {
		return nil, plenty
	}
	for _, b := range s.blocks {
		if b.IsCondition() && b.Name == key {
			return b.Terms, len(b.Terms)
		}
	}
	return nil, 0
}

// surplus returns how many conditions are not needed. A waiver supplies none.
func surplus(given, needed int) int { return max(0, given%plenty-needed) }

func (s *symbolic) orderIn(c int) int {
	_, order := s.pairing(func(d Derivative) int { return d.Orders[c] })
	return order
}

func (s *symbolic) countInitial() (spare int, err error) {
	d := s.Domain
	time := d.Space()
	if !d.HasTime() || d.Periodic[time] {
		return 0, nil
	}
	terms, given := s.conditionsOn(domain.Initial)
	if s.RunsBackward() {
		final, count := s.conditionsOn(domain.Final)
		terms = slices.Concat(terms, final)
		given = given + count
	}
	order := s.orderIn(time)
	if given < order {
		return 0, fmt.Errorf(": the problem is of order %d in %s, and initial has %d%s", order, d.Names[time], given, s.unmentioned(terms))
	}
	return surplus(given, order), nil
}

// unmentioned names, for a message, the unknowns of a system that none of some conditions holds.
func (s *symbolic) unmentioned(conditions []Term) string {
	var names []string
	for j, name := range s.Unknowns {
		if !slices.ContainsFunc(conditions, func(t Term) bool { return s.holds(t, j, anyDerivative) }) {
			names = append(names, name)
		}
	}
	if len(names) == 0 || len(s.Unknowns) == 1 {
		return ""
	}
	return "; there is none for " + strings.Join(names, " or ")
}

// side is a face or a shape that bounds the domain, with the conditions that cover it.
type side struct {
	name       string
	conditions []Term
	given      int
}

func (s *symbolic) sides() (all []side) {
	named := slices.DeleteFunc(keysOf(s.Spec.Conditions), func(key input.Text) bool {
		return key.Value == domain.Rest || s.kindOf(key.Value) != Boundary
	})
	for _, key := range named {
		conditions, given := s.conditionsOn(key.Value)
		all = append(all, side{key.Value, conditions, given})
	}
	for _, name := range s.Domain.Uncovered(named) {
		conditions, given := s.conditionsOn(domain.Rest)
		all = append(all, side{name, conditions, given})
	}
	return all
}

// countBoundary asks of each side half the order, unless the opposite face makes up for it.
func (s *symbolic) countBoundary() (spare int, err error) {
	d, sides := s.Domain, s.sides()
	_, order := s.pairing(func(derivative Derivative) int { return derivative.Order(d.Space()) })
	if len(sides) == 0 || order <= 0 {
		return 0, nil
	}
	// Flows are often given a pressure alone at an outlet. Whether that suffices is left to the run.
	lenient := len(s.Unknowns) > 1 && d.Space() > 1
	slices.SortStableFunc(sides, func(a, b side) int { return a.given - b.given })
	most := sides[len(sides)-1]
	if len(s.Spec.Conditions) == 0 {
		return 0, fmt.Errorf(" on %s"+waiver, sides[0].name, sides[0].name)
	}
	for _, own := range sides {
		given, needed, where := own.given, order/2, own.name
		if c, opposite, ok := s.opposite(own, sides); ok {
			given = given + opposite.given
			needed = s.orderIn(c)
			where += " and " + opposite.name
		}
		short := given < needed && (needed > 1 || where == own.name || d.Dim() == 1)
		switch {
		case short && own.given == 0:
			return 0, fmt.Errorf(" on %s"+waiver, own.name, own.name)
		case short && (!lenient || most.given < order/2):
			return 0, fmt.Errorf(": the problem's order calls for %d on %s, and it has %d%s", needed, where, given, s.unmentioned(own.conditions))
		}
		spare = max(spare, surplus(given, needed))
	}
	return spare, nil
}

// opposite returns the coordinate of a face, and the face at its other end if that bounds the domain too.
func (s *symbolic) opposite(own side, sides []side) (c int, other side, ok bool) {
	for c := range s.Domain.Space() {
		faces := s.Domain.Faces(c)
		for _, other := range sides {
			if other.name != own.name && slices.Contains(faces, own.name) && slices.Contains(faces, other.name) {
				return c, other, true
			}
		}
	}
	return 0, side{}, false
}
