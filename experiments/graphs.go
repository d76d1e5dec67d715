package experiments

import (
	"gorgonia.org/gorgonia"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/sampler"
)

// Graph is one of the programs that a run compiles, as Gorgonia holds it.
type Graph struct {
	Name       string // residual, log-density, and penalty or for DAS cross-entropy
	Expr       *gorgonia.ExprGraph
	Weights    int // that it is differentiated in
	Operations int // about how many multiply-adds it takes at one point
}

// Graphs compiles a config's interior residual with its backward pass and, if the sampler has a flow, the flow's two programs.
func Graphs(c *config.Config, o Options) ([]Graph, error) {
	s, err := open(c, o)
	if err != nil {
		return nil, err
	}
	defer s.close()
	solver, err := s.checkedSolver()
	if err != nil {
		return nil, err
	}
	graphs := []Graph{newGraph("residual", solver.Trainer.Residual())}
	if flow, ok := solver.Trainer.Sampler.(sampler.Compiled); ok {
		objective := "cross-entropy"
		if _, plays := c.Sampler.(*sampler.AAS); plays {
			objective = "penalty"
		}
		graphs = append(graphs, newGraph("log-density", flow.LogDensity()), newGraph(objective, flow.Objective()))
	}
	return graphs, nil
}

func newGraph(name string, p *graph.Program) Graph {
	g := Graph{Name: name, Expr: p.ExprGraph(), Operations: p.Operations}
	for _, gradient := range p.Gradients {
		if gradient != nil {
			g.Weights += gradient.Rows * gradient.Width
		}
	}
	return g
}
