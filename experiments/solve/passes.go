package solve

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// refit starts the pass anew with other parameters, and tells so, if the observations so far
// ask for a change that later windows could not make up for, or that matters in the end.
func (m *march) refit() (bool, error) {
	const mostRefits, noticeable, largest, besideNoise = 60, 0.02, 0.3, 0.1
	if len(m.parameters) == 0 || m.refits >= mostRefits || m.spentAll() {
		return false, nil
	}
	r, err := m.evaluated(m.solved).Regress()
	if r == nil {
		return false, err
	}
	least := max(noticeable, r.Open)
	if m.reach() == m.last() {
		least = max(m.whole.Tolerance/2, besideNoise*r.Open, m.solved.accounts().Largest())
	}
	if !(r.Change > least) {
		return false, nil
	}
	floats.AddScaled(m.parameters, min(1, largest/r.Change), r.Steps)
	if m.counterpart() != nil {
		m.solved = append(m.solved, m.guesses[len(m.solved):]...)
	}
	m.guesses = m.solved
	m.solved = nil
	m.reduction = min(m.reduction, 1)
	m.refits++
	return true, nil
}

// endPass keeps the better of two passes, and starts another if the last has helped and there is effort for it.
func (m *march) endPass() error {
	const helped = 0.5
	reached := m.solved.accounts().Largest()
	before := math.Inf(1)
	m.log = append(m.log, fmt.Sprintf("%d windows of time reached an estimate of %.1e at step %d", len(m.solved), reached, m.Trainer.Steps))
	if m.complete != nil {
		before = m.complete.accounts().Largest()
	}
	if !(reached > before) || len(m.parameters) > 0 {
		m.complete = m.solved
	}
	m.solved = nil
	if reached > helped*before && reached > m.whole.Tolerance && reached < 1 {
		return m.end("another pass would not help")
	}
	return m.repeat()
}

// repeat starts another pass, if the tolerance is not met and there is effort left.
func (m *march) repeat() error {
	const margin, leastShare = 3, 0.25
	reached := m.complete.accounts().Largest()
	switch {
	case reached <= m.whole.Tolerance:
		return m.end("their errors add up to no more than the tolerance")
	case m.effortLeft() < leastShare*m.whole.Effort:
		return m.end("too little effort is left for another pass")
	}
	m.guesses = m.complete
	m.reduction = margin * min(reached, 1e6) / m.whole.Tolerance
	return m.open(m.last() - m.first())
}

func (m *march) end(why string) error {
	m.ended = true
	windows := m.furthest()
	if windows == nil {
		m.log = append(m.log, "no window of time was solved: "+why)
		return nil
	}
	m.log = append(m.log, fmt.Sprintf("the windows ended at %g: %s", windows.reach(m.first()), why))
	measured, err := m.Measure()
	m.Monitor.Amend(measured, windows.accounts().Largest())
	m.present = slot{} // the last piece is among the windows now, and an idle one takes its place
	return errors.Join(err, m.assign())
}

// furthest returns the windows that hold the solution, or nil if none do.
func (m *march) furthest() windows {
	if m.complete != nil {
		return m.complete
	}
	return m.solved
}

// reopen goes on with a run that has ended, if it has more effort or a smaller tolerance than before.
func (m *march) reopen() error {
	more := m.whole.Effort > m.granted.effort || m.whole.Tolerance < m.granted.tolerance
	m.granted.effort = m.whole.Effort
	m.granted.tolerance = m.whole.Tolerance
	switch {
	case !m.present.inWindow && m.furthest() == nil:
		err := m.plan.reopen()
		m.ended = m.ended && m.finished
		return err
	case !m.ended || !more || m.spentAll():
		return nil
	}
	m.ended, m.failures = false, 0
	if m.complete != nil && len(m.solved) == 0 {
		return m.repeat()
	}
	if k := len(m.solved); k > 0 {
		return m.open(m.reach() - m.solved[:k-1].reach(m.first()))
	}
	return m.open(m.present.end - m.first())
}
