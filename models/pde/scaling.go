package pde

import (
	"cmp"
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
	Frame
	// Size holds, by block and term, the residual that a smooth error of the frame's amplitudes would cause.
	Size [][]float64
	// Peaks holds the point where each equation's source is strongest, if it has one.
	Peaks         [][]float64
	Singularities []Singularity
	// Unforced tells that constants satisfy every equation and condition.
	Unforced bool

	probes []*blockProbe
}

// Persist implements state.Persister, for the numbers that end up in graphs.
func (s *Scaling) Persist(store state.Store) {
	store = store.In("scaling")
	s.Frame.Persist(store)
	for b, sizes := range s.Size {
		store.Fixed(fmt.Sprint("size", b), sizes)
	}
}

// Scaling guesses the scales from the sources, conditions and observations. It depends on no seed.
func (p *Problem) Scaling(backend graph.Backend) (*Scaling, error) {
	probe, err := newProbe(p)
	if err != nil {
		return nil, err
	}
	s := &Scaling{Frame: p.PlainFrame()}
	executor := backend(probe.graph, graph.Float64)
	for _, block := range probe.blocks {
		b, err := probe.newBlockProbe(block, executor)
		if err != nil {
			return nil, err
		}
		s.probes = append(s.probes, b)
		s.Size = append(s.Size, make([]float64, len(b.Terms)))
	}
	for j := range s.Offset {
		if f := p.variableOf(j).field; f != nil {
			s.Offset[j] = f.guess
		}
	}
	for round, moved := 0, true; moved && round < 40; round++ { // the conditions may be nonlinear, or couple the unknowns
		moved = false
		for j := range s.Offset {
			moved = p.variableOf(j).field == nil && s.improveOffset(j) || moved
		}
	}
	s.findAmplitudes()
	s.findGains()
	s.holdRedundant()
	s.findSingularities()
	s.Follow(s.Frame)
	return s, nil
}

// Follow takes another frame, and finds the sizes that go with it.
func (s *Scaling) Follow(frame Frame) {
	s.Set(frame)
	for k, b := range s.probes {
		for t := range b.Terms {
			s.Size[k][t] = cmp.Or(b.response(t, s.wave(s.Amplitude)), 1)
		}
	}
}

// wave returns gentle waves of some amplitudes about the offsets.
func (s *Scaling) wave(amplitudes []float64) wave {
	return wave{offsets: s.Offset, amplitudes: amplitudes, parameters: s.Guess, gains: s.Gain}
}

// only returns amplitudes that are zero but for one unknown's.
func (s *Scaling) only(j int, amplitude float64) []float64 {
	amplitudes := make([]float64, len(s.Offset))
	amplitudes[j] = amplitude
	return amplitudes
}

// improveOffset takes a Gauss–Newton step towards the constant that best meets
// the conditions and observations, and tells whether that helped.
func (s *Scaling) improveOffset(j int) bool {
	h := 1e-6 * max(1, math.Abs(s.Offset[j]))
	shifted := func(by float64) wave {
		w := s.wave(s.only(j, 0))
		w.offsets = floats.AddTo(s.only(j, 0), s.Offset, s.only(j, by))
		return w
	}
	var terms []forcedTerm // those that a constant can change, each with its response as its size
	var gradient, curvature float64
	for _, b := range s.probes {
		if b.Kind == Interior {
			continue
		}
		residuals := b.forcing(b.points, shifted(0))
		for t, change := range b.forcing(b.points, shifted(h)) {
			floats.Sub(change, residuals[t])
			size := b.response(t, s.wave(s.only(j, h)))
			share := numeric.RMS(change) / size
			if share > 1e-3 && numeric.Finite(share) {
				gradient += floats.Dot(change, residuals[t]) / float64(len(change)) / (size * size)
				curvature += share * share
				terms = append(terms, forcedTerm{b, t, size, nil})
			}
		}
	}
	misfit := func(w wave) (sum float64) {
		for _, f := range terms {
			sum = math.Hypot(sum, floats.Norm(f.residuals(f.points, w)[f.term], 2)/f.size)
		}
		return sum
	}
	before := misfit(shifted(0))
	const mostHalvings = 40
	step := -h * gradient / curvature
	for halvings := 0; numeric.Finite(step) && halvings < mostHalvings; halvings++ {
		after := misfit(shifted(step))
		if after < before {
			s.Offset[j] += step
			return after < 0.999*before
		}
		if after < 1.001*before {
			break
		}
		step /= 2
	}
	return false
}

