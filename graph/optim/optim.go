// Package optim holds the optimizers, one file each.
//
// An optimizer's whole state is in its Persist method, so that a run resumes exactly.
package optim

import (
	"fmt"
	"reflect"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/registry"
)

// Options are the settings of one optimizer. Each is a pointer to a struct.
type Options interface {
	registry.Method
	// Common returns the settings that every optimizer has.
	Common() *Stage
	// Needs tells the training loop how to serve the optimizer.
	Needs(Size) Needs
	// New returns an optimizer for the weights of g.
	New(m *machine.Machine, g *graph.Graph) Optimizer
}

// Size is that of an objective.
type Size struct{ Weights, Residuals int }

// Needs is what an optimizer asks of the training loop.
type Needs struct {
	StepsPerDraw int  // for which a set of points is kept
	TicksPerDraw int  // first-order steps that one set of points counts for on the sampler's clock
	Bytes        int  // memory that grows faster than the number of weights
	Operations   int  // multiply-adds that take as long as a step does, beside its objective
	Jacobian     bool // the objective must be LeastSquares
	Precision    graph.Precision
}

// Optimizer lowers a loss.
type Optimizer interface {
	state.Persister
	// Step changes the weights and returns the loss that it began with. If it can
	// go no further, stop says why. Fresh tells that the points are new.
	Step(weights []float64, f Objective, fresh bool) (loss float64, stop string)
}

// Heir is an Optimizer that can take over what another has learned.
type Heir interface {
	// Inherit takes over from an optimizer of the same method. It ignores any other.
	Inherit(earlier Optimizer, g Growth)
}

// Growth says how the weights have changed since an earlier optimizer.
type Growth struct {
	Places []int // where each of the earlier weights now is
	// Dormant weights feed new neurons. Their effect is zero at first, and only grows to about the size of the error.
	Dormant []int
}

// Objective is a loss on the current points.
type Objective interface {
	// Gradient returns the loss and writes its gradient.
	Gradient(weights, gradient []float64) float64
}

// LeastSquares is an Objective that is the sum of the squares of residuals.
type LeastSquares interface {
	Objective
	// Residuals returns the residuals, in the storage of old if it suffices.
	Residuals(weights, old []float64) []float64
	// Pullback writes Jᵀv, where J is the Jacobian of the residuals.
	Pullback(weights, v, result []float64)
	// Jacobian fills panel with rows of J and hands them to visit, until all are done.
	Jacobian(weights []float64, panel [][]float64, visit func(rows [][]float64))
}

// Stage is what every optimizer is told.
type Stage struct {
	Steps     int    `yaml:"steps" min:"1" max:"1000000000" doc:"Number of steps."`
	Points    int    `yaml:"points,omitempty" min:"1" max:"1000000" doc:"Interior points in this stage; boundary points grow in proportion. By default, the sampler's."`
	Precision string `yaml:"precision,omitempty" enum:"float32,float64" doc:"Arithmetic of this stage. By default float64 for a second-order method, and otherwise the config's."`
}

// Common implements Options.
func (s *Stage) Common() *Stage { return s }

// WithSteps returns a copy of some settings, with another number of steps.
func WithSteps(o Options, steps int) Options {
	settings := reflect.ValueOf(o).Elem()
	duplicate := reflect.New(settings.Type())
	duplicate.Elem().Set(settings)
	o = duplicate.Interface().(Options)
	o.Common().Steps = steps
	return o
}

// MaxBytes limits the memory of an optimizer.
const MaxBytes = 2 << 30

// Fits refuses an optimizer that would take too much memory.
func Fits(o Options, size Size) error {
	if bytes := o.Needs(size).Bytes; bytes > MaxBytes {
		return fmt.Errorf("%s would take %.1f GiB for %d weights and %d residuals, and the limit is %d GiB; use a smaller network, or soap or lbfgs",
			o.Name(), float64(bytes)/(1<<30), size.Weights, size.Residuals, MaxBytes>>30)
	}
	return nil
}

var methods = registry.Of[Options]{}

// Register makes an optimizer available to configs. Call it from an init function.
func Register(defaults func() Options) { methods.Add(defaults) }

// Default returns the default settings of a method, which must exist.
func Default(name string) Options { return methods.Default(name) }

// Methods returns every optimizer with its default settings, by name.
func Methods() []Options { return methods.All() }
