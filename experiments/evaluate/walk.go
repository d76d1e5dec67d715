package evaluate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// By the formula of Feynman and Kac, the solution of -a·∇²e + b·∇e + c·e = -r at a
// point is the mean, over paths that diffuse with a and drift against b, of
//
//	-∫ exp(-∫c) r dτ - exp(-∫c)·(the condition's residual where the path leaves)
//
// That is exact for one equation of diffusion, drift and reaction. Any other
// derivative is taken for a diffusion of its size, and coupling is left out.

const (
	walkSteps = 64
	// A step's duration times the operator's size: the first, the growth, and the most.
	firstStep, stepGrowth, longestStep = 1e-4, 1.35, 0.06
)

// walker is one path.
type walker struct {
	position []float64
	weight   float64   // exp(-∫c); zero once it has left
	sums     []float64 // by source
	rng      *rand.Rand
}

// walk is paths for one unknown: that many from each of some points, one point after another.
type walk struct {
	*estimator
	unknown, equation int
	paths             int
	walkers           []*walker
}

// newWalk starts the paths. If they are alike, all points use the same random numbers, so that neighbours differ smoothly.
func (e *estimator) newWalk(unknown int, x [][]float64, paths int, alike bool) *walk {
	w := &walk{estimator: e, unknown: unknown, equation: e.Governing()[unknown], paths: paths}
	for i := range len(x[0]) * paths {
		stream := i
		if alike {
			stream %= paths
		}
		one := &walker{
			weight: 1,
			sums:   make([]float64, 1+len(e.Parameters)),
			rng:    rand.New(rand.NewPCG(domain.Seed(uint64(stream), "walk"), 0)),
		}
		for c := range e.Domain.Dim() {
			one.position = append(one.position, x[c][i/paths])
		}
		w.walkers = append(w.walkers, one)
	}
	return w
}

// step moves every path that is still in the domain.
func (w *walk) step(number int) {
	alive := slices.DeleteFunc(slices.Clone(w.walkers), func(one *walker) bool { return one.weight == 0 })
	if len(alive) == 0 || w.equation >= len(w.Interior().Terms) {
		return
	}
	x := graph.Columns(w.Domain.Dim(), len(alive))
	for i, one := range alive {
		for c, position := range one.position {
			x[c][i] = position
		}
	}
	term := w.linearize(w.Interior(), x)[w.equation]
	length := min(firstStep*math.Pow(stepGrowth, float64(number)), longestStep)
	parts, sources := w.partsOf(term), w.sources()
	next := make([]float64, len(x))
	exits := map[*pde.Block][]exit{}
	for i, one := range alive {
		copy(next, one.position)
		duration, decay := parts.move(i, length, next, one.rng)
		for k, of := range sources {
			if added := -one.weight * duration * of(term)[i]; numeric.Finite(added) {
				one.sums[k] += added
			}
		}
		one.weight *= decay
		w.wrap(next)
		if w.Domain.Contains(next) {
			copy(one.position, next)
		} else if b, crossing := w.leave(one, next); b != nil {
			exits[b] = append(exits[b], crossing)
		}
	}
	for b, crossings := range exits { // in any order, since no path is in two lists
		w.meetCondition(b, crossings)
	}
	const operationsPerCoordinate = 600
	w.env.Count(operationsPerCoordinate * len(x) * len(alive))
}

// operator is the parts of an equation that act on the walk's unknown.
type operator []operatorPart

type operatorPart struct {
	coefficients []float64
	axis, order  int     // a mixed derivative counts along its first coordinate
	stretch      float64 // the size of that derivative of a gentle wave
	inTime       bool
	direction    float64 // of time: -1 from final values
}

