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
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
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

	Progress func(train.Progress) // called about ten times a second
	Notify   func(string)         // for what the user should know, such as a resume
}

// start returns the machine and the backend. The caller closes the machine.
func (o Options) start() (train.Env, error) {
	backend := cmp.Or(o.Backend, "tiled")
	if backend != "tiled" && backend != "tape" {
		return train.Env{}, input.Errorf("", "there is no backend %q%s", backend, input.Suggest(backend, []string{"tiled", "tape"}))
	}
	m, err := machine.New(o.Threads, o.Kernels)
	if err != nil {
		return train.Env{}, input.Errorf("", "%v", err)
	}
	if backend == "tape" {
		return train.Env{Machine: m, Backend: graph.Tape}, nil
	}
	return train.Env{Machine: m, Backend: tiled.Backend(m)}, nil
}

func (o Options) notify(message string) {
	if o.Notify != nil && message != "" {
		o.Notify(message)
	}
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

// session is a checked config with its data, on a machine.
type session struct {
	train.Env
	config    *config.Config
	problem   *pde.Problem
	reference [][]float64
}

func open(c *config.Config, o Options) (s *session, err error) {
	s = &session{}
	if s.config, err = c.With(); err != nil { // checks what a Go program has set
		return nil, err
	}
	spec := s.config.Problem
	observe := func(p *pde.Problem) ([][]float64, error) { return readValues(s.config, spec.Observations, p) }
	if s.problem, err = pde.New(spec, observe); err != nil {
		return nil, err
	}
	if spec.Reference.Value != "" {
		if s.reference, err = readValues(s.config, spec.Reference, s.problem); err != nil {
			return nil, err
		}
	}
	s.Env, err = o.start()
	return s, err
}

func (s *session) close() { s.Machine.Close() }

// Checked describes a config that is fit to train.
type Checked struct {
	Weights  int
	Terms    int // scalar equations and conditions
	Verified int // those that the exact solution was put into, and satisfies
	Scaling  *pde.Scaling
	Unknowns []string
}

// Check compiles everything that a run would, and tries the exact solution on the equations and conditions.
func Check(c *config.Config, o Options) (Checked, error) {
	s, err := open(c, o)
	if err != nil {
		return Checked{}, err
	}
	defer s.close()
	t, err := train.New(s.problem, s.config.Options, s.reference, s.Env, nil)
	if err != nil {
		return Checked{}, err
	}
	checked := Checked{Weights: t.Model.Graph.Size, Scaling: t.Scaling, Unknowns: s.problem.Unknowns}
	for _, b := range t.Model.Blocks {
		checked.Terms += len(b.Terms)
	}
	checked.Verified, err = s.problem.Verify(s.Backend, t.Scaling)
	return checked, err
}
