package figures

import (
	"fmt"
	"math"

	"github.com/aas-pinn/aas/plots"
)

// flow draws the speed and the streamlines, if two unknowns in a row are the velocity of an incompressible plane flow.
func (s *Subject) flow() []plots.Panel {
	unknowns := s.Unknowns()
	for j := 0; s.Domain.Space() == 2 && j+1 < len(unknowns); j++ {
		if !s.solenoidal(unknowns[j], unknowns[j+1]) {
			continue
		}
		cut := s.plane(s.centre, 0, 1, sharp)
		u, v := s.computed(cut, j), s.computed(cut, j+1)
		speed := layer{label: "speed", sides: cut.Sides}
		for i := range u.values {
			speed.values = append(speed.values, math.Hypot(u.values[i], v.values[i]))
		}
		p := speed.heatMap(s.Domain, plots.Colours{})
		p.Flow = [2][]float64{u.values, v.values}
		return []plots.Panel{p}
	}
	return nil
}

// solenoidal tells whether u_x + v_y is far smaller than u_x at most points.
func (s *Subject) solenoidal(u, v string) bool {
	const glance, farSmaller = 0.05, 0.05
	x, y := s.Domain.Names[0], s.Domain.Names[1]
	cut := s.plane(s.centre, 0, 1, glance)
	if cut.Empty() {
		return false
	}
	t, err := s.Evaluate(cut.Points, fmt.Sprintf("d(%s, %s)", u, x), fmt.Sprintf("d(%s, %s) + d(%s, %s)", u, x, v, y))
	if err != nil {
		return false
	}
	balanced := 0
	for i, term := range t.Columns[0] {
		if math.Abs(t.Columns[1][i]) < farSmaller*math.Abs(term) {
			balanced++
		}
	}
	return 2*balanced > t.Rows()
}
