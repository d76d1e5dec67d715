package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"
)

func at[T Float](x []T) unsafe.Pointer { return unsafe.Pointer(&x[0]) }

func random[T Float](rng *rand.Rand, n int, scale float64) []T {
	x := Aligned[T](n)
	for i := range x {
		x[i] = T(scale * rng.NormFloat64())
	}
	return x
}

func near[T Float](got T, want, size float64) bool {
	tolerance := 2e-15
	if unsafe.Sizeof(got) == 4 {
		tolerance = 1e-6
	}
	return got == T(want) || math.IsNaN(want) && got != got || math.Abs(float64(got)-want) <= tolerance*size
}

func onEverySet(t *testing.T, single, double func(*testing.T, *Kernels)) {
	for _, set := range Sets() {
		t.Run(set.Single.Name+"/float32", func(t *testing.T) { single(t, set.Single) })
		t.Run(set.Double.Name+"/float64", func(t *testing.T) { double(t, set.Double) })
	}
}

func TestFunctionsMatchMath(t *testing.T) { onEverySet(t, functions[float32], functions[float64]) }

func functions[T Float](t *testing.T, k *Kernels) {
	rng := rand.New(rand.NewPCG(1, 2))
	for f, truth := range map[Function]func(float64) float64{
		Recip: func(x float64) float64 { return 1 / x }, Pow: func(x float64) float64 { return math.Pow(x, 0.25) },
		Sqrt: math.Sqrt, Exp: math.Exp, Log: math.Log, Sin: math.Sin, Cos: math.Cos, Tanh: math.Tanh, Atan: math.Atan,
	} {
		for _, scale := range []float64{1e-4, 1, 15} {
			x, y := random[T](rng, 1024, scale), Aligned[T](1024)
			copy(x, []T{0, T(math.NaN()), T(math.Inf(1)), -1000, 1000, 1})
			c := k.Apply(f, len(x)*k.Size, at(y), at(x))
			k.SetCoefficients(&c, 0.25)
			Run([]Call{c})
			for i := range x {
				want := truth(float64(x[i]))
				size := math.Abs(want)
				if f == Sin || f == Cos {
					size = min(1, max(size, math.Abs(float64(x[i]))))
				}
				if !near(y[i], want, size) {
					t.Fatalf("function %d at %g: got %g, want %g", f, x[i], y[i], want)
				}
			}
		}
	}
}

func TestPolynomials(t *testing.T) { onEverySet(t, polynomials[float32], polynomials[float64]) }

func polynomials[T Float](t *testing.T, k *Kernels) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		n := (1 + rng.IntN(5)) * Line / k.Size
		want, terms := make([]float64, n), make([]Term, 1+rng.IntN(5))
		for i := range terms {
			terms[i].Coefficient = float64(rng.IntN(9) - 4)
			factors := make([][]T, 1+rng.IntN(MaxFactors))
			for f := range factors {
				factors[f] = random[T](rng, n, 1)
				terms[i].Factors = append(terms[i].Factors, at(factors[f]))
			}
			for j := range want {
				term := terms[i].Coefficient
				for _, factor := range factors {
					term *= float64(factor[j])
				}
				want[j] += term
			}
		}
		got := Aligned[T](n)
		Run(k.Polynomial(n*k.Size, at(got), 0.5, terms...))
		for j := range got {
			if !near(got[j], want[j]+0.5, 30) {
				t.Fatalf("got %g, want %g", got[j], want[j]+0.5)
			}
		}
	}
}

func TestProductsAndTransposes(t *testing.T) { onEverySet(t, matrices[float32], matrices[float64]) }

func matrices[T Float](t *testing.T, k *Kernels) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 14 * 9 {
		rows, width, depth := 1+trial%14, (1+trial/14)*k.Vector/k.Size, 1+rng.IntN(4)
		a, b, c := random[T](rng, rows*2*depth, 1), random[T](rng, 2*depth*width, 1), random[T](rng, 16*width, 1)
		before, row := append([]T(nil), c...), width*k.Size
		p := Product{
			Rows: rows, Depth: depth, Segments: []Segment{{at(a), 0}, {at(a[depth:]), depth * row}},
			B: k.Columns(at(b), row), C: k.Columns(at(c), row),
			ARow: 2 * depth * k.Size, AStep: k.Size, BStep: row, CRow: row, Accumulate: rng.IntN(2) == 0,
		}
		transposed := Aligned[T](width * 16)
		Run(append(k.Multiply(p), k.Transpose(at(transposed), 16*k.Size, at(c), row, rows, row)...))
		for i := range rows {
			for j := range width {
				want := 0.0
				if p.Accumulate {
					want = float64(before[i*width+j])
				}
				for l := range 2 * depth {
					want += float64(a[i*2*depth+l]) * float64(b[l*width+j])
				}
				if got := c[i*width+j]; !near(got, want, 10) || transposed[j*16+i] != got {
					t.Fatalf("%d×%d at %d,%d: got %g, transposed %g, want %g", rows, width, i, j, got, transposed[j*16+i], want)
				}
			}
		}
	}
}

// BenchmarkProduct finds the core's peak rate, on arrays that stay in its first cache.
func BenchmarkProduct(b *testing.B) {
	for _, set := range Sets() {
		k := set.Single
		b.Run(k.Name, func(b *testing.B) {
			const rows, n = 48, 64
			x, y, z := Aligned[float32](rows*n), Aligned[float32](n*n), Aligned[float32](rows*n)
			calls := k.Multiply(Product{
				Rows: rows, Depth: n, Segments: []Segment{{A: at(x)}}, B: k.Columns(at(y), 4*n), C: k.Columns(at(z), 4*n),
				ARow: 4 * n, AStep: 4, BStep: 4 * n, CRow: 4 * n,
			})
			for b.Loop() {
				Run(calls)
			}
			b.ReportMetric(2*rows*n*n*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
