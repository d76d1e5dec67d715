package pde

import (
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// checkPosed refuses a problem that evidently cannot determine its unknowns.
func (p *Problem) checkPosed(keys []input.Text) error {
	w := p.probe
	equations := w.blocks[0].Terms
	if len(equations) == 0 {
		return input.Errorf(p.Spec.At, "the problem has no equations")
	}
	var all []Term
	for _, b := range w.blocks {
		all = append(all, b.Terms...)
	}
	for _, t := range all {
		if !t.Residual.Uses(w.amplitudes...) {
			return t.Errorf("%q involves no unknown; the unknowns are %s", t.Value, strings.Join(p.Unknowns, ", "))
		}
	}
	for j, u := range p.Spec.Unknowns {
		if !slices.ContainsFunc(equations, func(t Term) bool { return t.Residual.Uses(w.amplitudes[j]) }) {
			return u.Errorf("the unknown %s is in no equation", u.Value)
		}
	}
	for i, k := range p.Spec.Parameters {
		if !slices.ContainsFunc(all, func(t Term) bool { return t.Residual.Uses(w.parameters[i]) }) {
			return k.Key.Errorf("the parameter %s is in no equation or condition", k.Key.Value)
		}
	}
	if p.Spec.Observations.Value != "" { // data may stand in for anything that follows
		return nil
	}
	if len(equations) < len(p.Unknowns) {
		return equations[0].Errorf("%d unknowns need as many equations, and there are %d", len(p.Unknowns), len(equations))
	}
	if len(p.Spec.Transform) > 0 {
		return nil
	}
	return p.checkConditions(keys)
}

// checkConditions compares the conditions in each coordinate with the order of the equations in it.
func (p *Problem) checkConditions(keys []input.Text) error {
	const free = "; if none is needed there, write %[1]s: []"
	at, d := p.probe.blocks[0].Terms[0], p.Domain
	given := func(key string) int {
		if texts, ok := p.Spec.Conditions.Get(key); ok && len(texts) == 0 {
			return 1 << 10
		}
		if i := slices.IndexFunc(p.probe.blocks, func(b *Block) bool { return b.Name == key }); i > 0 {
			return len(p.probe.blocks[i].Terms)
		}
		return 0
	}
	uncovered, inSpace := d.Uncovered(keys), 0
	for c, name := range d.Names {
		order := 0
		for _, t := range p.probe.blocks[0].Terms {
			order = max(order, t.Order[p.probe.x[c]])
		}
		low, high := name+".min", name+".max"
		switch {
		case p.periodic[c]:
		case c == d.Space():
			if n := given(domain.Initial); n < order {
				return at.Errorf("conditions are missing: the equation is of order %d in %s, and initial has %d", order, name, n)
			}
		default:
			inSpace = max(inSpace, order)
			for _, face := range [][2]string{{low, high}, {high, low}} {
				if slices.Contains(uncovered, face[0]) && order >= 2 && max(given(face[1]), given(domain.Rest)) < order {
					return at.Errorf("conditions are missing on %s"+free, face[0])
				}
			}
		}
	}
	for _, part := range uncovered {
		if inSpace >= 2 && !strings.HasSuffix(part, ".min") && !strings.HasSuffix(part, ".max") || inSpace > 0 && len(keys) == 0 {
			return at.Errorf("conditions are missing on %s"+free, part)
		}
	}
	return nil
}
