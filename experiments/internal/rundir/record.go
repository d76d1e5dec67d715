package rundir

import "github.com/aas-pinn/aas/experiments/train"

// Status says how far a run has come.
type Status string

// The values of Status.
const (
	Done        Status = "done"
	Unreliable  Status = "unreliable" // finished, but evidently not a solution
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
)

// Result is result.json.
type Result struct {
	Format      int                `json:"format"`
	Name        string             `json:"name"` // of the config
	Status      Status             `json:"status"`
	Reasons     []string           `json:"reasons,omitempty"` // why it failed or is unreliable
	Sampler     string             `json:"sampler"`
	Seed        int                `json:"seed"`
	Steps       int                `json:"steps"`
	Seconds     float64            `json:"seconds"`
	Evaluations int                `json:"evaluations"`      // points at which the residual was computed
	Errors      *Errors            `json:"errors,omitempty"` // those of the first measure; nil if no truth is known
	Measures    []Measure          `json:"measures,omitempty"`
	Residuals   []Residual         `json:"residuals,omitempty"`
	Parameters  map[string]float64 `json:"parameters"`
	Stops       []string           `json:"stops,omitempty"` // why each optimizer ended
	Version     string             `json:"version"`
	Kernels     string             `json:"kernels"`
}

// The parts of a Result that training supplies.
type (
	Errors   = train.Errors
	Measure  = train.Measured
	Residual = train.Residual
)

// Field is a function on a line or on a plane through the domain, for figures.
type Field struct {
	Name   string    // of an unknown; empty for the density and the residual
	Kind   string    // computed, exact, error, residual or density
	Slice  string    // the coordinates held fixed, such as "x3 = 0, x4 = 0"; empty if none
	Axes   []string  // one or two coordinate names
	X, Y   []float64 // the grid; Y is empty on a line
	Values []float64 // Values[j*len(X)+i] at (X[i], Y[j]); NaN outside the domain
}
