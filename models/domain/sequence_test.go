package domain

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph/state"
)

var kinds = map[string]Kind{"uniform": Uniform, "sobol": Sobol, "halton": Halton, "lhs": LHS}

func next(s *Sequence, n int) [][]float64 {
	u := columns(len(s.axes), n)
	s.Next(u)
	return u
}

func TestEachCellGetsOnePoint(t *testing.T) {
	for _, c := range []struct {
		kind         Kind
		nx, ny, from int
	}{{Sobol, 16, 32, 0}, {Sobol, 64, 8, 1 << 40}, {Halton, 32, 81, 0}, {Halton, 8, 27, 1<<33 + 5}, {LHS, 333, 1, 7}} {
		s := NewSequence(c.kind, 2, 3)
		s.position = c.from
		u, seen := next(s, c.nx*c.ny), map[[2]int]bool{}
		for i := range u[0] {
			seen[[2]int{int(u[0][i] * float64(c.nx)), int(u[1][i] * float64(c.ny))}] = true
		}
		if len(seen) != c.nx*c.ny {
			t.Errorf("%+v: %d cells have a point", c, len(seen))
		}
	}
}

func TestSequencesAreUniformAndUncorrelated(t *testing.T) {
	for name, kind := range kinds {
		u := next(NewSequence(kind, 260, 1), 8192)
		for k, column := range u {
			mean, variance := stat.MeanVariance(column, nil)
			r := stat.Correlation(column, u[(k+1)%len(u)], nil)
			if slices.Min(column) <= 0 || slices.Max(column) >= 1 || math.Abs(mean-0.5) > 0.02 || math.Abs(12*variance-1) > 0.06 || k < 30 && math.Abs(r) > 0.05 {
				t.Errorf("%s, dimension %d: mean %g, variance %g, correlation %g", name, k, mean, variance, r)
			}
		}
	}
}

func TestSequencesContinueAndResume(t *testing.T) {
	for name, kind := range kinds {
		s, resumed := NewSequence(kind, 3, 1), NewSequence(kind, 3, 1)
		first := next(s, 100)
		if err := state.Restore(resumed, state.Save(s)); err != nil {
			t.Fatal(err)
		}
		second := next(s, 1500)
		if !reflect.DeepEqual(second, next(resumed, 1500)) {
			t.Errorf("%s: the resumed sequence differs", name)
		}
		if whole := next(NewSequence(kind, 3, 1), 1600); kind != LHS && !slices.Equal(whole[2], slices.Concat(first[2], second[2])) {
			t.Errorf("%s: two calls differ from one", name)
		}
		s.position = 1 << 32
		for _, other := range [][][]float64{second, next(s, 100), next(NewSequence(kind, 3, Seed(1, "other")), 100)} {
			if slices.Contains(other[0], first[0][0]) {
				t.Errorf("%s: a point came back", name)
			}
		}
	}
}

func BenchmarkNext(b *testing.B) {
	for name, kind := range kinds {
		b.Run(name, func(b *testing.B) {
			s, u := NewSequence(kind, 2, 1), columns(2, 512)
			for b.Loop() {
				s.Next(u)
			}
		})
	}
}
