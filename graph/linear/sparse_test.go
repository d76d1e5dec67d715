package linear_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/graph/linear"
	"github.com/aas-pinn/aas/graph/machine"
)

// ring returns a band that wraps around, with columns of very different sizes, and the same as a dense matrix.
func ring(columns int, rng *rand.Rand) ([]linear.Patch, *mat.Dense) {
	const rowsEach = 3
	offsets := []int{0, 1, 2, 40, 41}
	var patches []linear.Patch
	dense := mat.NewDense(rowsEach*columns, columns, nil)
	for first := range columns {
		var p linear.Patch
		for _, offset := range offsets {
			p.Columns = append(p.Columns, (first+offset)%columns)
		}
		for row := rowsEach * first; row < rowsEach*(first+1); row++ {
			p.Rows = append(p.Rows, row)
			for _, j := range p.Columns {
				dense.Set(row, j, rng.NormFloat64()*math.Pow10(j%5))
				p.Values = append(p.Values, dense.At(row, j))
			}
		}
		patches = append(patches, p)
	}
	return patches, dense
}

func TestTheSolutionIsThatOfQR(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	patches, dense := ring(333, rng)
	rows, columns := dense.Dims()
	b := make([]float64, rows)
	for i := range b {
		b[i] = rng.NormFloat64()
	}
	var want mat.VecDense
	if err := want.SolveVec(dense, mat.NewVecDense(len(b), floats.ScaleTo(make([]float64, len(b)), -1, b))); err != nil {
		t.Fatal(err)
	}
	for _, kernels := range machine.KernelSets() {
		a := linear.NewSparse(graphtest.Machine(t, 2, kernels), rows, columns, patches)
		x, left := linear.NewSolver(a).Solve(b, 0.02)
		graphtest.Close(t, kernels, x, want.RawVector().Data, 1e-10)
		graphtest.Close(t, "what is left", left, floats.AddTo(make([]float64, len(b)), b, a.Times(x)), 1e-10)
	}
}

func TestANaNGivesNoSolver(t *testing.T) {
	patches, _ := ring(100, rand.New(rand.NewPCG(1, 2)))
	patches[7].Values[3] = math.NaN()
	if linear.NewSolver(linear.NewSparse(graphtest.Machine(t, 1, ""), 300, 100, patches)) != nil {
		t.Error("there is a solver")
	}
}
