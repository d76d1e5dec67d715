package pde

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

// Scaling frees a problem of its units.
type Scaling struct {
	// Each output is Offset + Amplitude times the network's.
	Offset, Amplitude []float64
	// Size holds, by block and term, the residual that a smooth error of those amplitudes would cause.
	Size [][]float64
	// Peaks holds, for each equation, the point where its source is strongest, or nil if it has none.
	Peaks [][]float64
	// Unforced tells that constants satisfy every equation and condition.
	Unforced bool
}

// Persist implements state.Persister, for the numbers that end up in graphs.
func (s *Scaling) Persist(store state.Store) {
	store = store.In("scaling")
	store.Fixed("offset", s.Offset)
	store.Fixed("amplitude", s.Amplitude)
	for b, sizes := range s.Size {
		store.Fixed(fmt.Sprint("size", b), sizes)
	}
}

// Scaling estimates the scales from the sources, conditions and observations. It depends on no seed.
func (p *Problem) Scaling(backend graph.Backend) (*Scaling, error) {
	s := scaler{Scaling: &Scaling{Offset: make([]float64, len(p.Unknowns)), Amplitude: make([]float64, len(p.Unknowns))}}
	executor := backend(p.probe.graph, graph.Float64)
	for _, b := range p.probe.blocks {
		g, err := p.probe.newGauge(b, executor)
		if err != nil {
			return nil, err
		}
		s.gauges = append(s.gauges, g)
	}
	for round, moved := 0, true; moved && round < 40; round++ { // the conditions may be nonlinear, or couple the unknowns
		moved = false
		for j := range s.Offset {
			moved = s.improveOffset(j) || moved
		}
	}
	s.findAmplitudes()
	for _, g := range s.gauges {
		sizes := make([]float64, len(g.Terms))
		for t := range sizes {
			if sizes[t] = g.response(t, s.Offset, s.Amplitude, nil); sizes[t] == 0 {
				sizes[t] = 1
			}
		}
		s.Size = append(s.Size, sizes)
	}
	return s.Scaling, nil
}

type scaler struct {
	*Scaling
	gauges []*gauge
}

// only returns amplitudes that are zero but for one unknown's.
func (s scaler) only(j int, amplitude float64) []float64 {
	amplitudes := make([]float64, len(s.Offset))
	amplitudes[j] = amplitude
	return amplitudes
}

// improveOffset takes a Gauss–Newton step towards the constant that best meets
// the conditions and observations, and tells whether that helped.
func (s scaler) improveOffset(j int) bool {
	h := 1e-6 * max(1, math.Abs(s.Offset[j]))
	shifted := func(by float64) []float64 { return floats.AddTo(s.only(j, 0), s.Offset, s.only(j, by)) }
	var terms []demand // those that a constant can change, each with its response as its size
	var gradient, curvature float64
	for _, g := range s.gauges[1:] {
		residuals := g.forcing(g.points, s.Offset)
		for t, change := range g.forcing(g.points, shifted(h)) {
			floats.Sub(change, residuals[t])
			size := g.response(t, s.Offset, s.only(j, h), nil)
			if share := numeric.RMS(change) / size; share > 1e-3 && numeric.Finite(share) {
				gradient += floats.Dot(change, residuals[t]) / float64(len(change)) / (size * size)
				curvature += share * share
				terms = append(terms, demand{g, t, size, nil})
			}
		}
	}
	misfit := func(offsets []float64) (sum float64) {
		for _, d := range terms {
			sum = math.Hypot(sum, floats.Norm(d.residuals(d.points, offsets, s.only(j, 0), nil)[d.term], 2)/d.size)
		}
		return sum
	}
	before := misfit(s.Offset)
	for step, tries := -h*gradient/curvature, 0; numeric.Finite(step) && tries < 40; step, tries = step/2, tries+1 {
		if after := misfit(shifted(step)); after < before {
			s.Offset = shifted(step)
			return after < 0.999*before
		} else if after < 1.001*before {
			break
		}
	}
	return false
}

// demand is a residual that waves of some wavenumbers must be able to cancel.
type demand struct {
	*gauge
	term        int
	size        float64
	wavenumbers []float64
}

