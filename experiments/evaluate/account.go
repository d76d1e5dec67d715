package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

// Past is what the windows of time before a solution hand on to its estimate.
type Past struct {
	// The last window's correction, and the one that would undo all its error. Their difference at
	// its end is the error of the initial values. Without splines for it, that is only known by size.
	Own, Improved pde.Correction
	Sensitivities []pde.Correction // of the last window to each parameter
	Sizes         []float64        // by unknown: the last window's root-mean-square error
	Variations    []float64        // by unknown, over all the windows; an error is measured against no less
}

// Account is what is known of the error in one window of time, with what it took over from those before.
type Account struct {
	Start, Duration float64
	Moments
	Own, Improved pde.Tensors // corrections, as in Past
	Sensitivities []pde.Tensors
	Corrected     float64 // as in Estimate
	Strays        string  // as in Estimate
	Residuals     []Residual
}

// Moments holds, by shown unknown, the size of a solution and of its whole error.
type Moments struct {
	Means, Variances, SquaredErrors []float64
	Yardsticks                      []float64 // against which those errors are measured
}

func (m *Moments) add(mean, variation, squaredError, yardstick float64) {
	m.Means = append(m.Means, mean)
	m.Variances = append(m.Variances, variation*variation)
	m.SquaredErrors = append(m.SquaredErrors, squaredError)
	m.Yardsticks = append(m.Yardsticks, yardstick)
}

// Account draws up that of a solution on a window, from its estimate.
func (e *Estimator) Account(s Solution, estimate *Estimate) (a Account, err error) {
	time := s.Domain.Space()
	a = Account{
		Start: s.Domain.Min[time], Duration: s.Domain.Width(time), Moments: estimate.moments,
		Own: s.Correction.Tensors(), Improved: estimate.improved.Tensors(), Corrected: estimate.Corrected, Strays: estimate.Strays,
	}
	for _, sensitivity := range estimate.sensitivities {
		a.Sensitivities = append(a.Sensitivities, sensitivity.Tensors())
	}
	a.Residuals, err = e.Residuals(s)
	return a, err
}

// Largest returns the largest relative error within the window.
func (a *Account) Largest() (largest float64) {
	for j, square := range a.SquaredErrors {
		largest = max(largest, orInfinite(math.Sqrt(square)/a.Yardsticks[j]))
	}
	return largest
}

// Persist implements state.Persister.
func (a *Account) Persist(s state.Store) {
	s.Float("start", &a.Start)
	s.Float("duration", &a.Duration)
	s.Growing("means", &a.Means)
	s.Growing("variances", &a.Variances)
	s.Growing("squared_errors", &a.SquaredErrors)
	s.Growing("yardsticks", &a.Yardsticks)
	a.Own.Persist(s.In("own"))
	a.Improved.Persist(s.In("improved"))
	state.List(s.In("sensitivities"), &a.Sensitivities, func(s state.Store, t *pde.Tensors) { t.Persist(s) })
	s.Text("strays", &a.Strays)
	s.Float("corrected", &a.Corrected)
	state.List(s.In("residuals"), &a.Residuals, func(s state.Store, r *Residual) {
		s.Text("place", &r.Place)
		s.Text("equation", &r.Equation)
		s.Float("rms", &r.RMS)
		s.Float("max", &r.Max)
		s.Float("relative", &r.Relative)
	})
}

// Accounts are those of windows that follow each other.
type Accounts []Account

// mean returns the mean over time of a number that each window has.
func (all Accounts) mean(of func(*Account) float64) float64 {
	var sum, duration float64
	for i := range all {
		sum += all[i].Duration * of(&all[i])
		duration += all[i].Duration
	}
	return sum / duration
}

// variations returns each unknown's root-mean-square variation over all the windows.
func (all Accounts) variations() (variations []float64) {
	for j := range all[0].Means {
		mean := all.mean(func(a *Account) float64 { return a.Means[j] })
		variance := all.mean(func(a *Account) float64 { return a.Variances[j] + (a.Means[j]-mean)*(a.Means[j]-mean) })
		variations = append(variations, math.Sqrt(variance))
	}
	return variations
}

// errors returns each unknown's relative error over all the windows.
func (all Accounts) errors() []float64 {
	errors := all.variations()
	for j, variation := range errors {
		errors[j] = orInfinite(math.Sqrt(all.mean(func(a *Account) float64 { return a.SquaredErrors[j] })) / variation)
	}
	return errors
}

// Largest returns the largest of the unknowns' relative errors over all the windows.
func (all Accounts) Largest() float64 { return floats.Max(all.errors()) }

// Past returns what the windows hand on to the next.
func (all Accounts) Past(p *pde.Problem) (past *Past, err error) {
	past = &Past{}
	if len(all) == 0 {
		return past, nil
	}
	last := all[len(all)-1]
	past.Variations = all.variations()
	for _, square := range last.SquaredErrors {
		past.Sizes = append(past.Sizes, math.Sqrt(square))
	}
	past.Own, err = p.CorrectionOf(last.Own)
	if err != nil {
		return nil, err
	}
	for _, stored := range last.Sensitivities {
		sensitivity, err := p.CorrectionOf(stored)
		if err != nil {
			return nil, err
		}
		past.Sensitivities = append(past.Sensitivities, sensitivity)
	}
	past.Improved, err = p.CorrectionOf(last.Improved)
	return past, err
}

// TrustedUntil returns the start of the first window whose error is unreliable, or else the end of the last.
func (all Accounts) TrustedUntil() float64 {
	variations := all.variations()
	for _, a := range all {
		for j, square := range a.SquaredErrors {
			if !(math.Sqrt(square) <= Unreliable*variations[j]) {
				return a.Start
			}
		}
	}
	return all[len(all)-1].Start + all[len(all)-1].Duration
}

// Residuals pools each equation's residuals over the windows that have it.
func (all Accounts) Residuals() (pooled []Residual) {
	var durations []float64
	for _, a := range all {
		for _, r := range a.Residuals {
			i := slices.IndexFunc(pooled, func(other Residual) bool { return other.Place == r.Place && other.Equation == r.Equation })
			if i < 0 {
				i = len(pooled)
				pooled = append(pooled, Residual{Place: r.Place, Equation: r.Equation})
				durations = append(durations, 0)
			}
			pooled[i].RMS += a.Duration * r.RMS * r.RMS
			pooled[i].Relative += a.Duration * r.Relative * r.Relative
			pooled[i].Max = max(pooled[i].Max, r.Max)
			durations[i] += a.Duration
		}
	}
	for i, duration := range durations {
		pooled[i].RMS, pooled[i].Relative = math.Sqrt(pooled[i].RMS/duration), math.Sqrt(pooled[i].Relative/duration)
	}
	return pooled
}
