package sequence

import "testing"

func TestSobolMatchesSciPy(t *testing.T) {
	// Point 1,000,003 of scipy.stats.qmc.Sobol(256, scramble=False), times 2^20.
	for k, want := range map[int]int{0: 289905, 1: 589215, 2: 81785, 9: 4615, 109: 240801, 255: 844903} {
		u := []float64{0}
		(&sobol{directions: sobolDirections()[k]}).Fill(u, 1000003)
		if got := int(u[0] * (1 << 20)); got != want {
			t.Errorf("dimension %d: got %d, want %d", k, got, want)
		}
	}
}
