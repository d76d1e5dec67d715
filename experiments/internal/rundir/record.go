package rundir

import (
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/solve"
)

// Status says how far a run has come.
type Status string

// The values of Status.
const (
	Done        Status = "done"
	Unreliable  Status = "unreliable" // finished, but too far from a solution, or the problem has no unique one
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
	Running     Status = "running" // as of its last checkpoint
)

// Result is result.json.
type Result struct {
	Format         int                `json:"format"`
	Name           string             `json:"name"` // of the config
	Status         Status             `json:"status"`
	Reasons        []string           `json:"reasons,omitempty"` // why it failed or is unreliable
	Notes          []string           `json:"notes,omitempty"`   // on what the problem leaves free
	Automatic      bool               `json:"automatic"`         // or else a recipe
	Sampler        string             `json:"sampler"`
	Seed           int                `json:"seed"`
	Steps          int                `json:"steps"`
	Seconds        float64            `json:"seconds"`
	Work           float64            `json:"work"`                 // in units, of which an effort of 1 allows 15
	Evaluations    int                `json:"evaluations"`          // points at which the residual was computed
	Estimate       *float64           `json:"estimate,omitempty"`   // the largest of the estimates; nil unless the run has finished
	Estimates      map[string]float64 `json:"estimates,omitempty"`  // by unknown: the estimated error over its variation
	Correction     float64            `json:"correction,omitempty"` // its size, measured as an estimate is: about the error of the network alone
	Converged      bool               `json:"converged"`            // the estimate is within the tolerance
	Windows        *Windows           `json:"windows,omitempty"`    // nil unless the time was solved in windows
	Errors         *Errors            `json:"errors,omitempty"`     // those of the first measure; nil if no truth is known
	Measures       []Measure          `json:"measures,omitempty"`
	Residuals      []Residual         `json:"residuals,omitempty"`
	Parameters     map[string]float64 `json:"parameters"`
	Uncertainties  map[string]float64 `json:"uncertainties,omitzero"` // the standard error of each parameter
	Quantities     map[string]float64 `json:"quantities,omitempty"`
	QuantityErrors map[string]float64 `json:"quantity_errors,omitempty"` // the estimated error of each
	Noise          map[string]float64 `json:"noise,omitempty"`           // the standard deviation of each unknown's observations
	Stops          []string           `json:"stops,omitempty"`           // why each optimizer ended
	Stages         []Stage            `json:"stages,omitempty"`          // the column stage of the metrics counts them from 0
	Version        string             `json:"version"`
	Kernels        string             `json:"kernels"`
}

// The parts of a Result that training supplies.
type (
	Errors   = evaluate.Errors
	Measure  = evaluate.Measured
	Residual = evaluate.Residual
	Windows  = solve.Windows
	Stage    = solve.Stage
)

// Field is a function on a line or on a plane through the domain, for figures.
type Field struct {
	Name   string    // of an unknown; empty for the density and the residual
	Kind   string    // computed, exact, error, estimate, residual or density
	Slice  string    // the coordinates held fixed, such as "x3 = 0, x4 = 0"; empty if none
	Axes   []string  // one or two coordinate names
	X, Y   []float64 // the grid; Y is empty on a line
	Values []float64 // Values[j*len(X)+i] at (X[i], Y[j]); NaN outside the domain
}
