package solve

import (
	"fmt"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
)

// Whole runs are tested in package experiments, which can read configs.

func TestAStageEndsWithItsMethodOrWhenItIsTold(t *testing.T) {
	var first, resumed history
	indices := []int{first.count("soap", false), first.count("soap", true), first.count("soap", false)}
	if err := state.Restore(&resumed, state.Save(&first)); err != nil {
		t.Fatal(err)
	}
	indices = append(indices, resumed.count("soap", false), resumed.count("broyden", false))
	if got := fmt.Sprint(resumed.stages); !slices.Equal(indices, []int{0, 0, 1, 1, 2}) || got != "[{soap 2} {soap 2} {broyden 1}]" {
		t.Errorf("got %v in %s", indices, got)
	}
}

func TestWorkFollowsThePointsAndThePrecision(t *testing.T) {
	g := graph.New()
	x := g.Input("x", 1)
	p, err := g.Compile([]*graph.Node{x}, []*graph.Node{x.Sin()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	work := func(points int, precision graph.Precision) (total int) {
		executor := counted(graph.Tape, func(operations int) { total += operations })(g, precision)
		executor.Run(nil, nil, graph.Batch{Program: p, Points: points, In: graph.Columns(1, points), Out: [][]float64{nil}})
		return total
	}
	if one := work(1, graph.Float64); one == 0 || work(10, graph.Float64) != 10*one || work(10, graph.Float32) != 5*one {
		t.Errorf("one point counts %d", one)
	}
}

func TestWindowsLengthenOnlyAfterAnEasyOne(t *testing.T) {
	ease := func(foundAt int, estimate float64) float64 {
		p := &piece{Trainer: &train.Trainer{Model: &pde.Model{}}}
		p.task.Tolerance, p.task.Effort, p.task.patience = 1e-5, 1, 1000
		return (&automatic{piece: p, foundAt: foundAt, last: mark{value: estimate}}).ease()
	}
	if easy, slow, poor := ease(0, 1e-6), ease(900, 1e-6), ease(0, 1e-2); !(easy > 1 && slow < 1 && poor < 1) {
		t.Errorf("factors of %g after an easy window, %g after a slow one and %g after a poor one", easy, slow, poor)
	}
}

func TestTheFirstNetworkAlwaysFitsBroyden(t *testing.T) {
	for dim := 1; dim <= 100; dim++ {
		g := graph.New()
		network.New(g, "", FirstNetwork(dim, 1), dim, 1)
		if g.Size > mostForBroyden {
			t.Errorf("%d weights in %d dimensions", g.Size, dim)
		}
	}
}
