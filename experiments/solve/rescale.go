package solve

import (
	"fmt"
	"math"
	"strings"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/models/pde"
)

// rescale corrects each scale that the solution has shown to be far off, and says
// which. A scale shrinks only to a size that stands out of the error, since an
// unknown that is zero, or is not yet found, would lose its scale altogether.
func (a *automatic) rescale(estimate *evaluate.Estimate) string {
	const tooSmall, tooLarge, resolved = 4, 12, 0.3
	if a.task.Scaling == "none" {
		return ""
	}
	t := a.Trainer
	var changes []string
	for j, extent := range estimate.Extents {
		amplitude, mean := t.Model.Amplitude[j], extent.Mean
		if t.Model.Freedom(j) != pde.Determined {
			mean = t.Model.Offset[j]
		}
		size := math.Sqrt2 * extent.Spread
		exceeded := math.Hypot(size, mean-t.Model.Offset[j]) > tooSmall*amplitude
		excessive := tooLarge*size < amplitude && estimate.Errors[j] < resolved && !estimate.Constant[j]
		if !exceeded && !excessive {
			continue
		}
		if !excessive {
			size = max(size, amplitude)
		}
		t.Rescale(j, extent.Mean, size)
		changes = append(changes, fmt.Sprintf("%s is now expected at %.3g ± %.3g", t.Model.Unknowns[j], extent.Mean, size))
	}
	for i, value := range t.Model.Fitted(t.Weights) {
		unit, size := t.Model.Unit[i], math.Abs(value)
		if unit > 0 && (size > tooSmall*unit || tooLarge*size < unit && estimate.Uncertainties[i] < resolved*size) {
			t.Recentre(i, size)
			changes = append(changes, fmt.Sprintf("%s is now expected near %.3g", t.Model.Parameters[i], value))
		}
	}
	return strings.Join(changes, ", ")
}
