package rundir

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

// Errors compare the solution with the truth on one set of points.
type Errors struct {
	MSE   float64 `json:"mse"`
	RelL2 float64 `json:"rel_l2"`
	Max   float64 `json:"max"`
}

// Measure is the errors on a named set of points.
type Measure struct {
	Name string `json:"name"`
	Errors
}

// Residual is how well one equation or condition holds on fresh points.
type Residual struct {
	Place    string  `json:"place"`
	Equation string  `json:"equation"`
	RMS      float64 `json:"rms"`
	Max      float64 `json:"max"`
	Relative float64 `json:"relative"` // RMS over the size of the equation's terms
}

// Field is a function on a line or on a plane through the domain, for figures.
type Field struct {
	Name   string    // of an unknown; empty for the density and the residual
	Kind   string    // computed, exact, error, residual or density
	Slice  string    // the coordinates held fixed, such as "x3 = 0, x4 = 0"; empty if none
	Axes   []string  // one or two coordinate names
	X, Y   []float64 // the grid; Y is empty on a line
	Values []float64 // Values[j*len(X)+i] at (X[i], Y[j]); NaN outside the domain
}
