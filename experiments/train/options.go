package train

import (
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

// Options are the settings of one training.
type Options struct {
	Network        network.Options       `yaml:"network" doc:"The solution network."`
	Sampler        sampler.Options       `yaml:"sampler" doc:"How interior points are chosen."`
	BoundaryPoints int                   `yaml:"boundary_points" min:"1" max:"1000000" doc:"Points a step on the boundary, and as many at the first time."`
	Optimizers     []optim.Options       `yaml:"optimizers" doc:"Optimizers, run one after another. To set or edit them makes the config a recipe; without, the solver chooses."`
	Scaling        string                `yaml:"scaling" enum:"auto,none" doc:"auto frees unknowns and loss terms of their units; none takes them as written."`
	Weights        input.Map[input.Text] `yaml:"weights,omitempty" doc:"Factors on loss terms, by the place where they hold: equations, a key of conditions, or observations. Each is a number, or a formula that is taken at each point."`
	Weighting      weighting.Options     `yaml:"weighting" doc:"How those weights change in training."`
	Precision      string                `yaml:"precision" enum:"float32,float64" doc:"Arithmetic of the first-order stages that name none. Numbers too extreme for float32 get float64 regardless."`
	Seed           int                   `yaml:"seed" min:"0" doc:"Seed of the initial weights and of all points."`
}
