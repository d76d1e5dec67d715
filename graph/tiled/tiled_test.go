package tiled_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/tiled"
)

type node = *graph.Node

// model is a random smooth function of three inputs.
type model struct {
	g       *graph.Graph
	xs      []node
	y       node
	weights []float64
	in      [][]float64
}

// waves is the table sin(x)·sin(2y).
type waves struct{}

func (waves) Evaluate(orders []int, x [][]float64, values []float64) {
	for i := range values {
		values[i] = math.Sin(x[0][i]+float64(orders[0])*math.Pi/2) * math.Ldexp(math.Sin(2*x[1][i]+float64(orders[1])*math.Pi/2), orders[1])
	}
}

func uniform(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.Float64() - 0.5
	}
	return x
}

func randomModel(seed uint64) model {
	rng, g := rand.New(rand.NewPCG(seed, 0)), graph.New()
	m := model{g: g, xs: []node{g.Input("x", 1), g.Input("y", 1), g.Input("z", 1)}}
	layer := func(x node, width int) node { return x.Affine(g.Weight("w", x.Width+1, width)) }
	pool := append(slices.Clone(m.xs), layer(graph.Join(m.xs...), 1+rng.IntN(20)))
	for range 14 {
		a, b := pool[len(pool)-1-rng.IntN(2)], pool[rng.IntN(len(pool))]
		if b.Width != a.Width {
			b = b.Slice(rng.IntN(b.Width), 1)
		}
		positive, first := a.Square().Shift(1), rng.IntN(a.Width)
		choices := []node{
			a.Add(b), a.Mul(b), a.Sub(b.Scale(0.5)), a.Mul(b).Mul(a).Add(b.Mul(b)).Add(a).Shift(0.1).Tanh(), a.Tanh(), a.Sin(), a.Cos(),
			a.Atan(), positive.Neg().Exp(), positive.Log(), positive.Sqrt(), positive.Pow(-0.7), b.Div(positive), a.Sin().Pow(3),
			g.Lookup(waves{}, a.Slice(first, 1), b.Slice(0, 1)), a.Shift(0.01).Max(b), graph.Join(a, b.Scale(-1), g.Const(1)), a.Slice(first, 1+rng.IntN(a.Width-first)),
		}
		if i := rng.IntN(len(choices) + 5); i < len(choices) {
			pool = append(pool, choices[i])
		} else {
			pool = append(pool, layer(a, 1+rng.IntN(20)).Add(b.Slice(0, 1)))
		}
	}
	m.y = layer(graph.Join(pool[len(pool)-2:]...), 1)
	m.weights = uniform(rng, g.Size)
	points := 1 + rng.IntN(150)
	m.in = [][]float64{uniform(rng, points), uniform(rng, points), uniform(rng, points)}
	return m
}

func (m model) compile(t testing.TB, cost node, outputs ...node) *graph.Program {
	t.Helper()
	p, err := m.g.Compile(m.xs, outputs, cost)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// residual returns a program whose first output is its cost.
func (m model) residual(t testing.TB) *graph.Program {
	cost := graph.Sum(m.y, m.y.Laplacian(m.xs[:2]), m.y.Derivative(m.xs[2]), m.y.Gradient(m.xs[0])).Square()
	return m.compile(t, cost, cost, graph.Join(m.y, m.xs[0]), m.g.Const(3), m.xs[1])
}

func eachModel(t *testing.T, test func(*testing.T, model)) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, randomModel(seed)) })
	}
}

func TestTiledEqualsTape(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) { graphtest.MatchesTape(t, m.g, m.residual(t), m.weights, m.in) })
}

func TestWeightGradientsMatchDifferences(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		graphtest.MatchesDifferences(t, m.g, m.residual(t), m.weights, m.in, func(out [][]float64) float64 { return floats.Sum(out[0]) })
	})
}

