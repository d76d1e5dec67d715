package pde

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/spline"
)

// Correction is a spline for each component, which is added to it. All
// have the same axes. Its elements stay in place, since a graph points to them.
type Correction []spline.Spline

// Axes returns those of the splines, or nil while they are zero.
func (c Correction) Axes() []*spline.Axis {
	if len(c) == 0 {
		return nil
	}
	return c[0].Axes
}

const degreesTensor, coefficientsPrefix = "correction.degrees", "correction.coefficients"

func edgesTensor(axis int) string { return fmt.Sprint("correction.edges", axis) }

func coefficientsTensor(unknown int) string { return fmt.Sprint(coefficientsPrefix, unknown) }

// Tensors returns the correction as it is stored, or nothing while it is zero. They share its numbers, which never change.
func (c Correction) Tensors() (all Tensors) {
	if c.Axes() == nil {
		return nil
	}
	degrees := Tensor{Name: degreesTensor}
	for i, a := range c.Axes() {
		degrees.Values = append(degrees.Values, float64(a.Degree))
		all = append(all, Tensor{Name: edgesTensor(i), Values: a.Edges})
	}
	for j, s := range c {
		all = append(all, Tensor{Name: coefficientsTensor(j), Values: s.Coefficients})
	}
	return append(all, degrees)
}

// Corrected tells whether a stored solution has a correction.
func (all Tensors) Corrected() bool { return all.Get(degreesTensor).Values != nil }

// Spans tells whether a stored solution has a correction on this problem's own box.
func (p *Problem) Spans(stored Tensors) bool {
	for c := range p.Domain.Dim() {
		edges := stored.Get(edgesTensor(c)).Values
		if len(edges) == 0 || edges[0] != p.Domain.Min[c] || edges[len(edges)-1] != p.Domain.Max[c] {
			return false
		}
	}
	return true
}

// Uncorrected returns a stored solution without its correction.
func (all Tensors) Uncorrected() Tensors {
	return slices.DeleteFunc(slices.Clone(all), func(t Tensor) bool { return strings.HasPrefix(t.Name, "correction.") })
}

// AddCorrection returns a stored correction plus a multiple of another on the same axes.
func (all Tensors) AddCorrection(factor float64, other Tensors) Tensors {
	sum := slices.Clone(all)
	for i, t := range sum {
		if strings.HasPrefix(t.Name, coefficientsPrefix) {
			sum[i].Values = floats.AddScaledTo(make([]float64, len(t.Values)), t.Values, factor, other.Get(t.Name).Values)
		}
	}
	return sum
}

// SetCorrection gives a correctable model the correction of a stored solution, which may have none.
func (m *Model) SetCorrection(stored Tensors) error {
	clear(m.Correction)
	if m.Correction == nil {
		return nil
	}
	correction, err := m.CorrectionOf(stored)
	copy(m.Correction, correction)
	return err
}

// CorrectionOf returns that of a stored solution, or nil if it has none.
func (p *Problem) CorrectionOf(stored Tensors) (correction Correction, err error) {
	if !stored.Corrected() {
		return nil, nil
	}
	errMisfit := errors.New("its correction is for other coordinates or unknowns")
	degrees := stored.Get(degreesTensor).Values
	if len(degrees) != p.Domain.Dim() {
		return nil, errMisfit
	}
	var axes []*spline.Axis
	for c, degree := range degrees {
		edges := stored.Get(edgesTensor(c)).Values
		periodic := p.Domain.Periodic[c]
		if !(degree >= 0 && degree <= spline.MaxDegree) || len(edges) < 2 || !slices.IsSorted(edges) || periodic && len(edges) < int(degree)+2 {
			return nil, errMisfit
		}
		axes = append(axes, spline.NewAxis(edges, int(degree), periodic))
	}
	for j := range p.Components() {
		coefficients := stored.Get(coefficientsTensor(j)).Values
		if len(coefficients) != spline.Size(axes) {
			return nil, errMisfit
		}
		correction = append(correction, spline.Spline{Axes: axes, Coefficients: coefficients})
	}
	return correction, nil
}
