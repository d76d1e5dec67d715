// Package sampler chooses the interior training points, one method a file.
//
// A sampler sees the equation only through an Env, at points of its choosing.
// Its whole state is in its Persist method, so that a run resumes exactly.
package sampler

import (
	"fmt"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// Options are the settings of one sampler. Each is a pointer to a struct.
type Options interface {
	registry.Method
	// Common returns the settings that every sampler has.
	Common() *Budget
	// New returns a sampler.
	New(Env) (Sampler, error)
}

// Budget is what every sampler is told.
type Budget struct {
	Points int `yaml:"points" min:"1" max:"1000000" doc:"Interior points in each step."`
}

// Common implements Options.
func (b *Budget) Common() *Budget { return b }

var defaultBudget = Budget{Points: 1024}

// Field writes a value for each point. Points are columns, one for each coordinate.
type Field func(x [][]float64, values []float64) error

// NotNegative returns the field, but fails where it is negative or not finite. The message names its role and its formula.
func (f Field) NotNegative(role string, formula input.Text, d *domain.Domain) Field {
	return func(x [][]float64, values []float64) error {
		if err := f(x, values); err != nil {
			return err
		}
		i := slices.IndexFunc(values, func(v float64) bool { return v < 0 || !numeric.Finite(v) })
		if i >= 0 {
			return formula.Errorf("the %s %q must be finite and not negative, but is %g at %s", role, formula.Value, values[i], d.Describe(x, i))
		}
		return nil
	}
}

// Env is what a sampler may know and use.
type Env struct {
	Domain *domain.Domain
	Seed   uint64
	Steps  int // the clock at the end of training
	Most   int // points that a step will ask for
	// Squares is the squared residual, summed over the equations. It is finite, or else fails.
	Squares Field
	// Sources is Squares for a network that is zero, which leaves the source terms.
	Sources Field
	// Residuals returns a column for each equation: its left side less its right.
	Residuals func(x [][]float64) ([][]float64, error)
	// Formula compiles a formula of the coordinates, the unknowns and their derivatives, and residual.
	Formula func(input.Text) (Field, error)
	Machine *machine.Machine
	Backend graph.Backend
}

// MaxNumbers limits the coordinates of the points that a sampler holds at once.
const MaxNumbers = 100_000_000

// CheckMemory refuses to keep that many times the points of a step, if they are too many.
func (e Env) CheckMemory(times float64) error {
	if points := times * float64(e.Most); points*float64(e.Domain.Dim()) > MaxNumbers {
		return fmt.Errorf("it would hold %.3g points in %d dimensions, and the limit is %.0e numbers; use fewer points", points, e.Domain.Dim(), float64(MaxNumbers))
	}
	return nil
}

// Sequence returns a source of points in the unit cube, which follows from the run's seed and a name for its purpose.
func (e Env) Sequence(kind domain.Kind, dim int, purpose string) *domain.Sequence {
	return domain.NewSequence(kind, dim, domain.Seed(e.Seed, purpose))
}

// Sampler supplies the points of each step.
type Sampler interface {
	state.Persister
	// Draw fills x with points inside the domain, and weights, which comes filled
	// with ones, with their weights in the loss. It keeps neither. The clock counts
	// first-order steps; a second-order optimizer moves it many at a time.
	Draw(clock int, x [][]float64, weights []float64) error
}

// Learner is a Sampler with a density to show.
type Learner interface {
	Sampler
	// Density writes the density of the points, relative to the uniform one.
	Density(x [][]float64, values []float64)
}

// Compiled is a Sampler whose flow is made of programs.
type Compiled interface {
	// LogDensity computes log p.
	LogDensity() *graph.Program
	// Objective computes the gradient that trains the flow; for AAS, with the penalty.
	Objective() *graph.Program
}

var methods = registry.Of[Options]{}

// Register makes a sampler available to configs. Call it from an init function.
func Register(defaults func() Options) { methods.Add(defaults) }

// Default returns the default settings of a method, which must exist.
func Default(name string) Options { return methods.Default(name) }

// Methods returns every sampler with its default settings, by name.
func Methods() []Options { return methods.All() }