func TestDerivativesMatchDifferences(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		const h = 1e-7
		e := tiled.Backend(graphtest.Machine(t, 1, ""))(m.g, graph.Float64)
		at := func(n node, axis int, shift float64) []float64 {
			in := slices.Clone(m.in)
			in[axis] = slices.Clone(in[axis])
			floats.AddConst(shift, in[axis])
			out, _ := graphtest.Run(e, m.compile(t, nil, n), m.weights, in)
			return out[0]
		}
		f, seconds := m.y, m.g.Const(0)
		for _, axis := range []int{0, 1, 0, 2} { // up to the fourth order, mixed
			want := at(f, axis, h)
			floats.Sub(want, at(f, axis, -h))
			floats.Scale(0.5/h, want)
			graphtest.Close(t, "reverse mode", at(f.Gradient(m.xs[axis]), 0, 0), want, 1e-6)
			f = f.Derivative(m.xs[axis])
			graphtest.Close(t, "forward mode", at(f, 0, 0), want, 1e-6)
		}
		for _, x := range m.xs {
			seconds = seconds.Add(m.y.Derivative(x).Derivative(x))
		}
		graphtest.Close(t, "Laplacian", at(m.y.Laplacian(m.xs), 0, 0), at(seconds, 0, 0), 1e-12)
	})
}

func TestJacobianRowsAreGradientsAtSinglePoints(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		p, points := m.compile(t, m.y.Laplacian(m.xs).Add(m.y)), min(len(m.in[0]), 10)
		var jacobians [2][][]float64
		for i, backend := range []graph.Backend{graph.Tape, tiled.Backend(graphtest.Machine(t, 2, ""))} {
			jacobians[i] = graph.Columns(points, m.g.Size)
			backend(m.g, graph.Float64).Run(m.weights, nil, graph.Batch{Program: p, Points: points, In: m.in, Jacobian: jacobians[i]})
		}
		graphtest.Close(t, "Jacobian", slices.Concat(jacobians[1]...), slices.Concat(jacobians[0]...), 1e-11)
	})
}

func TestThreadsChangeNoBitAndRunsAllocateNothing(t *testing.T) {
	m, rng := randomModel(1), rand.New(rand.NewPCG(1, 1))
	p, in := m.residual(t), [][]float64{uniform(rng, 5001), uniform(rng, 5001), {0.25}}
	var gradients [2][]float64
	for i := range gradients {
		e := tiled.Backend(graphtest.Machine(t, i+1, ""))(m.g, graph.Float32)
		var out [][]float64
		out, gradients[i] = graphtest.Run(e, p, m.weights, in)
		batches := []graph.Batch{{Program: p, Points: 5001, In: in, Out: out}}
		if n := testing.AllocsPerRun(5, func() { e.Run(m.weights, gradients[i], batches...) }); i == 0 && n > 0 {
			t.Errorf("%v allocations in a run", n)
		}
	}
	if !slices.Equal(gradients[0], gradients[1]) {
		t.Error("the gradient depends on the number of threads")
	}
}

func BenchmarkStep(b *testing.B) {
	for _, shape := range [][3]int{{2, 32, 512}, {10, 64, 5000}} {
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			rng, m := rand.New(rand.NewPCG(1, 1)), model{g: graph.New()}
			for range shape[0] {
				m.xs, m.in = append(m.xs, m.g.Input("x", 1)), append(m.in, uniform(rng, shape[2]))
			}
			h := graph.Join(m.xs...)
			for range 6 {
				h = h.Affine(m.g.Weight("w", h.Width+1, shape[1])).Tanh()
			}
			u := h.Affine(m.g.Weight("w", h.Width+1, 1))
			batches := []graph.Batch{
				{Program: m.compile(b, u.Laplacian(m.xs).Add(u).Square()), Points: shape[2], In: m.in},
				{Program: m.compile(b, u.Square()), Points: shape[2], In: m.in},
			}
			e := tiled.Backend(graphtest.Machine(b, 0, ""))(m.g, graph.Float32)
			weights, gradient := uniform(rng, m.g.Size), make([]float64, m.g.Size)
			for b.Loop() {
				e.Run(weights, gradient, batches...)
			}
		})
	}
}
