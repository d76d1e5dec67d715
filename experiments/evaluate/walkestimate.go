package evaluate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
)

// byWalks solves the linearised problem at a few points, by random walks from them.
func (e *estimator) byWalks() *linearized {
	const starts, allPaths, fieldPaths = 512, 8, 8
	l := &linearized{resolution: 32, changes: make([][][]float64, 1+len(e.Parameters))}
	x, even := e.measuredPoints()
	l.quadrature = e.favourResidual(x, starts)
	l.even = even
	paths := max(4, allPaths/len(e.Unknowns))
	scales := e.outputScales()
	steps := make([]int, len(e.Unknowns))
	suspects := e.suspects()
	for j, scale := range scales {
		w := e.newWalk(j, l.x, paths, false)
		var square float64
		square, steps[j] = w.meanSquare(l.weights)
		missed := e.missedPeak(j, suspects, numeric.RMS(e.deviations(j, x)))
		l.unresolved = append(l.unresolved, scale*scale*max(square, missed*missed))
		l.changes[0] = append(l.changes[0], make([]float64, starts)) // its sign is lost in chance
		for k := 1; k < len(l.changes); k++ {
			means, _ := w.means(k)
			l.changes[k] = append(l.changes[k], floats.ScaleTo(means, scale, means))
		}
	}
	e.walkToObservations(l)
	l.fit = e.fitParameters(l.misfits, l.observed, 0)
	l.field = func(x [][]float64) (changes [][]float64) {
		for j, scale := range scales {
			means, _ := e.newWalk(j, x, fieldPaths, true).run(steps[j]).means(0)
			changes = append(changes, floats.ScaleTo(means, scale, means))
		}
		return changes
	}
	return l
}

// measuredPoints returns even points or, if a peak holds the solution's mass, points that follow it.
func (e *estimator) measuredPoints() (x [][]float64, even bool) {
	const trained, spare, times = 512, 128, 12
	mass := massOf(e.values, e.uniform)
	if !concentrated(e.Domain, stat.Mean(mass(e.uniform), nil), floats.Max(mass(e.landmarks))) {
		return e.uniform, true
	}
	x = make([][]float64, e.Domain.Dim())
	for c := range x {
		x[c] = slices.Concat(e.Points[c][:min(trained, len(e.Points[c]))], e.uniform[c][:spare])
	}
	return followPeak(e.Domain, mass, x, floats.Max(mass(e.uniform))).trail(times), false
}

// favourResidual picks n of some points, half of them by the squared residual, and weighs them to make up for that.
func (e *estimator) favourResidual(x [][]float64, n int) quadrature {
	chances := e.squaredResidual(x)
	floats.AddConst(cmp.Or(stat.Mean(chances, nil), 1), chances)
	picks := numeric.Resample(chances, n, 0.5)
	q := quadrature{x: graph.Pick(x, picks)}
	for _, i := range picks {
		q.weights = append(q.weights, 1/chances[i])
	}
	floats.Scale(1/floats.Sum(q.weights), q.weights)
	return q
}

// squaredResidual adds up the equations' finite residuals, each over its size.
func (e *estimator) squaredResidual(x [][]float64) []float64 {
	sums := make([]float64, len(x[0]))
	for t, residuals := range e.run(e.residuals[e.Interior()], x) {
		for i, r := range residuals {
			r /= e.sizes[e.Interior()][t]
			if numeric.Finite(r * r) {
				sums[i] += r * r
			}
		}
	}
	return sums
}

// deviations returns an output's distance from its mean.
func (e *estimator) deviations(unknown int, x [][]float64) []float64 {
	values := e.run(e.outputs, x)[unknown]
	floats.AddConst(-e.extents[unknown].Mean, values)
	return values
}

// suspects returns points at which the solution may lack a peak: where each source is strongest, and where the residual is.
func (e *estimator) suspects() [][]float64 {
	const climbers = 512
	swarm := make([][]float64, len(e.uniform))
	for c := range swarm {
		swarm[c] = slices.Clone(e.uniform[c][:climbers])
	}
	swarm = followMass(e.Domain, e.squaredResidual, swarm).x
	worst := floats.MaxIdx(e.squaredResidual(swarm))
	for c := range swarm {
		swarm[c] = []float64{swarm[c][worst]}
		for _, peak := range e.Scaling.Peaks {
			swarm[c] = append(swarm[c], peak[c])
		}
	}
	return swarm
}

// missedPeak returns the error that stands for a peak that a solution of some variation lacks, or zero.
// The points that follow the solution's mass cannot show one, since it has none there.
func (e *estimator) missedPeak(unknown int, suspects [][]float64, variation float64) (missed float64) {
	const paths, sure, lacking = 64, 3, 0.3
	changes, variances := e.newWalk(unknown, suspects, paths, false).run(walkSteps).means(0)
	for i, height := range e.deviations(unknown, suspects) {
		share := math.Abs(changes[i]) / max(math.Abs(height+changes[i]), e.extents[unknown].Spread)
		if share > lacking && math.Abs(changes[i]) > sure*math.Sqrt(variances[i]) {
			missed = max(missed, share*share/2*max(variation, math.Abs(changes[i])/10))
		}
	}
	return missed
}

// walkToObservations finds the misfit of the observations and its sensitivity to each parameter.
func (e *estimator) walkToObservations(l *linearized) {
	const allPaths = 8192
	l.observed = e.observedRows()
	if l.observed == nil {
		l.misfits = graph.Columns(1+len(e.Parameters), 1)
		return
	}
	n := len(l.observed.weights)
	for _, of := range e.sources() {
		l.misfits = append(l.misfits, l.observed.appendTo(nil, of))
	}
	if len(e.Parameters) == 0 {
		return
	}
	for t, term := range l.observed.terms {
		for k, d := range term.Derivatives {
			w := e.newWalk(d.Unknown, l.observed.x, max(2, allPaths/n), false).run(walkSteps)
			for source, misfit := range l.misfits {
				means, _ := w.means(source)
				for i, mean := range means {
					misfit[t*n+i] += l.observed.factors[t][i] * term.Coefficients[k][i] * mean
				}
			}
		}
	}
}