func (w *walk) partsOf(term pde.Linearized) (parts operator) {
	d, direction := w.Domain, 1.0
	if w.RunsBackward() {
		direction = -1
	}
	for k, derivative := range term.Derivatives {
		order := derivative.Order(d.Dim())
		if derivative.Unknown != w.unknown || order == 2 && slices.Max(derivative.Orders) == 1 {
			continue
		}
		axis := max(0, slices.IndexFunc(derivative.Orders, func(o int) bool { return o > 0 }))
		parts = append(parts, operatorPart{term.Coefficients[k], axis, order, math.Pow(2/d.Width(axis), float64(order)), axis == d.Space(), direction})
	}
	return parts
}

// move takes a step from the i'th point. It returns the step's duration, with the
// sign that makes the equation a diffusion, and the factor on the path's weight.
func (o operator) move(i int, length float64, position []float64, rng *rand.Rand) (duration, decay float64) {
	var size, curvature, slopeInTime float64
	for _, p := range o {
		a := p.coefficients[i] * p.stretch
		size += math.Abs(a)
		switch {
		case p.order == 1 && p.inTime:
			slopeInTime += a * p.direction
		case p.order == 2 && !p.inTime:
			curvature -= a
		case p.order == 4:
			curvature += a
		}
	}
	duration = math.Copysign(length/size, cmp.Or(slopeInTime, curvature, 1))
	decay = 1
	if !numeric.Finite(duration) {
		return 0, 0
	}
	for _, p := range o {
		a := p.coefficients[i] * duration
		switch p.order {
		case 0:
			decay = math.Exp(-a)
		case 1:
			position[p.axis] -= a
		case 2:
			position[p.axis] += math.Sqrt(2*math.Abs(a)) * rng.NormFloat64()
		default:
			position[p.axis] += math.Pow(2*math.Abs(a), 1/float64(p.order)) * rng.NormFloat64()
		}
	}
	return duration, decay
}

func (w *walk) wrap(position []float64) {
	d := w.Domain
	for c, periodic := range d.Periodic {
		if periodic {
			position[c] -= d.Width(c) * math.Floor((position[c]-d.Min[c])/d.Width(c))
		}
	}
}

// exit is where a path met a surface.
type exit struct {
	*walker
	point, normal []float64
	overshoot     float64 // how far beyond it the step would have ended
}

// leave finds the first surface with a condition on the way to a point outside. Without one, the path stays where it is.
func (w *walk) leave(one *walker, outside []float64) (met *pde.Block, at exit) {
	first, space := math.Inf(1), w.Domain.Space()
	for _, b := range w.Blocks {
		if !b.IsCondition() {
			continue
		}
		normal := make([]float64, space)
		if share := b.Surface.Crossing(one.position, outside, normal); share < first {
			first, met = share, b
			step := floats.SubTo(make([]float64, len(outside)), outside, one.position)
			crossing := floats.AddScaledTo(make([]float64, len(step)), one.position, share, step)
			overshoot := (1 - share) * floats.Dot(step[:space], normal)
			at = exit{one, crossing, normal, overshoot}
		}
	}
	return met, at
}

// lowestInOrder returns the condition of the lowest order in the unknown, or -1 if none holds it.
func (w *walk) lowestInOrder(terms []pde.Linearized) int {
	chosen, lowest := -1, math.MaxInt
	for t, term := range terms {
		parts := w.partsOf(term)
		if len(parts) > 0 && parts.order() < lowest {
			chosen, lowest = t, parts.order()
		}
	}
	return chosen
}