func (s scaler) demands() (all []demand) {
	for b, g := range s.gauges {
		for t, forcing := range g.forcing(g.points, s.Offset) {
			if b > 0 {
				all = append(all, demand{g, t, floats.Norm(forcing, math.Inf(1)), nil})
				continue
			}
			// A source moves the solution by its mean over the whole domain, and by its peak over its own width.
			peak, size := g.strongest(t, s.Offset)
			if s.Peaks = append(s.Peaks, peak); size == 0 {
				s.Peaks[t] = nil
			}
			sharp := demand{g, t, size, g.sharpness(t, s.Offset, peak, size)}
			all = append(all, sharp, demand{g, t, Steady(forcing), nil})
		}
	}
	return all
}

// findAmplitudes gives each unknown the largest amplitude that a term of its own
// demands. In a term that it shares, another unknown may do the work, so there
// the least counts.
func (s scaler) findAmplitudes() {
	demands := s.demands()
	for j := range s.Amplitude {
		var shared []demand
		for _, d := range demands {
			if d.involves(j) && d.unknowns() == 1 {
				s.Amplitude[j] = max(s.Amplitude[j], s.amplitudeFor(j, d))
			} else if d.involves(j) && (d.wavenumbers != nil || d.Name != Interior) {
				shared = append(shared, d)
			}
		}
		s.Amplitude[j] = max(s.Amplitude[j], s.least(j, shared))
	}
	s.Unforced = floats.Max(s.Amplitude) == 0
	for range s.Amplitude {
		for j := range s.Amplitude {
			s.balance(j)
		}
	}
	for j, amplitude := range s.Amplitude {
		if amplitude == 0 {
			s.Amplitude[j] = 1
		}
	}
}

// balance raises an unknown that its data leave too small to answer the others
// in any equation, such as a pressure, or an imaginary part that starts at zero.
func (s scaler) balance(j int) {
	const slack = 0.3 // terms need not be of one size
	g, others := s.gauges[0], slices.Clone(s.Amplitude)
	others[j] = 0
	var balances []demand
	for t := range g.Terms {
		d := demand{g, t, slack * g.response(t, s.Offset, others, nil), nil}
		if !d.involves(j) {
			continue
		}
		if d.size == 0 && s.Amplitude[j] > 0 { // an equation of its own
			return
		}
		balances = append(balances, d)
	}
	s.Amplitude[j] = max(s.Amplitude[j], s.least(j, balances))
}

// negligible is the ratio to its offset below which an amplitude is taken for rounding error.
const negligible = 1e-13

func (d demand) involves(j int) bool { return d.Terms[d.term].Residual.Uses(d.probe.amplitudes[j]) }

func (d demand) unknowns() (count int) {
	for j := range d.probe.amplitudes {
		if d.involves(j) {
			count++
		}
	}
	return count
}

// least returns the smallest amplitude above zero that any of the demands asks for, or zero.
func (s scaler) least(j int, demands []demand) float64 {
	var amplitudes []float64
	for _, d := range demands {
		if a := s.amplitudeFor(j, d); a > 0 {
			amplitudes = append(amplitudes, a)
		}
	}
	if len(amplitudes) == 0 {
		return 0
	}
	return slices.Min(amplitudes)
}

// amplitudeFor bisects for the amplitude at which one unknown alone meets a demand. It returns zero if there is none.
func (s scaler) amplitudeFor(j int, d demand) float64 {
	const widest = 70.0 // in natural logarithms
	floor := max(-widest, math.Log(negligible*math.Abs(s.Offset[j])))
	low, high := floor, widest
	for high-low > 0.01 && d.size > 0 {
		middle := (low + high) / 2
		// A large wave may leave a function's domain everywhere, and so get no response.
		if r := d.response(d.term, s.Offset, s.only(j, math.Exp(middle)), d.wavenumbers); r < d.size && (r > 0 || middle <= 0) {
			low = middle
		} else {
			high = middle
		}
	}
	if low == floor || high == widest {
		return 0
	}
	return math.Exp(high)
}

// Steady returns the size of a sample's mean, or zero if chance could explain it.
func Steady(values []float64) float64 {
	mean, spread := stat.MeanStdDev(values, nil)
	if math.Abs(mean) < 1.5*stat.StdErr(spread, float64(len(values))) {
		return 0
	}
	return math.Abs(mean)
}
