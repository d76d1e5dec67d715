package solve

import (
	"maps"

	"github.com/aas-pinn/aas/graph/state"
)

// migrate brings a checkpoint to the present format. One of format 2 knows of no correction
// and no windows, and what it lacks comes from a fresh run.
func (s *Solver) migrate(saved state.Snapshot) (_ state.Snapshot, err error) {
	if saved["march.ended"] != nil {
		return saved, nil
	}
	if isFormat1(saved) {
		saved, err = s.fromFormat1(saved)
		if err != nil {
			return nil, err
		}
	}
	now := state.Save(s)
	maps.Copy(now, saved)
	now["march.ended"] = saved["finished"]
	return now, nil
}
