package flow_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/flow"
)

type bench struct {
	*testing.T
	*flow.Flow
	x *graph.Node
}

var methods = map[string]flow.Method{
	"spline":       &flow.Coupled{Blocks: 2},
	"krnet":        flow.Default("krnet"),
	"krnet-normal": &flow.KRnet{Freeze: 2, Prior: "normal"},
}

func newBench(t *testing.T, method string, dim int) bench {
	layers := 2 // in each stage
	if method == "spline" {
		layers = 4
	}
	f := flow.New(flow.Options{Method: methods[method], Layers: layers, Width: 8, Cells: 3}, dim, 1)
	return bench{t, f, f.Graph.Input("x", dim)}
}

// eachFlow runs a test on flows that are far from uniform.
func eachFlow(t *testing.T, test func(bench)) {
	for method := range methods {
		for _, dim := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(method, dim), func(t *testing.T) {
				b, rng := newBench(t, method, dim), rand.New(rand.NewPCG(2, 0))
				spread := 0.15
				if method != "spline" {
					spread = 0.08
				}
				for i := range b.Weights {
					b.Weights[i] += spread * rng.NormFloat64()
				}
				test(b)
			})
		}
	}
}

func (b bench) points(n int) [][]float64 {
	x := graph.Columns(b.x.Width, n)
	domain.NewSequence(domain.Sobol, len(x), 3).Next(x)
	return x
}

func (b bench) compile(cost *graph.Node, outputs ...*graph.Node) *graph.Program {
	p, err := b.Graph.Compile([]*graph.Node{b.x}, outputs, cost)
	if err != nil {
		b.Fatal(err)
	}
	return p
}

// apply returns the image of some points and the log-density.
func (b bench) apply(f func(*graph.Node) (y, logDensity *graph.Node), x [][]float64) ([][]float64, []float64) {
	y, logDensity := f(b.x)
	out, _ := graphtest.Run(tiled.Backend(graphtest.Machine(b, 1, ""))(b.Graph, graph.Float64), b.compile(nil, y, logDensity), b.Weights, x)
	return out[:len(x)], out[len(x)]
}

func TestItStartsUniform(t *testing.T) {
	for _, method := range []string{"spline", "krnet"} {
		b := newBench(t, method, 3)
		_, logDensity := b.apply(b.Forward, b.points(100))
		if largest := floats.Norm(logDensity, math.Inf(1)); largest > 1e-11 {
			t.Errorf("the log-density of %s reaches %g", method, largest)
		}
	}
}

func TestKRnetHasTheLayersOfTheDASCode(t *testing.T) {
	f := flow.New(flow.Options{Method: flow.Default("krnet"), Layers: 6, Width: 24, Cells: 32}, 10, 1)
	couplings := 0
	for _, w := range f.Graph.Weights {
		if strings.HasSuffix(w.Name, "layer1") {
			couplings++
		}
	}
	if couplings != 54 {
		t.Errorf("%d couplings in 10-D", couplings)
	}
}

func TestItInverts(t *testing.T) {
	eachFlow(t, func(b bench) {
		prior := b.points(500)
		x, logAtX := b.apply(b.Inverse, prior)
		back, logDensity := b.apply(b.Forward, x)
		graphtest.Close(b, "prior", slices.Concat(back...), slices.Concat(prior...), 1e-10)
		graphtest.Close(b, "log-density", logDensity, logAtX, 1e-10)
	})
}

func TestItIntegratesToOneAndItsSamplesFollowIt(t *testing.T) {
	eachFlow(t, func(b bench) {
		uniform := b.points(1 << 16)
		_, density := b.apply(b.Forward, uniform)
		for i, v := range density {
			density[i] = math.Exp(v)
		}
		if mean, spread := stat.MeanStdDev(density, nil); math.Abs(mean-1) > 3e-3 || spread < 0.1 {
			b.Errorf("the density has mean %g and spread %g", mean, spread)
		}
		samples, _ := b.apply(b.Inverse, uniform)
		for c := range samples {
			got, want := floats.Dot(samples[c], samples[0]), floats.Dot(floats.MulTo(slices.Clone(density), uniform[c], uniform[0]), density)
			graphtest.Close(b, "second moment", []float64{got / want}, []float64{1}, 5e-3)
		}
	})
}

func TestThePenaltyAndItsGradient(t *testing.T) {
	eachFlow(t, func(b bench) {
		const h, side = 1e-7, 2.0
		x, want := b.points(40), make([]float64, 40)
		for c := range x {
			floats.AddConst(h, x[c])
			_, ahead := b.apply(b.Forward, x)
			floats.AddConst(-2*h, x[c])
			_, behind := b.apply(b.Forward, x)
			floats.AddConst(h, x[c])
			for i := range want {
				slope := (ahead[i] - behind[i]) / (2 * h * side)
				want[i] += slope * slope
			}
		}
		_, logDensity := b.Forward(b.x)
		score := b.Score(b.x, slices.Repeat([]float64{side}, len(x)))
		penalty := score.Mul(logDensity.Exp())
		p := b.compile(penalty, penalty, score)
		out, _ := graphtest.Run(graph.Tape(b.Graph, graph.Float64), p, b.Weights, x)
		graphtest.Close(b, "score", out[1], want, 1e-6)
		graphtest.MatchesDifferences(b.T, b.Graph, p, b.Weights, x, func(out [][]float64) float64 { return floats.Sum(out[0]) })
		graphtest.MatchesTape(b.T, b.Graph, p, b.Weights, x)
	})
}
