package solve

import (
	"math"

	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/network"
)

// FirstNetwork returns the network that an automatic run starts from. It is
// narrow and deep, which gives the most accuracy for each weight.
func FirstNetwork(dim, unknowns int) network.Options {
	o := network.Options{
		Method: network.Default("mlp"), Width: max(12, (dim+2*unknowns+3)/4*4), Depth: 7, Activation: "sin-silu",
		InitialScale: 4, InitialBias: 1, OutputScale: 0.1, FourierScale: 1,
	}
	if dim > 3 {
		o.InitialScale = 2
	}
	if dim > 10 { // waves over so much volume drown a peak
		o.Activation = "silu"
	}
	if dim > 20 { // a neuron for each dimension would cost too much
		o.Activation = "squares-silu"
		o.Width = max(16, 4*unknowns)
		o.InitialScale = 1
	}
	return o
}

const (
	mostForBroyden  = 6000 // weights; its matrix then takes 288 MB
	mostPoints      = 6144
	leastPoints     = 64
	newtonResiduals = 2048
	drawsPerReview  = 3
	endless         = 1 << 30 // steps
)

// stage returns the settings of the current stage, which follow from the plan's state.
func (a *automatic) stage() optim.Options {
	m := a.Trainer.Model
	if a.roughly {
		soap := optim.Default("soap").(*optim.SOAP)
		soap.Steps, soap.Rate = 600, 0.01
		if m.Domain.Dim() > 3 {
			soap.Steps = 150 * m.Domain.Dim()
		}
		soap.Steps *= min(a.soaps, 4)
		return soap
	}
	if m.Graph.Size <= mostForBroyden {
		broyden := optim.Default("broyden").(*optim.Broyden)
		broyden.Steps = endless
		broyden.Points = a.points()
		broyden.Redraw = 40
		return broyden
	}
	// With fewer residuals than weights, a step's cost is linear in the weights.
	newton := optim.Default("gauss-newton").(*optim.GaussNewton)
	newton.Steps, newton.Settle = endless, 0
	for newton.Points = a.surplus * newtonResiduals / len(m.Interior().Terms); newton.Points >= leastPoints; newton.Points /= 2 {
		if optim.Fits(newton, a.Trainer.Size(newton)) == nil {
			return newton
		}
	}
	lbfgs := optim.Default("lbfgs").(*optim.LBFGS)
	lbfgs.Steps = endless
	lbfgs.Points = a.points()
	lbfgs.Redraw = 100
	lbfgs.Memory = 20
	return lbfgs
}

// points returns the interior points of a second-order stage: about one residual for each weight.
func (a *automatic) points() int {
	const round = 128
	m := a.Trainer.Model
	usual := a.task.Sampler.Common().Points
	points := max(m.Graph.Size/len(m.Interior().Terms)/round*round+round, usual*3/4)
	return min(a.surplus*points, max(mostPoints, usual))
}

// leastSteps returns how long a second-order stage takes to get going.
func (a *automatic) leastSteps() int {
	t := a.Trainer
	needs := t.Needs
	return min(max(t.Model.Graph.Size, 500), mostForBroyden) * needs.StepsPerDraw / needs.TicksPerDraw
}

// wider returns the next width, with about twice the weights.
func (a *automatic) wider() int {
	return max(int(math.Round(float64(a.width)*math.Sqrt2/4))*4, a.width+4)
}

// canGrow tells whether a wider network would fit the optimizer, and have time to pay.
func (a *automatic) canGrow() bool {
	const leastShareLeft = 0.4
	ratio := float64(a.wider()) / float64(a.width)
	return float64(a.Trainer.Model.Graph.Size)*ratio*ratio <= mostForBroyden && float64(a.work) < (1-leastShareLeft)*a.budget()
}
