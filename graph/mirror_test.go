package graph

import (
	"errors"
	"fmt"
	"testing"

	"gorgonia.org/gorgonia"
)

func TestAMergedSumIsCaught(t *testing.T) {
	g, m := New(), newMirror(0)
	x, y, z := g.Input("x", 1), g.Input("y", 1), g.Input("z", 1)
	right := gorgonia.Must(gorgonia.Add(m.pass(z, x), m.pass(z, y)))
	if sum, err := m.receive(z, right); err != nil || sum != x.Add(y) {
		t.Fatalf("read back %v, %v", sum, err)
	}
	m.pass(z, x)
	m.pass(z, z)
	if _, err := m.receive(z, right); !errors.Is(err, errCollision) { // as if Gorgonia had taken x + z for x + y
		t.Errorf("got %v", err)
	}
}

// Gorgonia merges inputs of one name and constants that print alike, and reuses the derivatives of an earlier cost.
func TestLookalikesStayApart(t *testing.T) {
	g := New()
	w, a, b := g.Weight("w", 1, 1).Row(0), g.Input("x", 1), g.Input("x", 1)
	for power := 1.0; power <= 3; power++ {
		cost := w.Pow(power).Mul(a.Sub(b)).Add(w.Scale(1 + 1e-15)).Sub(w.Tanh().Scale(0)).Sub(w)
		p, err := g.Compile([]*Node{a, b}, nil, cost)
		if err != nil {
			t.Fatal(err)
		}
		gradient := make([]float64, 1)
		Tape(g, Float64).Run([]float64{1}, gradient, Batch{Program: p, Points: 1, In: [][]float64{{5}, {3}}})
		if miss := gradient[0] - 2*power; miss < -1e-14 || miss > 1e-14 {
			t.Errorf("the gradient of 2w^%g is %g", power, gradient[0])
		}
	}
}

func Example() {
	g := New()
	x := g.Input("x", 1)
	u := x.Affine(g.Weight("layer", 2, 1)).Pow(3) // (ax + b)³
	curvature := u.Derivative(x).Derivative(x)
	program, err := g.Compile([]*Node{x}, []*Node{curvature}, curvature)
	if err != nil {
		panic(err)
	}
	out, gradient := Columns(1, 2), make([]float64, g.Size)
	Tape(g, Float64).Run([]float64{1, 0}, gradient, Batch{Program: program, Points: 2, In: [][]float64{{1, 2}}, Out: out})
	fmt.Println(out[0], gradient)
	// Output: [6 12] [54 12]
}
