package spline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/models/spline"
)

var edges = []float64{-1, -0.9, -0.5, 0, 0.1, 0.3, 0.8, 1.1, 1.5, 1.7, 2}

func random(rng *rand.Rand, axes ...*spline.Axis) *spline.Spline {
	s := &spline.Spline{Axes: axes}
	for range spline.Size(axes) {
		s.Coefficients = append(s.Coefficients, rng.NormFloat64())
	}
	return s
}

func at(s *spline.Spline, orders []int, point ...float64) []float64 {
	var x [][]float64
	for _, v := range point {
		x = append(x, []float64{v})
	}
	value := []float64{0}
	s.Evaluate(orders, x, value)
	return value
}

func TestTheFunctionsAddUpToOne(t *testing.T) {
	axes := []*spline.Axis{spline.NewAxis(edges, 3, false), spline.NewAxis(edges, 8, true)}
	one := &spline.Spline{Axes: axes, Coefficients: slices.Repeat([]float64{1}, spline.Size(axes))}
	for x := -1.0; x <= 2; x += 0.125 {
		graphtest.Close(t, "the sum", at(one, []int{0, 0}, x, 1-x), []float64{1}, 1e-13)
	}
}

func TestDerivativesMatchDifferencesAlsoAcrossEdges(t *testing.T) {
	const h = 1e-6
	s := random(rand.New(rand.NewPCG(1, 2)), spline.NewAxis(edges, 6, true), spline.NewAxis([]float64{0, 2}, 4, false), spline.NewAxis(edges, 5, false))
	for _, point := range [][]float64{{-1, 0.3, 0.1}, {0.3, 1.9, 1.6}, {1.9, 1, -0.9}} {
		for c := range point {
			for order := range 3 {
				orders, ahead, behind := []int{1, 0, 1}, slices.Clone(point), slices.Clone(point)
				orders[c], ahead[c], behind[c] = order, point[c]+h, point[c]-h
				want := (at(s, orders, ahead...)[0] - at(s, orders, behind...)[0]) / (2 * h)
				orders[c]++
				graphtest.Close(t, fmt.Sprint(orders, point), at(s, orders, point...), []float64{want}, 1e-6)
			}
		}
	}
}

func TestOutsideTheMeshASplineRepeatsOrStays(t *testing.T) {
	s, value := random(rand.New(rand.NewPCG(1, 2)), spline.NewAxis(edges, 4, true), spline.NewAxis(edges, 4, false)), []int{0, 0}
	graphtest.Close(t, "the spline", at(s, value, 0.4-6, 50), at(s, value, 0.4, 2), 1e-13)
	if got := at(s, value, math.NaN(), 0)[0]; !math.IsNaN(got) {
		t.Errorf("at NaN it is %g", got)
	}
}

func TestInterpolationKeepsPolynomialsOfItsDegree(t *testing.T) {
	f := func(x, y float64) float64 { return x*x*x*y*y - x + y }
	ys := []float64{0, 0.5, 2}
	var values []float64
	for _, x := range edges {
		for _, y := range ys {
			values = append(values, f(x, y))
		}
	}
	for _, degree := range []int{3, 5} {
		s, err := spline.Interpolate([][]float64{edges, ys}, values, degree)
		if err != nil {
			t.Fatal(err)
		}
		graphtest.Close(t, "the value", at(&s, []int{0, 0}, 0.55, 1.3), []float64{f(0.55, 1.3)}, 1e-10)
		graphtest.Close(t, "a derivative", at(&s, []int{2, 1}, -0.95, 0.2), []float64{12 * -0.95 * 0.2}, 1e-8)
	}
}
