// Package experiments is the door of the library: check a config, train, resume,
// load a solution and predict with it. The aas command is a thin layer over it.
//
// A config comes from config.Load, config.Parse or config.Default. Faults in it,
// and in the files that it names, are returned as *input.Error.
package experiments

import (
	"cmp"
	"runtime/debug"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/experiments/solve"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Options say how to compute. They are not part of what is computed, and the zero value suits most uses.
type Options struct {
	Threads   int    // 0 for all that the process may use
	Backend   string // "tiled", the default, or "tape"
	Kernels   string // one of machine.KernelSets; by default the fastest
	NoFigures bool

	Progress func(Progress) // called about ten times a second
	Notify   func(string)   // for what the user should know, such as a resume
}

// The types in which results come.
type (
	// Result is what result.json holds.
	Result = rundir.Result
	// Solution is a stored run's solution, with the methods Predict, PredictGrid, PredictOn and ExportONNX. Close it when done.
	Solution = stored.Solution
	// Table is named columns of numbers.
	Table = table.Table
	// Progress is how far a run has come.
	Progress = solve.Progress
)

// The values of Result.Status.
const (
	Done        = rundir.Done
	Unreliable  = rundir.Unreliable
	Failed      = rundir.Failed
	Interrupted = rundir.Interrupted
	Running     = rundir.Running
)

// start returns the machine and the backend. The caller closes the machine.
func (o Options) start() (*machine.Machine, graph.Backend, error) {
	backend := cmp.Or(o.Backend, "tiled")
	if backend != "tiled" && backend != "tape" {
		return nil, nil, input.Errorf("", "there is no backend %q%s", backend, input.Suggest(backend, []string{"tiled", "tape"}))
	}
	m, err := machine.New(o.Threads, o.Kernels)
	if err != nil {
		return nil, nil, input.Errorf("", "%v", err)
	}
	if backend == "tape" {
		return m, graph.Tape, nil
	}
	return m, tiled.Backend(m), nil
}

func (o Options) notify(message string) {
	if o.Notify != nil && message != "" {
		o.Notify(message)
	}
}

// MaxPredicted limits the numbers, coordinates included, in the table of one grid.
const MaxPredicted = stored.MaxPredicted

// Load reads the solution that a run directory holds, also while the run goes on. It needs only the
// problem's formulas and the weights: no data file, sampler, weighting or optimizer, and no check.
func Load(dir string, o Options) (*Solution, error) {
	run, err := rundir.Read(dir)
	if err != nil {
		return nil, err
	}
	m, backend, err := o.start()
	if err != nil {
		return nil, err
	}
	return stored.Load(run, m, backend)
}

// Version returns the version of this module, as the Go tool stamped it.
func Version() string {
	const module = "github.com/aas-pinn/aas"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// session is a config with its data, on a machine.
type session struct {
	config  *config.Config
	task    solve.Task
	machine *machine.Machine
	backend graph.Backend
}

func open(c *config.Config, o Options) (s *session, err error) {
	s = &session{}
	c, err = c.With()
	if err != nil { // checks what a Go program has set
		return nil, err
	}
	c, s.task.Start, err = rundir.Start(c)
	if err != nil {
		return nil, err
	}
	s.config = c
	s.task.Options = c.Options
	s.task.Automatic = c.Automatic()
	s.task.Problem, err = pde.New(c.Problem, stored.Files(c, true))
	if err != nil {
		return nil, err
	}
	if c.Problem.Reference.Value != "" {
		s.task.Reference, err = stored.ReadValues(c, c.Problem.Reference, s.task.Problem)
		if err != nil {
			return nil, err
		}
	}
	s.machine, s.backend, err = o.start()
	return s, err
}

func (s *session) close() { s.machine.Close() }

// solver starts the run, or goes on from a saved state.
func (s *session) solver(saved state.Snapshot) (*solve.Solver, error) {
	return solve.New(s.task, s.machine, s.backend, saved)
}

// checkedSolver starts the run, if the problem can be solved.
func (s *session) checkedSolver() (*solve.Solver, error) {
	if err := s.task.Problem.Check(s.backend); err != nil {
		return nil, err
	}
	return s.solver(nil)
}

// Checked describes a config that is fit to train.
type Checked struct {
	Weights  int
	Terms    int // scalar equations and conditions
	Verified int // those that the exact solution was put into, and satisfies
	Scaling  *pde.Scaling
	Unknowns []string
	Notes    []string // on what the problem leaves free
}

// Check compiles everything that training would, and tries the exact solution on the equations and conditions.
func Check(c *config.Config, o Options) (Checked, error) {
	s, err := open(c, o)
	if err != nil {
		return Checked{}, err
	}
	defer s.close()
	solver, err := s.checkedSolver()
	if err != nil {
		return Checked{}, err
	}
	t, problem := solver.Trainer, s.task.Problem
	checked := Checked{Weights: t.Model.Graph.Size, Scaling: t.Scaling, Unknowns: problem.Shown, Notes: evaluate.Freedoms(problem)}
	for _, b := range t.Model.Blocks {
		checked.Terms += len(b.Terms)
	}
	checked.Verified, err = problem.Verify(s.backend, t.Scaling)
	return checked, err
}
