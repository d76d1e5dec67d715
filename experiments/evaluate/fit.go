package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
)

// fit is the regression of the misfit on its sensitivities to the parameters.
type fit struct {
	steps         []float64   // from each parameter to its best value
	covariance    [][]float64 // of those values, from the noise
	uncertainties []float64
	noise         map[int]float64 // by observed unknown
	systematic    map[int]float64 // by observed unknown: the mean square misfit that is no noise
	faults        []string
}

// combine adds to the response to the residual those to the parameters' steps.
func (f *fit) combine(responses [][]float64) []float64 {
	sum := slices.Clone(responses[0])
	for i, step := range f.steps {
		floats.AddScaled(sum, step, responses[1+i])
	}
	return sum
}

// fitParameters minimises |m + S·δk|, where misfits holds m and then the columns
// of S. With δk = -S⁺m, the noise Σ of the observations, whose rows start at
// first, gives the covariance S⁺ΣS⁺ᵀ.
func (e *estimator) fitParameters(misfits [][]float64, observed *rowSet, first int) *fit {
	count := len(e.Parameters)
	f := &fit{
		steps: make([]float64, count), uncertainties: make([]float64, count), covariance: graph.Columns(count, count),
		noise: map[int]float64{}, systematic: map[int]float64{},
	}
	if e.Past != nil { // a window holds them
		return f
	}
	inverse, undetermined := e.pseudoInverse(misfits[1:])
	for i, row := range inverse {
		f.steps[i] = -floats.Dot(row, misfits[0])
	}
	if observed != nil {
		variances := f.findNoise(observed, f.combine(misfits)[first:], count-len(undetermined))
		for i, row := range inverse {
			for k, other := range inverse {
				f.covariance[i][k] = weightedDot(row[first:], other[first:], variances)
			}
		}
	}
	for i, step := range f.steps {
		f.uncertainties[i] = math.Sqrt(f.covariance[i][i] + step*step)
	}
	for _, direction := range undetermined {
		involved := e.involvedIn(direction)
		f.faults = append(f.faults, e.describeUndetermined(direction, involved))
		for _, i := range involved {
			f.uncertainties[i] = math.Inf(1)
		}
	}
	return f
}

// findNoise notes each unknown's noise, from the misfit left by that many fitted numbers, and returns the variance of each row.
func (f *fit) findNoise(observed *rowSet, misfit []float64, fitted int) []float64 {
	b, n := observed.block, len(observed.weights)
	variances := make([]float64, observed.count())
	all := 0.0
	for t := range b.Terms {
		all += floats.Sum(b.Mask(t, observed.x))
	}
	for t, term := range b.Terms {
		mask := b.Mask(t, observed.x)
		factors := observed.factors[t]
		residuals := floats.DivTo(make([]float64, n), misfit[t*n:][:n], factors)
		variance := floats.Dot(residuals, residuals) / floats.Sum(mask) * all / max(1, all-float64(fitted))
		f.noise[term.Observes] = math.Sqrt(variance)
		if m := b.Misfit(t, observed.x, residuals); m.Systematic() {
			f.systematic[term.Observes] = m.Shared
		}
		for i, factor := range factors {
			variances[t*n+i] = mask[i] * factor * factor * variance
		}
	}
	return variances
}

// units returns a natural size for the change of each parameter.
func (e *estimator) units() []float64 {
	units := e.PlainFrame().Unit
	for i, k := range e.Fitted(e.Weights) {
		units[i] = max(math.Abs(k), cmp.Or(e.Unit[i], units[i])/10)
	}
	return units
}

// pseudoInverse returns the rows of S⁺, and the changes of the parameters that S does not notice.
func (e *estimator) pseudoInverse(sensitivities [][]float64) (inverse, undetermined [][]float64) {
	count := len(sensitivities)
	if count == 0 {
		return nil, nil
	}
	const least = 1e-5 // of the solution's size, for a change of one unit
	units, rows := e.units(), len(sensitivities[0])
	scaled := mat.NewDense(max(rows, count), count, nil)
	for i, column := range sensitivities {
		for row, value := range column {
			scaled.Set(row, i, value*units[i])
		}
	}
	inverse = graph.Columns(count, rows)
	var svd mat.SVD
	if !numeric.Finite(mat.Sum(scaled)) || !svd.Factorize(scaled, mat.SVDThin) {
		return inverse, [][]float64{units}
	}
	var left, right mat.Dense
	svd.UTo(&left)
	svd.VTo(&right)
	held := floats.Count(func(unit float64) bool { return unit == 0 }, e.Unit)
	for k, value := range svd.Values(nil) {
		direction := mat.Col(nil, k, &right)
		floats.Mul(direction, units)
		if value < least || k >= count-held {
			undetermined = append(undetermined, direction)
			continue
		}
		pattern := mat.Col(nil, k, &left)[:rows]
		for i := range inverse {
			floats.AddScaled(inverse[i], direction[i]/value, pattern)
		}
	}
	return inverse, undetermined
}

func (e *estimator) involvedIn(direction []float64) (parameters []int) {
	for i, unit := range e.units() {
		if math.Abs(direction[i]) > 0.05*unit {
			parameters = append(parameters, i)
		}
	}
	return parameters
}

// describeUndetermined names the combination of two parameters that a change leaves alone, if it is a simple one.
func (e *estimator) describeUndetermined(direction []float64, involved []int) string {
	var names []string
	for _, i := range involved {
		names = append(names, e.Parameters[i])
	}
	if len(names) == 1 {
		return fmt.Sprintf("nothing determines the parameter %s; observe where it has an effect, or move it to define", names[0])
	}
	combination := "a combination of them"
	if len(names) == 2 {
		values := e.Fitted(e.Weights)
		a := values[involved[0]]
		b := values[involved[1]]
		slope := direction[involved[0]] / direction[involved[1]]
		for _, c := range []struct {
			operator     string
			value, slope float64
		}{{"/", a / b, a / b}, {"*", a * b, -a / b}, {" + ", a + b, -1}, {" - ", a - b, 1}} {
			if math.Abs(slope/c.slope-1) < 0.02 {
				combination = fmt.Sprintf("%s%s%s = %.4g", names[0], c.operator, names[1], c.value)
			}
		}
	}
	return fmt.Sprintf("the parameters %s are not determined one by one, only %s is; move one of them to define", strings.Join(names, " and "), combination)
}
