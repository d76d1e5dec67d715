package train

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Residual is how well one equation or condition holds on fresh points.
type Residual struct {
	Place    string  `json:"place"`
	Equation string  `json:"equation"`
	RMS      float64 `json:"rms"`
	Max      float64 `json:"max"`
	Relative float64 `json:"relative"` // RMS over the size of the equation's terms
}

// The relative residuals above which a solution is unreliable. Data may be noisy, and conditions may jump.
const (
	equationLimit    = 0.02
	conditionLimit   = 0.05
	observationLimit = 0.3
	driftLimit       = 0.04 // summed over the time scales of the span
	biasLimit        = 0.1  // of the mean alone
)

// Assess computes the residuals on fresh points, and gives the reasons, if any,
// to doubt the solution. It uses no known solution.
func (t *Trainer) Assess() (residuals []Residual, doubts []string, err error) {
	const freshPoints = 1 << 14
	d, executor := t.Model.Domain, t.Executor(graph.Float64)
	var typical, largest, cycles float64 // of the solution
	for k, b := range t.Model.Blocks {
		in := b.Points(freshPoints)
		b.Sample(d, b.Sequence(d, domain.Seed(uint64(t.options.Seed), "fresh")), in)
		limit, excursion := conditionLimit, largest
		switch {
		case k == 0:
			if typical, largest, cycles, err = t.extent(in); err != nil {
				return nil, nil, err
			}
			limit, excursion = equationLimit, typical
		case b.Data != nil:
			limit = observationLimit
		}
		program, err := t.Model.Sizes(b)
		if err != nil {
			return nil, nil, err
		}
		out := pde.Evaluate(executor, program, t.Weights, in)
		for i, term := range b.Terms {
			// Terms may all vanish, as in lap(u) = 0. Then a smooth change of the solution's own size is the yardstick.
			yardstick := t.Scaling.Size[k][i] * excursion
			r := Residual{Place: b.Name, Equation: term.Value, RMS: numeric.RMS(out[i]), Max: floats.Norm(out[i], math.Inf(1))}
			if r.RMS > 0 {
				r.Relative = r.RMS / max(numeric.RMS(out[len(b.Terms)+i]), yardstick)
			}
			residuals = append(residuals, r)
			doubt := func(what string) { doubts = append(doubts, fmt.Sprintf("%q (%s) %s", term.Value, b.Name, what)) }
			switch bias := pde.Steady(out[i]); {
			case !numeric.Finite(floats.Sum(out[i])):
				doubt("is not finite at some fresh points")
			case r.Relative > limit:
				doubt(fmt.Sprintf("is off by %.0f%% of the size of its terms", 100*r.Relative))
			case k == 0 && r.Relative*cycles > driftLimit:
				doubt(fmt.Sprintf("has a small residual, but it can add up to a wrong solution over the %.0f time scales of this span", cycles))
			case k == 0 && bias > biasLimit*yardstick:
				doubt(fmt.Sprintf("has a mean residual that can shift the solution by %.0f%% of its size", 100*bias/yardstick))
			case k == 0 && t.missesSource(program, i):
				doubt("does not hold where its source is strongest, so the points have missed a peak")
			}
		}
	}
	if t.Scaling.Unforced {
		doubts = append(doubts, "a constant network output satisfies every equation and condition, so this may be the trivial solution")
	}
	return residuals, doubts, nil
}

// extent returns the solution's typical and largest distance from its offset, in
// amplitudes, and how many of its own time scales the time span holds.
func (t *Trainer) extent(x [][]float64) (typical, largest, cycles float64, err error) {
	d, executor := t.Model.Domain, t.Executor(graph.Float64)
	program, err := t.Model.Excursions()
	if err != nil {
		return 0, 0, 0, err
	}
	// Even points may all lie in the tails of a peak, so the training points count too, for a tenth.
	for k, points := range [][][]float64{x, t.loss.blocks[0].points} {
		for j, output := range pde.Evaluate(executor, program, t.Weights, points) {
			floats.AddConst(t.Offset[j]-t.Scaling.Offset[j], floats.ScaleTo(output, t.Amplitude[j], output))
			typical = max(typical, math.Pow10(-k)*numeric.RMS(output)/t.Scaling.Amplitude[j])
			largest = max(largest, floats.Norm(output, math.Inf(1))/t.Scaling.Amplitude[j])
		}
	}
	for j := 0; j < len(t.Offset) && (d.Dim() > d.Space() || d.Dim() == 1); j++ {
		last, u := d.Dim()-1, t.Model.Unknowns[j]
		if program, _, err = t.Model.Formulas(input.Texts(u, "d("+u+", "+d.Names[last]+")")...); err != nil {
			return 0, 0, 0, err
		}
		out := pde.Evaluate(executor, program, t.Weights, x)
		if floats.AddConst(-t.Scaling.Offset[j], out[0]); numeric.RMS(out[0]) > 0.01*largest*t.Scaling.Amplitude[j] {
			cycles = max(cycles, (d.Max[last]-d.Min[last])*numeric.RMS(out[1])/numeric.RMS(out[0]))
		}
	}
	return typical, largest, cycles, nil
}

// missesSource tells whether an equation fails outright at the peak of its source.
func (t *Trainer) missesSource(sizes *graph.Program, term int) bool {
	var x [][]float64
	for _, coordinate := range t.Scaling.Peaks[term] {
		x = append(x, []float64{coordinate})
	}
	if x == nil {
		return false
	}
	out := pde.Evaluate(t.Executor(graph.Float64), sizes, t.Weights, x)
	residual, size := math.Abs(out[term][0]), out[len(out)/2+term][0]
	return residual > 0.5*size && residual > t.Scaling.Size[0][term]
}
