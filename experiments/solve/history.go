package solve

import "github.com/aas-pinn/aas/graph/state"

// Stage is steps in a row of one method: an optimizer, or the correction.
type Stage struct {
	Method string `json:"method"`
	Steps  int    `json:"steps"`
}

// history is the stages that a run has really taken.
type history struct {
	stages []Stage
	open   bool // the last one goes on
}

// count notes a step, and returns the index of its stage.
func (h *history) count(method string, endsStage bool) int {
	if !h.open || h.stages[len(h.stages)-1].Method != method {
		h.stages = append(h.stages, Stage{Method: method})
	}
	last := len(h.stages) - 1
	h.stages[last].Steps++
	h.open = !endsStage
	return last
}

// Persist implements state.Persister.
func (h *history) Persist(s state.Store) {
	s.Bool("open", &h.open)
	state.List(s, &h.stages, func(s state.Store, stage *Stage) {
		s.Text("method", &stage.Method)
		s.Int("steps", &stage.Steps)
	})
	h.open = h.open && len(h.stages) > 0
}
