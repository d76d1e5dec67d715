package pde

import (
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/input"
)

// Spec is a problem as the user states it: the problem section of a config.
type Spec struct {
	At           string                           `yaml:"-"` // where the section starts
	Coordinates  input.Map[Coordinate]            `yaml:"coordinates,omitempty" doc:"Space coordinates and their ranges."`
	Time         input.Map[Coordinate]            `yaml:"time,omitempty" doc:"The time coordinate and its range."`
	Family       input.Map[Coordinate]            `yaml:"family,omitempty" doc:"Constants and their ranges. The problem is solved for all their values at once."`
	Inside       input.Map[domain.ShapeSpec]      `yaml:"inside,omitempty" doc:"Named shapes whose union is the domain. By default it is the whole box."`
	Holes        input.Map[domain.ShapeSpec]      `yaml:"holes,omitempty" doc:"Named shapes cut out of the domain."`
	Regions      input.Map[domain.ShapeSpec]      `yaml:"regions,omitempty" doc:"Named shapes that hold different materials. The solution may have a kink or a jump at their borders."`
	Parts        input.Map[domain.ShapeSpec]      `yaml:"parts,omitempty" doc:"Named shapes, each of which selects the piece of the boundary within it."`
	Points       input.Map[input.Map[input.Text]] `yaml:"points,omitempty" doc:"Named points, each with a value for every space coordinate."`
	Tables       input.Map[input.Data]            `yaml:"tables,omitempty" doc:"Named data files, each of which gives its last column as a function of the others."`
	Periodic     []input.Text                     `yaml:"periodic,omitempty" doc:"Coordinates in which the solution and its derivatives are periodic."`
	Unknowns     []input.Text                     `yaml:"unknowns,omitempty" doc:"Names of the unknown functions. By default, u."`
	Complex      []input.Text                     `yaml:"complex,omitempty" doc:"The unknowns that are complex. With any, i is the imaginary unit."`
	Fields       input.Map[Field]                 `yaml:"fields,omitempty" doc:"Unknown coefficients that depend on some of the coordinates."`
	Parameters   input.Map[input.Text]            `yaml:"parameters,omitempty" doc:"Unknown coefficients, each with a first guess."`
	Define       input.Map[input.Text]            `yaml:"define,omitempty" regions:"ok" doc:"Named formulas, in any order. One may be a mapping from regions, and elsewhere, to formulas."`
	Equations    []input.Text                     `yaml:"equations" doc:"Equations that hold inside the domain."`
	Conditions   input.Map[[]input.Text]          `yaml:"conditions,omitempty" empty:"ok" doc:"Equations on a face (x.min), on a shape, a part or a region's border, at a point, on the rest of the boundary (boundary), or at the first or last time (initial, final)."`
	Constraints  []input.Text                     `yaml:"constraints,omitempty" doc:"Equations between numbers, such as integrals."`
	Quantities   input.Map[input.Text]            `yaml:"quantities,omitempty" doc:"Named numbers to compute from the solution, with their errors."`
	Transform    input.Map[input.Text]            `yaml:"transform,omitempty" doc:"Each unknown as a formula of the network's output, to build conditions in."`
	Exact        input.Map[input.Text]            `yaml:"exact,omitempty" regions:"ok" doc:"The known solution, for errors and for manufactured right-hand sides."`
	Observations input.Data                       `yaml:"observations,omitempty" doc:"A data file of coordinates and unknowns to fit."`
	Reference    input.Data                       `yaml:"reference,omitempty" doc:"A data file of coordinates and unknowns, used only to measure the error."`
}

// Field is an unknown coefficient that varies.
type Field struct {
	Of    []input.Text `yaml:"of" doc:"The coordinates that it depends on."`
	Guess input.Text   `yaml:"guess" doc:"A constant of about its size and sign."`
}

// Coordinate is a range, written [min, max], or a vector of coordinates with
// one range, written {size: n, range: [min, max]}.
type Coordinate struct {
	Size  int           `yaml:"size" min:"1" max:"100" doc:"Number of components."` // 0 for a single coordinate
	Range [2]input.Text `yaml:"range" doc:"Lower and upper bound."`
}
