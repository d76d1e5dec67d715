package solve

import "github.com/aas-pinn/aas/graph"

// Work is counted in operations and never in seconds, so that a run decides
// alike on any machine. An operation is the time of one multiply-add in float64.
const (
	operationsPerUnit = 1.35e12 // a unit is about half a minute of a recent core
	unitsPerEffort    = 15
)

// counted returns a backend that reports the operations of each run.
func counted(backend graph.Backend, count func(operations int)) graph.Backend {
	return func(g *graph.Graph, precision graph.Precision) graph.Executor {
		return countedExecutor{backend(g, precision), precision, count}
	}
}

type countedExecutor struct {
	graph.Executor
	precision graph.Precision
	count     func(operations int)
}

func (e countedExecutor) Run(weights, gradient []float64, batches ...graph.Batch) {
	const perJacobianEntry = 20 // to clear, write and copy it
	e.Executor.Run(weights, gradient, batches...)
	for _, b := range batches {
		operations := b.Points * b.Program.Operations
		if e.precision == graph.Float32 {
			operations /= 2
		}
		e.count(operations + perJacobianEntry*len(b.Jacobian)*len(weights))
	}
}
