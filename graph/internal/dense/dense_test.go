package dense

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/graph/machine"
)

func TestDampedNormalEquationsAgreeWithGonum(t *testing.T) {
	m, err := machine.New(2, "")
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 7, 64, 203} {
		j, rows := mat.NewDense(n+3, n, nil), [][]float64{}
		j.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, j)
		for i := range n + 3 {
			rows = append(rows, j.RawRowView(i))
		}
		normal := NewNormal(m, n)
		normal.Reset()
		normal.Add(rows)
		for _, damping := range []float64{0.5, 3} {
			right := rows[0]
			x := slices.Clone(right)
			if !normal.Factor(damping) {
				t.Fatalf("no factor for %d unknowns", n)
			}
			normal.Solve(x)
			var jx, back mat.VecDense
			jx.MulVec(j, mat.NewVecDense(n, x))
			back.MulVec(j.T(), &jx)
			floats.AddScaled(back.RawVector().Data, damping, x)
			if !floats.EqualApprox(back.RawVector().Data, right, 1e-9) {
				t.Errorf("(JᵀJ + %g)x misses b for %d unknowns", damping, n)
			}
		}
	}
}
