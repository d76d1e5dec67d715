package solve

import (
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/pde"
)

// window is a solved part of the time span.
type window struct {
	pde.Piece
	evaluate.Account
}

type windows []window

func (all windows) pieces() (pieces pde.Pieces) {
	for _, w := range all {
		pieces = append(pieces, w.Piece)
	}
	return pieces
}

func (all windows) accounts() (accounts evaluate.Accounts) {
	for _, w := range all {
		accounts = append(accounts, w.Account)
	}
	return accounts
}

func (m *march) evaluated(all windows) evaluate.Windows {
	return evaluate.Windows{Accounts: all.accounts(), Pieces: all.pieces(), Problem: m.whole.Problem, Evaluator: m.Evaluator}
}

// reach returns the time at which the last window ends, or else the first time.
func (all windows) reach(first float64) float64 {
	if len(all) == 0 {
		return first
	}
	return all[len(all)-1].End
}

// Persist implements state.Persister.
func (all *windows) Persist(s state.Store) {
	state.List(s, all, func(s state.Store, w *window) {
		s.Float("end", &w.End)
		w.Tensors.Persist(s.In("solution"))
		w.Account.Persist(s.In("account")) //nolint:staticcheck // the piece persists too
	})
}
