package domain

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/models/input"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func surfaces(t testing.TB, d *Domain, keys string) []*Surface {
	t.Helper()
	all, err := d.Surfaces(texts(keys))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func sample(s *Surface, n int) (x, normal [][]float64) {
	x, normal = columns(s.domain.Dim(), n), columns(s.domain.Space(), n)
	s.Sample(NewSequence(Sobol, s.Dim(), 1), x, normal)
	return x, normal
}

// The divergence theorem checks points, weights and normals at once: along each
// axis, the flux of x + 3 through the boundary is the volume.
func TestBoundaries(t *testing.T) {
	const pi, faces = math.Pi, "x.min x.max y.min y.max"
	for name, c := range map[string]struct {
		spec        Spec
		parts, keys string
		areas       []float64
		volume      float64
	}{
		"interval":     {cube(1).timed(), "x.min x.max", "x.max boundary", []float64{1, 1}, 2},
		"two rods":     {cube(1).hole("gap", ballAt("0", "0.5")), "x.min x.max gap", "gap boundary", []float64{2, 2}, 1},
		"square":       {cube(2).timed(), faces, "y.min boundary", []float64{2, 6}, 4},
		"notch":        {notched, faces + " notch", "notch x.max boundary", []float64{2, 1, 5}, 3},
		"ell":          {ell, "ell", "ell", []float64{8}, 3},
		"ell and face": {ell, "ell", "ell x.max", []float64{7, 1}, 3},
		"ring":         {ring, "rim core", "core boundary", []float64{pi, 2 * pi}, 0.75 * pi},
		"bite":         {cube(2).hole("a", ballAt("1 1", "1")), faces + " a", "a boundary", []float64{pi / 2, 6}, 4 - pi/4},
		"far hole":     {cube(2).hole("a", ballAt("5 0", "1")), faces, "boundary", []float64{8}, 4},
		"touching":     {cube(2).in("a", boxAt("-1 -1", "0 1")).in("b", boxAt("0 -0.5", "0.5 0.5")), "a b", "a b", []float64{5, 2}, 2.5},
		"overlapping":  {cube(2).in("a", boxAt("-1 0", "0.5 1")).in("b", boxAt("0 0", "1 1")), "a b", "b boundary", []float64{3, 3}, 2},
		"two discs": {cube(2).in("a", ballAt("-0.25 0", "0.5")).in("b", ballAt("0.25 0", "0.5")), "a b", "a b",
			[]float64{2 * pi / 3, 2 * pi / 3}, pi/3 + math.Sqrt(3)/8},
		"4-D box":  {cube(4), faces + " z.min z.max x4.min x4.max", "z.min boundary", []float64{8, 56}, 16},
		"4-D ball": {cube(4).in("a", ballAt("0 0 0 0", "1")), "a", "a", []float64{2 * pi * pi}, pi * pi / 2},
		"3-D bite": {cube(3).hole("a", ballAt("1 0 0", "1")).timed(), faces + " z.min z.max a", "a x.max boundary", []float64{2 * pi, 4 - pi, 20}, 8 - 2*pi/3},
		"3-D slab": {cube(3).in("a", boxAt("-1 -1 -9", "1 0 9")), "z.min z.max a", "a boundary", []float64{12, 4}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.spec.build(t)
			if got := strings.Join(d.Parts(), " "); got != c.parts {
				t.Errorf("parts are %s", got)
			}
			const n = 8192
			flux, tolerance := make([]float64, d.Space()), 1e-9
			if d.Space() > 2 {
				tolerance = 0.02
			}
			for j, s := range surfaces(t, d, c.keys) {
				near(t, "area", s.Area(), c.areas[j], tolerance)
				x, normal := sample(s, n)
				for k := range flux {
					flux[k] += s.Area() / n * (floats.Dot(x[k], normal[k]) + 3*floats.Sum(normal[k]))
				}
				for i := range n {
					p, length := gather(make([]float64, d.Dim()), x, i), floats.Norm(gather(make([]float64, d.Space()), normal, i), 2)
					if !d.Contains(p) || math.Abs(length-1) > 1e-12 {
						t.Fatalf("point %v, with a normal of length %g", p, length)
					}
				}
				if c.spec.Time {
					near(t, "mean time", stat.Mean(x[d.Space()], nil), 3.5, 0.03)
				}
			}
			for _, f := range flux {
				near(t, "flux", f, c.volume, 0.01+5*tolerance)
			}
		})
	}
}

func TestFacesAreSampledByArea(t *testing.T) {
	spec := cube(10)
	spec.Max[0] = -0.8
	_, normal := sample(surfaces(t, spec.build(t), Rest)[0], 1024)
	near(t, "points on the first two faces", floats.Norm(normal[0], 1), 1024*10./19, 1)
}

func TestInitialSurface(t *testing.T) {
	for area, spec := range map[float64]Spec{1: cube(0), 3: notched} {
		d := spec.timed().build(t)
		s := surfaces(t, d, Initial)[0]
		near(t, "area", s.Area(), area, 0.01)
		if x, _ := sample(s, 100); d.Keep(x) != 100 || slices.Max(x[d.Space()]) != 2 {
			t.Errorf("drew %v", x)
		}
	}
}

func TestUncovered(t *testing.T) {
	for _, c := range []struct {
		spec       Spec
		keys, want string
	}{
		{notched, "x.min y.max", "x.max y.min notch"},
		{notched, "boundary", ""},
		{cube(2).periodic(true, false), "y.min", "y.max"},
		{cube(2).in("a", boxAt("-1 -1", "1 1")).periodic(true, false), "y.min y.max", ""},
	} {
		if got := strings.Join(c.spec.build(t).Uncovered(texts(c.keys)), " "); got != c.want {
			t.Errorf("%s leave %q uncovered, want %q", c.keys, got, c.want)
		}
	}
}

func TestUnreachableConditionsAreRefused(t *testing.T) {
	d := cube(1).periodic(true).hole("far", ballAt("5", "1")).build(t)
	for key, want := range map[string]string{
		"far": "does not bound", "x.min": "is periodic", Rest: "all of the boundary", Initial: "no time", "fur": `did you mean "far"`,
	} {
		_, err := d.Surfaces([]input.Text{{Value: key, At: "a.yaml:3"}})
		refused(t, err, want)
	}
}

func BenchmarkSample(b *testing.B) {
	for name, spec := range map[string]Spec{
		"square": cube(2), "10-D": cube(10), "ring": ring, "ell": ell, "3-D hole": cube(3).hole("a", ballAt("1 0 0", "1")),
	} {
		d := spec.build(b)
		s, x := surfaces(b, d, Rest)[0], columns(d.Dim(), 512)
		seq := NewSequence(Sobol, d.Dim()+1, 1)
		b.Run(name+"/interior", func(b *testing.B) {
			for b.Loop() {
				d.Sample(seq, x)
			}
		})
		b.Run(name+"/boundary", func(b *testing.B) {
			for b.Loop() {
				s.Sample(seq, x, nil)
			}
		})
	}
}
