package sampler

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/flow"
	"github.com/aas-pinn/aas/models/input"
)

// testEnv is [-1, 1]^dim, with a hole if asked, and a residual that never changes.
func testEnv(t *testing.T, dim int, hole bool, steps int, squares func(point []float64) float64) Env {
	spec := domain.Spec{Number: func(text input.Text) (float64, error) { return strconv.ParseFloat(text.Value, 64) }}
	for c := range dim {
		spec.Names, spec.Min, spec.Max = append(spec.Names, fmt.Sprint("x", c)), append(spec.Min, -1), append(spec.Max, 1)
	}
	if hole {
		spec.Holes.Set("hole", domain.ShapeSpec{Ball: &domain.BallSpec{Center: input.Texts("-0.2", "-0.2"), Radius: input.Text{Value: "0.7"}}})
	}
	d, err := domain.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	var field Field = func(x [][]float64, values []float64) error {
		for i := range values {
			values[i] = squares(point(x, i))
		}
		return nil
	}
	m := graphtest.Machine(t, 1, "")
	return Env{
		Domain: d, Seed: 1, Steps: steps, Most: testPoints, Squares: field, Sources: field,
		Formula: func(input.Text) (Field, error) { return field, nil }, Machine: m, Backend: tiled.Backend(m),
	}
}

func point(x [][]float64, i int) (p []float64) {
	for _, column := range x {
		p = append(p, column[i])
	}
	return p
}

func bump(p []float64) float64 {
	return math.Exp(-50 * math.Pow(floats.Distance(p, []float64{0.6, 0.6}, 2), 2))
}

const testPoints, testSteps = 256, 600

func start(t *testing.T, o Options, e Env) Sampler {
	o.Common().Points = testPoints
	if das, ok := o.(*DAS); ok {
		das.Stages, das.FlowSteps = 3, 40
	}
	s, err := o.New(e)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// draw returns the coordinates and then the weights.
func draw(t *testing.T, s Sampler, clock, dim, n int) [][]float64 {
	x := append(graph.Columns(dim, n), slices.Repeat([]float64{1}, n))
	if err := s.Draw(clock, x[:dim], x[dim]); err != nil {
		t.Fatal(err)
	}
	return x
}

func eachMethod(t *testing.T, test func(*testing.T, Options)) {
	for _, o := range Methods() {
		t.Run(o.Name(), func(t *testing.T) { test(t, o) })
	}
}

func TestPointsStayInsideAndFindTheResidual(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		e := testEnv(t, 2, true, testSteps, bump)
		s := start(t, o, e)
		var x, previous [][]float64
		for clock := range testSteps {
			previous, x = x, draw(t, s, clock, 2, testPoints)
			if inside := e.Domain.Keep(slices.Clone(x[:2])); inside != testPoints || math.Abs(floats.Sum(x[2])-testPoints) > 1e-9 {
				t.Fatalf("%d points are inside, and the weights add up to %g", inside, floats.Sum(x[2]))
			}
		}
		near := 0
		for i := range testPoints {
			if bump(point(x[:2], i)) > 0.05 { // 8% of the domain
				near++
			}
		}
		_, sequence := o.(*Sequence)
		if adaptive := !sequence && o.Name() != "fixed"; adaptive != (near > testPoints/4) {
			t.Errorf("%d of %d points are near the peak", near, testPoints)
		}
		if same := slices.Equal(x[0], previous[0]); sequence && same || o.Name() == "fixed" && !same {
			t.Errorf("successive sets are the same: %v", same)
		}
	})
}

func TestResumeIsExactAndTheSeedMatters(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		run := func(seed uint64, resume bool) []float64 {
			e := testEnv(t, 2, true, 90, bump)
			e.Seed = seed
			s := start(t, o, e)
			for clock := range 80 {
				if draw(t, s, clock, 2, testPoints); resume && clock%27 == 13 {
					saved := state.Save(s)
					s = start(t, o, e)
					if err := state.Restore(s, saved); err != nil {
						t.Fatal(err)
					}
				}
			}
			return slices.Concat(draw(t, s, 89, 2, 2*testPoints)...)
		}
		if unbroken := run(1, false); !slices.Equal(unbroken, run(1, true)) || slices.Equal(unbroken, run(2, false)) {
			t.Error("a resumed run differs, or another seed does not")
		}
	})
}

