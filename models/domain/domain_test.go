package domain

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/models/input"
	"gonum.org/v1/gonum/stat"
)

func texts(s string) []input.Text { return input.Texts(strings.Fields(s)...) }

func ballAt(center, radius string) ShapeSpec {
	return ShapeSpec{Ball: &BallSpec{texts(center), input.Text{Value: radius}}}
}

func boxAt(lower, upper string) ShapeSpec {
	return ShapeSpec{Box: &BoxSpec{texts(lower), texts(upper)}}
}

func polygonAt(corners string) (s ShapeSpec) {
	for pair := range slices.Chunk(texts(corners), 2) {
		s.Polygon = append(s.Polygon, [2]input.Text(pair))
	}
	return s
}

// cube is [-1, 1] in the coordinates x, y, z, x4, ...
func cube(dim int) Spec {
	s := Spec{At: "a.yaml:1", Number: func(t input.Text) (float64, error) { return strconv.ParseFloat(t.Value, 64) }}
	for k := range dim {
		s.Names, s.Min, s.Max = append(s.Names, fmt.Sprint("x", k+1)), append(s.Min, -1), append(s.Max, 1)
	}
	copy(s.Names, []string{"x", "y", "z"})
	return s
}

func (s Spec) in(name string, shape ShapeSpec) Spec {
	s.Inside = append(slices.Clip(s.Inside), input.Entry[ShapeSpec]{Key: input.Text{Value: name, At: "a.yaml:2"}, Value: shape})
	return s
}

func (s Spec) hole(name string, shape ShapeSpec) Spec {
	s.Holes = append(slices.Clip(s.Holes), Spec{}.in(name, shape).Inside...)
	return s
}

func (s Spec) timed() Spec {
	s.Names, s.Min, s.Max, s.Time = append(s.Names, "t"), append(s.Min, 2), append(s.Max, 5), true
	return s
}

func (s Spec) periodic(flags ...bool) Spec {
	s.Periodic = flags
	return s
}

func (s Spec) build(t testing.TB) *Domain {
	t.Helper()
	d, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if e, ok := errors.AsType[*input.Error](err); !ok || e.At == "" || !strings.Contains(e.Cause, want) {
		t.Errorf("got %v, want a located error with %q", err, want)
	}
}

var (
	notched = cube(2).hole("notch", boxAt("0 0", "1 1"))
	ell     = cube(2).in("ell", polygonAt("-1 -1  -1 1  0 1  0 0  1 0  1 -1  -1 -1"))
	ring    = cube(2).in("rim", ballAt("0 0", "1")).hole("core", ballAt("0 0", "0.5"))
)

func TestGridPointsOnEdgesCount(t *testing.T) {
	slit := cube(2).hole("a", boxAt("0 0", "0.5 1")).hole("b", boxAt("0.5 0", "1 1"))
	for _, spec := range []Spec{notched, ell, slit} {
		d := spec.build(t)
		x, index := d.Grid(21), make([]float64, 21*21)
		var want []float64
		for i := range index {
			index[i] = float64(i)
			inside := i%21 <= 10 || i/21 <= 10
			if inside {
				want = append(want, index[i])
			}
			if d.Contains([]float64{x[0][i] + 1e-8, x[1][i] - 1e-8}) != inside {
				t.Errorf("Contains(%g, %g) is not %v", x[0][i], x[1][i], inside)
			}
		}
		if n := d.Keep(x, index); !slices.Equal(index[:n], want) || x[0][n-1] != 0 || x[1][n-1] != 1 {
			t.Errorf("kept %v", index[:n])
		}
	}
}

func TestKeepInABox(t *testing.T) {
	x := [][]float64{{0, math.NaN(), 1, 0}, {2, 3, 5, 5.1}}
	if n := cube(1).timed().build(t).Keep(x); !reflect.DeepEqual([][]float64{x[0][:n], x[1][:n]}, [][]float64{{0, 1}, {2, 5}}) {
		t.Errorf("kept %d of %v", n, x)
	}
}

func TestSampleIsUniform(t *testing.T) {
	d, x := ring.timed().build(t), columns(3, 4096)
	d.Sample(NewSequence(Sobol, 3, 1), x)
	for i := range x[0] {
		x[0][i] = x[0][i]*x[0][i] + x[1][i]*x[1][i]
	}
	near(t, "least r²", slices.Min(x[0]), 0.255, 0.005)
	near(t, "greatest r²", slices.Max(x[0]), 0.995, 0.005)
	near(t, "mean r²", stat.Mean(x[0], nil), 0.625, 0.003)
	near(t, "mean time", stat.Mean(x[2], nil), 3.5, 0.02)
	near(t, "fill", d.Fill(), 3*math.Pi/16, 0.003)
}

func TestBadDomainsAreRefused(t *testing.T) {
	reversed := cube(1)
	reversed.Min[0] = 2
	for want, spec := range map[string]Spec{
		"no coordinates":  cube(0),
		"rising":          reversed,
		"all hole":        cube(2).hole("a", ballAt("0 0", "2")),
		"exactly one":     cube(2).hole("a", ShapeSpec{}),
		"needs 2 numbers": cube(2).hole("a", ballAt("0", "1")),
		"needs a radius":  cube(2).hole("a", ballAt("0 0", "")),
		"positive radius": cube(2).hole("a", ballAt("0 0", "-1")),
		"is empty":        cube(2).hole("a", boxAt("0 0", "1 0")),
		"crosses itself":  cube(2).in("a", polygonAt("0 0  1 1  1 0  0 1")),
		"one line":        cube(2).in("a", polygonAt("0 0  1 1  2 2")),
		"needs 2 space":   cube(3).in("a", polygonAt("0 0  1 1  1 0")),
		"there are none":  cube(0).timed().in("a", ballAt("", "1")),
		"taken":           ring.hole("rim", ballAt("0 0", "0.1")),
	} {
		_, err := New(spec)
		refused(t, err, want)
	}
}
