package solve

import (
	"maps"

	"github.com/aas-pinn/aas/graph/state"
)

func isFormat2(saved state.Snapshot) bool { return saved != nil && saved["correction.count"] == nil }

// fromFormat2 migrates a checkpoint of format 2, which knows of no correction. What it lacks comes from a fresh run.
func (s *Solver) fromFormat2(old state.Snapshot) state.Snapshot {
	now := state.Save(s)
	maps.Copy(now, old)
	return now
}