func TestAFailedResidualNeverBecomesAWeight(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		e, failure, asked := testEnv(t, 3, false, 40, floats.Max), errors.New("not finite"), false
		e.Squares = func(_ [][]float64, values []float64) error { asked, values[0] = true, math.NaN(); return failure }
		e.Formula = func(input.Text) (Field, error) { return e.Squares, nil }
		s, x := start(t, o, e), graph.Columns(4, testPoints)
		for clock := 0; clock < 40 && !asked; clock++ {
			if err := s.Draw(clock, x[:3], x[3]); asked != errors.Is(err, failure) {
				t.Errorf("asked %v, got %v", asked, err)
			}
		}
	})
}

// The best density for r² = 1 + cos πx solves 2βp″ = mean(r²) - r² with p′ = 0 at the ends.
func TestTheAscentFindsTheClosedForm(t *testing.T) {
	const steps = 1500
	for _, c := range []struct {
		flow  string
		cells int
		beta  float64
	}{{"spline", 3, 0.2}, {"spline", 3, 0.6}, {"krnet", 8, 0.2}, {"krnet", 8, 0.6}} {
		beta := c.beta
		o := &AAS{Beta: beta, Penalty: "gradient", Every: 1, Learning: defaultLearning()}
		o.UniformShare, o.Seeking, o.Flow.Method, o.Flow.Cells = 0, Seeking{}, flow.Default(c.flow), c.cells
		s := start(t, o, testEnv(t, 1, false, steps, func(p []float64) float64 { return 1 + math.Cos(math.Pi*p[0]) }))
		draw(t, s, steps, 1, testPoints)
		x, got, want := floats.Span(make([]float64, 101), -1, 1), make([]float64, 101), make([]float64, 101)
		s.(Learner).Density([][]float64{x}, got)
		for i := range x {
			got[i], want[i] = got[i]/2-0.5, math.Cos(math.Pi*x[i])/(2*beta*math.Pi*math.Pi)
		}
		if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); miss > 0.05 {
			t.Errorf("with %v, p - 1/2 is off by %.3g of itself", c, miss)
		}
	}
}

func TestTheRestrictedDensityIsNormalisedAndItsWeightsUndoIt(t *testing.T) {
	const n = 1 << 15
	e, o := testEnv(t, 2, true, testSteps, bump), Default("aas")
	s := start(t, o, e)
	x, uniform, density := draw(t, s, testSteps, 2, n), graph.Columns(2, n), make([]float64, n)
	e.Domain.Sample(e.Sequence(domain.Sobol, 2, "test"), uniform)
	s.(Learner).Density(uniform, density)
	graphtest.Close(t, "mass, and the weighted mean of x",
		[]float64{floats.Sum(density) / n, floats.Dot(x[0], x[2]) / n}, []float64{1, floats.Sum(uniform[0]) / n}, 0.01)
}

func TestCandidatesAreDrawnOnceAndTheirWeightsUndoThat(t *testing.T) {
	const n = 4096
	e := testEnv(t, 2, false, testSteps, bump)
	o := Default("rad").(*RAD)
	o.K, o.C, o.Weighing = 2, 0.1, Weighing{Importance: 1, Contrast: math.Inf(1)}
	x := draw(t, start(t, o, e), o.Every, 2, n)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(x[0])))); distinct != n {
		t.Errorf("%d of %d points are distinct", distinct, n)
	}
	var plain, weighted float64
	for i, weight := range x[2] {
		plain += bump(point(x[:2], i)) / n
		weighted += weight * bump(point(x[:2], i)) / n
	}
	if want := math.Pi / 50 / 4; math.Abs(weighted/want-1) > 0.15 || plain < 5*want {
		t.Errorf("the bump has the mean %g on the points and %g with their weights; over the square it is %g", plain, weighted, want)
	}
}

func TestTheAnchorPutsTheFirstPointsAtTheSources(t *testing.T) {
	for _, name := range []string{"aas", "das-r", "rad"} {
		near := map[bool]int{}
		for _, anchor := range []bool{false, true} {
			o := Default(name)
			reflect.ValueOf(o).Elem().FieldByName("Anchor").SetBool(anchor)
			x := draw(t, start(t, o, testEnv(t, 2, false, testSteps, bump)), 0, 2, testPoints)
			for i := range testPoints {
				if bump(point(x[:2], i)) > 0.05 {
					near[anchor]++
				}
			}
		}
		if near[true] < 2*near[false] {
			t.Errorf("%s starts with %d points at the source, and %d without the anchor", name, near[true], near[false])
		}
	}
}
