package pde

import (
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// Spec is a problem as the user states it: the problem section of a config.
type Spec struct {
	At           string                      `yaml:"-"` // where the section starts
	Coordinates  input.Map[Coordinate]       `yaml:"coordinates,omitempty" doc:"Space coordinates and their ranges."`
	Time         input.Map[Coordinate]       `yaml:"time,omitempty" doc:"The time coordinate and its range."`
	Inside       input.Map[domain.ShapeSpec] `yaml:"inside,omitempty" doc:"Named shapes whose union is the domain. By default it is the whole box."`
	Holes        input.Map[domain.ShapeSpec] `yaml:"holes,omitempty" doc:"Named shapes cut out of the domain."`
	Periodic     []input.Text                `yaml:"periodic,omitempty" doc:"Coordinates in which the solution and its derivatives are periodic."`
	Unknowns     []input.Text                `yaml:"unknowns,omitempty" doc:"Names of the unknown functions. By default, u."`
	Parameters   input.Map[input.Text]       `yaml:"parameters,omitempty" doc:"Unknown coefficients, each with a first guess."`
	Define       input.Map[input.Text]       `yaml:"define,omitempty" doc:"Named formulas, in any order."`
	Equations    []input.Text                `yaml:"equations" doc:"Equations that hold inside the domain."`
	Conditions   input.Map[[]input.Text]     `yaml:"conditions,omitempty" empty:"ok" doc:"Equations on a face (x.min), on a shape, on the rest of the boundary (boundary) or at the first time (initial)."`
	Transform    input.Map[input.Text]       `yaml:"transform,omitempty" doc:"Each unknown as a formula of the network's output, to build conditions in."`
	Exact        input.Map[input.Text]       `yaml:"exact,omitempty" doc:"The known solution, for errors and for manufactured right-hand sides."`
	Observations input.Text                  `yaml:"observations,omitempty" doc:"A CSV file of coordinates and unknowns to fit."`
	Reference    input.Text                  `yaml:"reference,omitempty" doc:"A CSV file of coordinates and unknowns, used only to measure the error."`
}

// Coordinate is a range, written [min, max], or a vector of coordinates with
// one range, written {size: n, range: [min, max]}.
type Coordinate struct {
	Size  int           `yaml:"size" min:"1" max:"100" doc:"Number of components."` // 0 for a single coordinate
	Range [2]input.Text `yaml:"range" doc:"Lower and upper bound."`
}