// meetCondition applies a·e + b·∂e/∂n = -r over the overshoot δ: e = (b·e_inside - δ·r)/(b + a·δ).
// A value ends a path, and a flux turns it back.
func (w *walk) meetCondition(b *pde.Block, exits []exit) {
	in := graph.Columns(len(b.Points(0)), len(exits))
	for i, at := range exits {
		for c, value := range slices.Concat(at.point, at.normal)[:min(len(in), len(at.point)+len(at.normal))] {
			in[c][i] = value
		}
	}
	b.TakeOver(in)
	terms := w.linearize(b, in)
	chosen := w.lowestInOrder(terms)
	if chosen < 0 {
		return
	}
	parts := w.partsOf(terms[chosen])
	for i, at := range exits {
		var value, slope float64
		for _, p := range parts {
			if p.order == 0 {
				value = p.coefficients[i]
			} else if p.order == 1 && !p.inTime {
				slope += p.coefficients[i] * at.normal[p.axis]
			}
		}
		taken, kept := 1/value, 0.0
		if slope != 0 {
			taken = at.overshoot / (slope + value*at.overshoot)
			kept = slope / (slope + value*at.overshoot)
		}
		for k, of := range w.sources() {
			if added := -at.weight * taken * of(terms[chosen])[i]; numeric.Finite(added) {
				at.sums[k] += added
			}
		}
		at.weight *= min(math.Abs(kept), 1)
	}
}

func (o operator) order() (highest int) {
	for _, p := range o {
		highest = max(highest, p.order)
	}
	return highest
}

// means returns a source's mean over the paths from each point, and the variance of that mean.
func (w *walk) means(source int) (means, variances []float64) {
	sums := make([]float64, w.paths)
	for group := range slices.Chunk(w.walkers, w.paths) {
		for i, one := range group {
			sums[i] = one.sums[source]
		}
		mean, variance := stat.MeanVariance(sums, nil)
		means = append(means, mean)
		variances = append(variances, variance/float64(w.paths))
	}
	return means, variances
}

// productVariances returns, for each point, what chance adds to the variance of the mean product of two of its
// n paths: 2·Σ a²b²/(n(n-1))², over ordered pairs. That is about 2v² for a mean of variance v, but
// unlike the square of a measured v, it is not swamped by the one path that meets a narrow residual.
func (w *walk) productVariances() (variances []float64) {
	pairs := float64(w.paths * (w.paths - 1))
	for group := range slices.Chunk(w.walkers, w.paths) {
		var earlier, products float64
		for _, one := range group {
			square := one.sums[0] * one.sums[0]
			products += 2 * square * earlier
			earlier += square
		}
		variances = append(variances, 2*products/(pairs*pairs))
	}
	return variances
}

// meanSquare walks to the end, and returns the mean square error over the points. Long
// paths add more chance than signal, so it is taken at the step where it is surely
// largest. The part that all points share stands out of the chance for longer.
func (w *walk) meanSquare(weights []float64) (square float64, steps int) {
	const sure = 2 // standard errors
	surest := math.Inf(-1)
	for number := range walkSteps {
		w.step(number)
		means, variances := w.means(0)
		products := w.productVariances()
		// The square of a mean m of variance v is m² - v without bias, and has about the variance 4m²v + 2v².
		var own, ownVariance, sharedVariance float64
		for i, v := range variances {
			unbiased := means[i]*means[i] - v
			own += weights[i] * unbiased
			ownVariance += weights[i] * weights[i] * (4*max(unbiased, 0)*v + products[i])
			sharedVariance += weights[i] * weights[i] * v
		}
		if bound := own - sure*math.Sqrt(ownVariance); bound > surest {
			surest = bound
			square = max(own, 0)
			steps = number + 1
		}
		shared := math.Abs(stat.Mean(means, weights))
		bound := shared - (sure+1)*math.Sqrt(sharedVariance)
		if number == walkSteps-1 {
			shared, bound = shared/w.ended(), bound/w.ended()
		}
		if bound > 0 && bound*bound > surest && w.Freedom(w.unknown) == pde.Determined {
			surest, square = bound*bound, shared*shared
		}
	}
	return square, steps
}

// ended returns the share of the paths' weight that is gone. The rest would go on to gather as much in proportion.
func (w *walk) ended() float64 {
	const least = 0.02
	left := 0.0
	for _, one := range w.walkers {
		left += min(one.weight, 1) / float64(len(w.walkers))
	}
	return max(1-left, least)
}

func (w *walk) run(steps int) *walk {
	for number := range steps {
		w.step(number)
	}
	return w
}
