package figures

import (
	"fmt"
	"math"
	"testing"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/experiments/internal/table"
)

func TestOnlyAnEvenGridBecomesAHeatMap(t *testing.T) {
	scattered := func(place func(int) float64) layer {
		l := layer{sides: make([]stored.Side, 2), at: make([][]float64, 2)}
		for k := 1; k < 20*16; k++ { // the first is missing
			l.at[0], l.at[1], l.values = append(l.at[0], place(k/16)), append(l.at[1], float64(k%16)), append(l.values, float64(k))
		}
		return l.gridded()
	}
	even := scattered(func(i int) float64 { return float64(i) / 3 })
	if even.at != nil || !math.IsNaN(even.values[0]) || even.values[2*20+5] != 5*16+2 {
		t.Errorf("got %v", even)
	}
	if scattered(func(i int) float64 { return float64(i * i) }).at == nil {
		t.Error("uneven points were put on a grid")
	}
}

func TestStagesTakeTheRoomOfTheirTime(t *testing.T) {
	metrics := table.Table{Names: []string{"seconds", "stage"}, Columns: [][]float64{{1, 2, 9, 30}, {0, 0, 1, 1}}}
	if got := fmt.Sprint(spansOf(metrics, []rundir.Stage{{Method: "soap"}, {Method: "newton"}})); got != "[{soap {0 2}} {newton {2 30}}]" {
		t.Error(got)
	}
}