// forcedTerm is a term with a residual of some size, which waves of some wavenumbers must be able to cancel.
type forcedTerm struct {
	*blockProbe
	term        int
	size        float64
	wavenumbers []float64
}

func (s *Scaling) forcedTerms() (all []forcedTerm) {
	w := s.wave(nil)
	s.Peaks = nil
	for _, b := range s.probes {
		for t, forcing := range b.forcing(b.points, w) {
			if b.Kind != Interior {
				all = append(all, forcedTerm{b, t, floats.Norm(forcing, math.Inf(1)), nil})
				continue
			}
			// A source moves the solution by its mean over the whole domain, and by its peak over its own width.
			peak, size := b.strongest(t, w)
			if size > 0 {
				s.Peaks = append(s.Peaks, peak)
			}
			sharp := forcedTerm{b, t, size, b.sharpness(t, w, peak, size)}
			all = append(all, sharp, forcedTerm{b, t, significantMean(forcing), nil})
		}
	}
	return all
}

// findAmplitudes gives each unknown the largest amplitude that a term of its own
// demands. In a term that it shares, another unknown may do the work, so there
// the least counts.
func (s *Scaling) findAmplitudes() {
	clear(s.Amplitude)
	forced := s.forcedTerms()
	for j := range s.Amplitude {
		var shared []forcedTerm
		for _, d := range forced {
			if d.involves(j) && d.unknowns() == 1 {
				s.Amplitude[j] = max(s.Amplitude[j], s.amplitudeFor(j, d))
			} else if d.involves(j) && (d.wavenumbers != nil || d.Kind != Interior) {
				shared = append(shared, d)
			}
		}
		s.Amplitude[j] = max(s.Amplitude[j], s.least(j, shared))
	}
	s.Unforced = floats.Max(s.Amplitude) == 0
	s.guessFields()
	for range s.Amplitude {
		for j := range s.Amplitude {
			s.balance(j)
		}
	}
	s.guessFields()
	for j, amplitude := range s.Amplitude {
		if amplitude == 0 {
			s.Amplitude[j] = 1
		}
	}
}

// guessFields lets each field that has a guess vary by a part of that.
func (s *Scaling) guessFields() {
	const share = 0.3
	for j := range s.Amplitude {
		if f := s.probes[0].probe.variableOf(j).field; f != nil && f.guess != 0 {
			s.Amplitude[j] = share * math.Abs(f.guess)
		}
	}
}

// balance raises an unknown that its data leave too small to answer the others
// in any equation, such as a pressure, or an imaginary part that starts at zero.
func (s *Scaling) balance(j int) {
	const slack = 0.3 // terms need not be of one size
	g := s.probes[0]
	others := slices.Clone(s.Amplitude)
	others[j] = 0
	var balances []forcedTerm
	for t := range g.Terms {
		d := forcedTerm{g, t, slack * g.response(t, s.wave(others)), nil}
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

func (d forcedTerm) involves(j int) bool { return d.Terms[d.term].Residual.Uses(d.probe.amplitudes[j]) }

func (d forcedTerm) unknowns() (count int) {
	for j := range d.probe.amplitudes {
		if d.involves(j) {
			count++
		}
	}
	return count
}

// least returns the smallest amplitude above zero that any of the terms asks for, or zero.
func (s *Scaling) least(j int, forced []forcedTerm) float64 {
	var amplitudes []float64
	for _, d := range forced {
		if a := s.amplitudeFor(j, d); a > 0 {
			amplitudes = append(amplitudes, a)
		}
	}
	if len(amplitudes) == 0 {
		return 0
	}
	return slices.Min(amplitudes)
}

// amplitudeFor bisects for the amplitude at which one unknown alone cancels a forcing. It returns zero if there is none.
func (s *Scaling) amplitudeFor(j int, d forcedTerm) float64 {
	const widest = 70.0 // in natural logarithms
	floor := max(-widest, math.Log(negligible*math.Abs(s.Offset[j])))
	low, high := floor, widest
	for high-low > 0.01 && d.size > 0 {
		middle := (low + high) / 2
		// A large wave may leave a function's domain everywhere, and so get no response.
		w := s.wave(s.only(j, math.Exp(middle)))
		w.wavenumbers = d.wavenumbers
		r := d.response(d.term, w)
		if r < d.size && (r > 0 || middle <= 0) {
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

// significantMean returns the size of a sample's mean, or zero if chance could explain it.
func significantMean(values []float64) float64 {
	mean, spread := stat.MeanStdDev(values, nil)
	if math.Abs(mean) < 1.5*stat.StdErr(spread, float64(len(values))) {
		return 0
	}
	return math.Abs(mean)
}
