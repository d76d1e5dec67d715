package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/spline"
)

// yardstick returns the variation of an unknown once it is corrected. An unknown that is
// a constant has none, and its expected size serves. It counts as one if it and its error are
// small beside that size, if the correction cancels its variation or is lost in the mesh, and
// if a constant meets the equations about as well.
func (e *estimator) yardstick(unknown int, l *linearized, u, change []float64, mean float64) (size float64, constant bool) {
	const small, tiny, rounding = 1e-2, 1e-4, 1e-11 // of the expected size
	variance := func(values []float64) float64 {
		centre := mean
		if l.even {
			values = withoutFreedom(e.Problem, unknown, l.quadrature, values)
			centre = stat.Mean(values, l.weights)
		}
		values = slices.Clone(values)
		floats.AddConst(-centre, values)
		return meanSquare(values, l.weights)
	}
	computed := variance(u)
	corrected := variance(floats.AddTo(make([]float64, len(u)), u, change))
	signed := meanSquare(change, l.weights)
	unresolved := l.unresolved[unknown]
	expected := e.Scaling.Amplitude[unknown] * e.outputScales()[unknown]
	span := floats.Max(u) - floats.Min(u) + floats.Norm(change, math.Inf(1)) + math.Sqrt(unresolved)

	cancelled := corrected <= max(signed/4, 10*unresolved) && math.Sqrt(corrected) < small*expected/10
	blurred := computed <= 25*(signed+unresolved) && math.Sqrt(computed) < tiny*expected
	if span < rounding*expected || (cancelled || blurred) && span < small*expected && e.constantServes(unknown) {
		return expected, true
	}
	return math.Sqrt(corrected + unresolved), false
}

// constantServes tells whether the residuals stay of their size when an output is replaced by its mean.
func (e *estimator) constantServes(unknown int) bool {
	const points, slack = 1024, 10
	flat := slices.Clone(e.Weights)
	e.RescaleOutput(flat, unknown, 0, (e.extents[unknown].Mean-e.Offset[unknown])/e.Amplitude[unknown])
	var own, flattened float64
	correction := slices.Clone(e.Correction)
	for _, b := range e.Blocks {
		in := b.Draw(0, points)
		for r := 0; correction != nil && r < len(e.Domain.Regions); r++ {
			e.Correction[e.Component(pde.Derivative{Unknown: unknown, Region: r})] = spline.Spline{}
		}
		changed := pde.Evaluate(e.executor, e.residuals[b], flat, in)
		copy(e.Correction, correction)
		for t, residuals := range e.run(e.residuals[b], in) {
			own = math.Hypot(own, numeric.RMS(residuals)/e.sizes[b][t])
			flattened = math.Hypot(flattened, numeric.RMS(changed[t])/e.sizes[b][t])
		}
	}
	return flattened <= slack*own
}
