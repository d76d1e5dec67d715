package config

import (
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

// defaults returns the settings that a config's keys overlay. Nothing has yet
// checked that problem makes sense, and it may be empty.
func defaults(problem pde.Spec) train.Options {
	return train.Options{
		Network:        network.Options{Width: 32, Depth: 6, Activation: "tanh", InitialScale: 1, OutputScale: 0.1, FourierScale: 1},
		Sampler:        named(sampler.Methods(), "aas"),
		BoundaryPoints: 512,
		Optimizers:     []optim.Options{named(optim.Methods(), "soap")},
		Scaling:        "auto",
		Precision:      "float32",
	}
}
