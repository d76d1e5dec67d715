package stored

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// holed is [-1, 1]³ without a ball at its centre.
func holed(t *testing.T) *domain.Domain {
	spec := domain.Spec{
		Names: []string{"x", "y", "z"}, Min: []float64{-1, -1, -1}, Max: []float64{1, 1, 1},
		Number: func(text input.Text) (float64, error) { return strconv.ParseFloat(text.Value, 64) },
	}
	spec.Holes.Set("hole", domain.ShapeSpec{Ball: &domain.BallSpec{Center: input.Texts("0", "0", "0"), Radius: input.Text{Value: "0.5"}}})
	d, err := domain.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestACutIsBlankOutsideTheDomain(t *testing.T) {
	d := holed(t)
	cut := NewCut(d, []float64{9, 0.25, 9}, Across(d, 2, 3), Across(d, 0, 3))
	if got := fmt.Sprint(cut.Fixed, cut.Fill(cut.Points[2])); got != "y = 0.25[-1 0 1 -1 NaN 1 -1 0 1]" {
		t.Error(got)
	}
}

func TestCutsGoThroughTheLastPoints(t *testing.T) {
	snapshots := table.Table{Columns: [][]float64{{1, 2, 2, 2}, {-1, 0.5, 0.61, 0.9}, {0, -0.3, -0.3, 1}, {0, 1, 1, 1}}}
	if got := fmt.Sprintf("%.3g", Centre(holed(t), nil, snapshots)); got != "[0.6 -0.3 1]" {
		t.Error(got)
	}
}
