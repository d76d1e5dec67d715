package report

import (
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// checkNames refuses a layout that names what no study has. Rows may go by their new labels too.
func checkNames(layout Layout, studies []*study) error {
	var known []string
	for _, s := range studies {
		known = slices.Concat(known, s.rows, s.columns)
		for _, label := range s.layout.Labels {
			if _, renamed, ok := splitLabel(label, known); ok {
				known = append(known, renamed)
			}
		}
	}
	for _, label := range layout.Labels {
		_, renamed, ok := splitLabel(label, known)
		if !ok {
			return input.Errorf("", "the label %q is not old=new for a row or a problem; there are %s", label, strings.Join(known, "; "))
		}
		known = append(known, renamed)
	}
	for _, name := range slices.Concat(layout.Order, layout.Show, []string{layout.Reference}) {
		if name != "" && !slices.Contains(known, name) {
			return input.Errorf("", "no row or problem is named %q%s", name, input.Suggest(name, known))
		}
	}
	return nil
}

// splitLabel finds the longest of some names that a label starts with. Both sides may hold more equals signs.
func splitLabel(label string, names []string) (old, renamed string, ok bool) {
	for _, name := range names {
		if rest, found := strings.CutPrefix(label, name+"="); found && rest != "" && len(name) >= len(old) {
			old, renamed, ok = name, rest, true
		}
	}
	return old, renamed, ok
}

// arrange applies the labels and the order of the layout.
func (s *study) arrange() error {
	l := &s.layout
	l.Order = slices.Clone(l.Order)
	l.Show = slices.Clone(l.Show)
	for _, label := range l.Labels {
		old, renamed, ok := splitLabel(label, slices.Concat(s.rows, s.columns))
		if !ok || old == renamed {
			continue
		}
		if slices.Contains(s.rows, renamed) || slices.Contains(s.columns, renamed) {
			return input.Errorf("", "the label %q is taken", renamed)
		}
		s.rename(old, renamed)
	}
	rank := func(name string) int {
		if i := slices.Index(l.Order, name); i >= 0 {
			return i
		}
		return len(l.Order)
	}
	for _, names := range [][]string{s.rows, s.columns} {
		slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	}
	return nil
}

func (s *study) rename(old, renamed string) {
	swap := func(name *string) {
		if *name == old {
			*name = renamed
		}
	}
	cells := s.all()
	clear(s.cells)
	for _, c := range cells {
		swap(&c.row)
		swap(&c.column)
		s.cells[[2]string{c.row, c.column}] = c
	}
	swap(&s.layout.Reference)
	for _, names := range [][]string{s.rows, s.columns, s.layout.Order, s.layout.Show} {
		for i := range names {
			swap(&names[i])
		}
	}
}
