package numeric

import (
	"math"
	"slices"
	"testing"
)

func TestWhatIsNotFiniteIsSeenAndLeftOut(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if Finite(bad) || AllFinite([]float64{1, bad}) || math.Abs(RMS([]float64{1, bad, -7})-5) > 1e-15 {
			t.Errorf("%g counts", bad)
		}
	}
}

func TestResampleKeepsProportions(t *testing.T) {
	if got := Resample([]float64{1, 0, 3, 2}, 6, 0.5); !slices.Equal(got, []int{0, 2, 2, 2, 3, 3}) {
		t.Errorf("got %v", got)
	}
}
