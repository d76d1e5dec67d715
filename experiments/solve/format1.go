package solve

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph/state"
)

func isFormat1(saved state.Snapshot) bool { return saved != nil && saved["finished"] == nil }

// fromFormat1 migrates a checkpoint of format 1, which is always that of a recipe. What it lacks comes from a fresh run.
func (s *Solver) fromFormat1(old state.Snapshot) (state.Snapshot, error) {
	r, isRecipe := s.plan.(*recipe)
	stage, inStage := old["stage"], old["steps_in_stage"]
	if !isRecipe || len(stage) != 1 || len(inStage) != 1 || stage[0] < 0 || int(stage[0]) >= len(s.task.Optimizers) {
		return nil, errors.New("the checkpoint is not of this list of optimizers")
	}
	if err := r.enter(int(stage[0]), 0); err != nil {
		return nil, err
	}
	fresh := state.Save(s)
	now := maps.Clone(fresh)
	maps.Copy(now, old)
	now["scaling.unit"] = s.task.Problem.PlainFrame().Unit
	now["monitor.metrics.estimate"] = slices.Repeat([]float64{math.NaN()}, len(old["monitor.metrics.step"]))

	// There was a line for each finished stage. The options may since have gained steps.
	if float64(floats.Count(func(code float64) bool { return code == '\n' }, old["stops"])) > stage[0] {
		now["finished"] = []float64{1}
		now["planned_steps"][int(stage[0])] = inStage[0]
	}
	// The ends of a thin box now have points of their own, so all are drawn again.
	for name, values := range fresh {
		if strings.HasPrefix(name, "points.") && len(old[name]) != len(values) && strings.Contains(name, ".column") {
			perDraw := float64(s.Trainer.Needs.StepsPerDraw)
			now[name] = values
			now["steps_in_stage"] = []float64{perDraw * math.Floor(inStage[0]/perDraw)}
		}
	}
	if frequencies := len(fresh["frequencies"]); frequencies > 0 && len(old["weights"]) > frequencies {
		dropFrequencies(now, fresh, frequencies)
	}
	return now, nil
}

// dropFrequencies takes the network's frequencies, which stood first, out of the weights and of all that an optimizer holds for them.
func dropFrequencies(now, fresh state.Snapshot, count int) {
	const panel = 32 // columns of Broyden's matrix
	size := len(now["weights"])
	now["frequencies"] = now["weights"][:count]
	for _, name := range []string{"weights", "good_weights", "optimizer.gradient", "optimizer.first", "optimizer.second"} {
		if len(now[name]) >= size {
			copy(fresh[name], now[name][count:size])
			now[name] = fresh[name]
		}
	}
	if pairs, ok := now["optimizer.pairs"]; ok {
		now["optimizer.pairs"] = nil
		for vector := range slices.Chunk(pairs, size) {
			now["optimizer.pairs"] = append(now["optimizer.pairs"], vector[min(count, len(vector)):]...)
		}
	}
	if matrix := now["optimizer.matrix"]; len(matrix) >= size*size {
		at := func(n, i, j int) int { return (j/panel*n+i)*panel + j%panel }
		for i := range size - count {
			for j := range size - count {
				fresh["optimizer.matrix"][at(size-count, i, j)] = matrix[at(size, count+i, count+j)]
			}
		}
		now["optimizer.matrix"] = fresh["optimizer.matrix"]
	}
}
