// Package weighting sets the weights of the loss's terms and points as training goes on, one method a file.
//
// A method's whole state is in its Persist method, so that a run resumes exactly.
package weighting

import (
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// Options are the settings of one weighting. Each is a pointer to a struct.
type Options interface {
	registry.Method
	// New returns a weighting.
	New(Env) (Weighting, error)
}

// Env is what a weighting knows of the problem.
type Env struct {
	Domain   *domain.Domain
	Backward bool // the values are given at the last time
}

// Weighting changes the weights of the loss.
type Weighting interface {
	state.Persister
	// Weigh is called whenever new points have been drawn. The clock counts
	// first-order steps; a second-order optimizer moves it many at a time.
	Weigh(clock int, places []Place)
}

// Place is the part of the loss where some equations or conditions hold:
//
//	Σₜ TermWeights[t] · Σᵢ PointWeights[i] · rₜ(xᵢ)²
//
// A residual r has been scaled, and has the config's weights in it.
type Place struct {
	Name   string
	Kind   pde.Kind
	Points [][]float64 // a column for each coordinate

	// Weigh may change these. Those of the points come anew each time, and
	// add up to about 1. Those of the terms are 1 at first, and are kept.
	PointWeights, TermWeights []float64

	// Residuals computes a column of r for each term.
	Residuals func() [][]float64
	// Gradient computes that of Σᵢ PointWeights[i]·r(xᵢ)² in the network's weights.
	Gradient func(term int) []float64
	// Jacobian computes the gradient of r at each of up to n points.
	Jacobian func(term, n int) [][]float64
}

// Squares returns the sum over the terms of the weighted r², at each point.
func (p Place) Squares() []float64 {
	squares := make([]float64, len(p.PointWeights))
	for t, column := range p.Residuals() {
		for i, r := range column {
			squares[i] += p.TermWeights[t] * r * r
		}
	}
	return squares
}

// Stateless gives a Weighting that keeps nothing its Persist method.
type Stateless struct{}

// Persist implements state.Persister.
func (Stateless) Persist(state.Store) {}

var methods = registry.Of[Options]{}

// Register makes a weighting available to configs. Call it from an init function.
func Register(defaults func() Options) { methods.Add(defaults) }

// Default returns the default settings of a method, which must exist.
func Default(name string) Options { return methods.Default(name) }

// Methods returns every weighting with its default settings, by name.
func Methods() []Options { return methods.All() }
