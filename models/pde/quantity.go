package pde

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// groupEqual groups the indices of n points by their values in some columns, in the order of their first appearance.
func groupEqual(columns [][]float64, n int) (groups [][]int) {
	groupOf := map[string]int{}
	for i := range n {
		key := fmt.Sprint(graph.Pick(columns, []int{i}))
		if _, known := groupOf[key]; !known {
			groupOf[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[key]] = append(groups[groupOf[key]], i)
	}
	return groups
}

// nonlocal returns an integral, or a value at a point, for the time and the family of each of some points.
func (e *Evaluator) nonlocal(pieces Pieces, n formula.Nonlocal, x [][]float64) ([]float64, error) {
	const least, most, inAll = 1 << 12, 1 << 18, 1 << 22 // points
	const mostDistinct = 1 << 14
	d := e.problem.Domain
	groups := groupEqual(x[d.Space():d.Dim()], len(x[0]))
	if len(groups) > mostDistinct {
		return nil, input.Errorf("", "an integral is taken at up to %d times or members of the family, and these points have %d", mostDistinct, len(groups))
	}
	count := most
	for count > least && count*len(groups) > inAll {
		count /= 2
	}
	in, measure, err := e.rule(n, count)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(x[0]))
	fixed := e.problem.Domain.Fixed(n.Place)
	for _, group := range groups {
		for c := d.Space(); c < d.Dim(); c++ {
			if !fixed[c] {
				in[c] = slices.Repeat([]float64{x[c][group[0]]}, len(in[0]))
			}
		}
		integrand, _, err := e.Formulas(pieces, in, n.Formula)
		if err != nil {
			return nil, err
		}
		for _, i := range group {
			values[i] = measure * stat.Mean(integrand[0], nil)
		}
	}
	return values, nil
}

// rule returns even points of the place of a nonlocal value, with their normals if it has any, and its measure.
func (e *Evaluator) rule(n formula.Nonlocal, count int) (in [][]float64, measure float64, err error) {
	d := e.problem.Domain
	seed := domain.Seed(e.Seed, "integral")
	surface, err := e.problem.surfaceOf(n)
	switch {
	case err != nil:
		return nil, 0, err
	case surface == nil:
		in = graph.Columns(d.Dim(), count)
		d.Sample(domain.NewSequence(domain.Sobol, d.Dim(), seed), in)
		return in, d.Volume(), nil
	case n.AtPoint:
		in = graph.Columns(d.Dim(), 1)
		surface.Sample(domain.NewSequence(domain.Sobol, surface.Dim(), seed), in, nil)
		return in, 1, nil
	}
	in = graph.Columns(d.Dim()+d.Space(), count)
	surface.Sample(domain.NewSequence(domain.Sobol, surface.Dim(), seed), in[:d.Dim()], in[d.Dim():])
	return in, surface.Area(), nil
}

// Quantities returns the value of each of the problem's, at the last time and the middle of the family. A complex one gives two.
func (e *Evaluator) Quantities(pieces Pieces) (names []string, values []float64, err error) {
	x := graph.Columns(e.problem.Domain.Dim(), 1)
	for c, value := range e.problem.Domain.Middle() {
		x[c][0] = value
	}
	for _, q := range e.problem.Spec.Quantities {
		columns, labels, err := e.Formulas(pieces, x, q.Value.Value)
		if err != nil {
			return nil, nil, err
		}
		for k, column := range columns {
			names = append(names, q.Key.Value+labels[k][len(q.Value.Value):])
			values = append(values, column[0])
		}
	}
	return names, values, nil
}

// checkNumbers refuses quantities and constraints that vary in space.
func (s *symbolic) checkNumbers() error {
	varies := func(nodes ...*graph.Node) bool {
		local := slices.Concat(s.x[:len(s.normal)], s.normal)
		own := slices.DeleteFunc(s.derivativesIn(nodes...), func(d Derivative) bool { return d.Unknown >= len(s.Shown) })
		return len(own) > 0 && len(s.normal) > 0 || slices.ContainsFunc(nodes, func(n *graph.Node) bool { return n.Uses(local...) })
	}
	const advice = "varies in space; make a number of it with integral(F) or at(F, POINT)"
	for _, q := range s.Spec.Quantities {
		nodes, err := s.scopes.anywhere.Vector(q.Value)
		if err != nil {
			return err
		}
		if varies(nodes...) {
			return q.Value.Errorf("the quantity %s %s", q.Key.Value, advice)
		}
	}
	for _, b := range s.blocks {
		for _, t := range b.Terms {
			if b.Key == constraintsKey && varies(t.Residual) {
				return t.Errorf("the constraint %q %s", t.Value, advice)
			}
		}
	}
	return nil
}
