package config

import (
	"slices"

	"github.com/aas-pinn/aas/experiments/solve"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

// defaults returns the settings that a config's keys overlay. They follow the
// problem's numbers of coordinates, unknowns and equations, and nothing else of
// it. Nothing has yet checked that problem makes sense, and it may be empty.
func defaults(problem pde.Spec, automatic bool) solve.Options {
	// Narrow and deep: the most accuracy for the few weights that a second-order method can afford.
	net := network.Options{
		Method: network.Default("mlp"), Width: 16, Depth: 8, Activation: "silu",
		InitialScale: 3, InitialBias: 1, OutputScale: 0.1, FourierScale: 1,
	}
	dim := dimensions(problem)
	unknowns := len(problem.Unknowns) + len(problem.Complex) + len(problem.Fields)
	switch {
	case automatic:
		net = solve.FirstNetwork(dim, max(1, unknowns))
	case dim > 3 || unknowns > 1:
		net.Width = max(20, (dim+unknowns+7)/4*4)
		net.Depth = 6
		net.InitialScale = 2
	}
	return defaultsWith(problem, net)
}

// defaultsWith returns the defaults that suit a network. Only a recipe reads the optimizers.
func defaultsWith(problem pde.Spec, net network.Options) solve.Options {
	const mostForGaussNewton = 4500 // weights; its step grows with their cube
	soap := optim.Default("soap").(*optim.SOAP)
	newton := optim.Default("gauss-newton")
	o := train.Options{
		Network: net, Sampler: sampler.Default("aas"), BoundaryPoints: 192, Optimizers: []optim.Options{soap},
		Scaling: "auto", Weighting: weighting.Default("fixed"), Precision: "float32",
	}
	weights := roughWeights(problem, net)
	if weights <= mostForGaussNewton {
		soap.Steps, soap.Rate = 6000, 0.01
		// About one residual for each weight.
		newton.Common().Points = max(1024, (weights/max(1, len(problem.Equations))+511)/512*512)
		o.Optimizers = append(o.Optimizers, newton)
	}
	return solve.Options{Tolerance: 1e-5, Effort: 1, Correction: "auto", Options: o}
}

// roughWeights counts those of a plain perceptron's hidden layers, so that every architecture of one size gets the same optimizers.
func roughWeights(problem pde.Spec, net network.Options) int {
	return (dimensions(problem)+2*net.Fourier+1)*net.Width + (net.Depth-1)*(net.Width+1)*net.Width
}

func dimensions(problem pde.Spec) int {
	dim := len(problem.Time)
	for _, c := range slices.Concat(problem.Coordinates, problem.Family) {
		dim += max(1, c.Value.Size)
	}
	return dim
}
