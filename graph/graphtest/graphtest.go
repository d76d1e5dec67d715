// Package graphtest checks programs against independent truth: the tape and finite differences.
package graphtest

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/tiled"
)

// Machine starts a machine that ends with the test.
func Machine(t testing.TB, threads int, kernels string) *machine.Machine {
	t.Helper()
	m, err := machine.New(threads, kernels)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// Run returns the output columns of a program and its gradient.
func Run(e graph.Executor, p *graph.Program, weights []float64, in [][]float64) (out [][]float64, gradient []float64) {
	for _, n := range p.Outputs {
		out = append(out, graph.Columns(n.Width, len(in[0]))...)
	}
	gradient = make([]float64, len(weights))
	e.Run(weights, gradient, graph.Batch{Program: p, Points: len(in[0]), In: in, Out: out})
	return out, gradient
}

// Close fails unless got is within a tolerance of want, relative to want's largest element or to 1.
func Close(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	limit := tolerance * max(1, floats.Norm(want, math.Inf(1)))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= limit) {
			t.Fatalf("%s[%d] = %g, want %g", what, i, got[i], want[i])
		}
	}
}

// MatchesTape compares the tiled executor with the tape, for every kernel set and precision.
func MatchesTape(t *testing.T, g *graph.Graph, p *graph.Program, weights []float64, in [][]float64) {
	t.Helper()
	wantOut, wantGradient := Run(graph.Tape(g, graph.Float64), p, weights, in)
	for _, kernels := range machine.KernelSets() {
		for precision, tolerance := range map[graph.Precision]float64{graph.Float32: 1e-3, graph.Float64: 1e-11} {
			out, gradient := Run(tiled.Backend(Machine(t, 2, kernels))(g, precision), p, weights, in)
			for i := range out {
				Close(t, kernels+" "+string(precision)+" output", out[i], wantOut[i], tolerance)
			}
			Close(t, kernels+" "+string(precision)+" gradient", gradient, wantGradient, tolerance)
		}
	}
}

// MatchesDifferences compares a program's gradient, in up to 100 of its weights,
// with central differences of cost, which reads the program's outputs.
func MatchesDifferences(t *testing.T, g *graph.Graph, p *graph.Program, weights []float64, in [][]float64, cost func(out [][]float64) float64) {
	t.Helper()
	const h = 1e-6
	e := tiled.Backend(Machine(t, 1, ""))(g, graph.Float64)
	_, gradient := Run(e, p, weights, in)
	want := slices.Clone(gradient)
	for i := 0; i < len(weights); i += 1 + len(weights)/100 {
		want[i] = 0
		for _, step := range []float64{h, -h} {
			moved := slices.Clone(weights)
			moved[i] += step
			out, _ := Run(e, p, moved, in)
			want[i] += cost(out) / (2 * step)
		}
	}
	Close(t, "gradient", gradient, want, 1e-6)
}
