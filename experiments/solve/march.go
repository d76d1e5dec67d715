package solve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// march gives out the pieces of a run. One network tries the whole problem first. If that fails
// and the problem has initial values, its time is solved in windows, each from the end of the one
// before. A window is shortened when it fails and lengthened when it was easy. If errors
// grow so much that the sum misses the tolerance, another pass solves each window more exactly.
type march struct {
	*Solver
	present    slot
	solved     windows   // in this pass
	guesses    windows   // of an earlier pass, or the solution that From names
	complete   windows   // the best pass that has ended
	parameters []float64 // which the windows of this pass hold
	refits     int       // passes that were begun for other parameters
	reduction  float64   // by which this pass lowers the errors of its guesses, or 0
	failures   int       // in a row
	worked     int       // on the pieces before the present one
	log        []string
	ended      bool

	granted struct{ effort, tolerance float64 } // as the options last had them
}

// leastEffort is that of a window whose share of the run's would be less.
const leastEffort = 0.02

// slot is the terms of the present piece.
type slot struct {
	inWindow          bool
	end               float64
	tolerance, effort float64
	patience          int
}

// first and last return the ends of time, which is the last coordinate of a problem that marches.
func (m *march) first() float64 { return m.whole.Problem.Domain.Min[m.whole.Problem.Domain.Dim()-1] }

func (m *march) last() float64 { return m.whole.Problem.Domain.Max[m.whole.Problem.Domain.Dim()-1] }

func (m *march) reach() float64 { return m.solved.reach(m.first()) }

func (m *march) allWork() int { return m.worked + m.work }

// effortLeft returns what the pieces before the present one have left.
func (m *march) effortLeft() float64 {
	return m.whole.Effort - float64(m.worked)/operationsPerUnit/unitsPerEffort
}

func (m *march) marches() bool {
	p := m.whole.Problem
	return m.whole.Automatic && p.Marches() && evaluate.Follows(p)
}

func (m *march) start() error {
	m.granted.effort = m.whole.Effort
	m.granted.tolerance = m.whole.Tolerance
	m.parameters = m.whole.Problem.PlainFrame().Guess
	if from := m.whole.Start; from != nil && from.InWindows() {
		m.parameters = m.whole.Problem.FrameOf(from[0].Tensors).Guess
		for _, piece := range from {
			m.guesses = append(m.guesses, window{Piece: piece})
		}
		return m.open(m.last() - m.first())
	}
	if m.marches() {
		m.present.patience = m.patience()
	}
	return m.assign()
}

// patience returns the second-order steps in which a network must find its solution. Failures may have another cause than time, so it grows with them.
func (m *march) patience() int {
	const usual, growth = 1200, 1.2
	dim := m.whole.Problem.Domain.Dim()
	return int(usual * float64(max(1, dim-1)) * math.Pow(growth, float64(m.failures)))
}

// counterpart returns the guess that starts where this pass has come to, or nil. After a failure it is of no use.
func (m *march) counterpart() *window {
	k := len(m.solved)
	if k >= len(m.guesses) || m.guesses[:k].reach(m.first()) != m.reach() || m.guesses[k].End <= m.reach() || m.failures > 0 {
		return nil
	}
	return &m.guesses[k]
}

// open starts the next window, of about that length.
func (m *march) open(length float64) error {
	const reserve, finest = 0.5, 1e-13
	const stretch = 0.2 // of a window, which the others take up rather than leave it over
	start := m.reach()
	left := m.last() - start
	end := start + left/math.Ceil(left/length-stretch)
	if old := m.counterpart(); old != nil {
		end = old.End
	}
	if !(end > start && end < m.last()-1e-9*left) {
		end = m.last()
	}
	// The errors of all windows add up, and some grow.
	tolerance := m.whole.Tolerance * (end - start) / (m.last() - m.first())
	if old := m.counterpart(); old != nil && m.reduction > 0 {
		tolerance = min(tolerance, old.Largest()/m.reduction)
	}
	effort := m.effortLeft() * (end - start) / left
	if m.complete == nil && end < m.last() { // later windows may be harder, and a second pass may be needed
		effort *= reserve
	}
	m.present = slot{
		inWindow: true, end: end, tolerance: max(tolerance, finest),
		effort: min(max(effort, leastEffort), m.effortLeft()), patience: m.patience(),
	}
	return m.assign()
}

// assign makes the piece of the present slot.
func (m *march) assign() (err error) {
	task := assignment{Task: m.whole, patience: m.present.patience}
	if !m.present.inWindow {
		task.Effort = m.effortLeft()
		if task.Start != nil && !task.Start.InWindows() {
			task.guess, task.near = task.Start[0].Tensors, true
		}
		return m.take(task)
	}
	task.Tolerance, task.Effort = m.present.tolerance, m.present.effort
	task.Weights = slices.DeleteFunc(slices.Clone(task.Weights), func(w input.Entry[input.Text]) bool { return w.Key.Value == "observations" })
	var handover *pde.Handover
	task.past, err = m.solved.accounts().Past(m.whole.Problem)
	if err != nil {
		return err
	}
	if len(m.solved) > 0 {
		before := m.solved[len(m.solved)-1]
		handover, err = m.Evaluator.Handover(before.Piece)
		if err != nil {
			return err
		}
		if m.failures == 0 { // or else that may have misled it
			task.guess = before.Continued(m.whole.Problem, m.reach(), m.present.end)
		}
	}
	if old := m.counterpart(); old != nil {
		task.guess, task.near = old.Tensors, true
	}
	if task.guess != nil {
		task.Network = task.guess.Network(task.Network)
	}
	task.Problem, err = m.whole.Problem.Window(m.reach(), m.present.end, m.parameters, handover)
	if err != nil {
		return err
	}
	return m.take(task)
}

// advance follows a piece that has finished.
func (m *march) advance() error {
	if !m.present.inWindow && m.present.patience == 0 {
		m.ended = true
		return nil
	}
	estimate, err := m.estimate()
	if err != nil {
		return err
	}
	switch gaveUp := m.plan.(*automatic).gaveUp; {
	case !m.present.inWindow && (m.spentAll() || !gaveUp && estimate.Largest() <= rough):
		m.ended = true
		return nil
	case gaveUp || estimate.Largest() > rough:
		return m.shorten(estimate.Largest(), len(estimate.Faults) > 0 && estimate.Reducible < rough, "")
	}
	return m.accept(estimate)
}

func (m *march) spentAll() bool {
	return float64(m.allWork()) >= m.whole.Effort*unitsPerEffort*operationsPerUnit
}

// retire books the work of the present piece.
func (m *march) retire() {
	m.worked += m.work
	m.work = 0
	if !m.present.inWindow {
		m.log = append(m.log, m.stops...)
	}
	m.stops = nil
}

// survive takes a training that has diverged for a window that has failed. Any other error ends the run.
func (m *march) survive(err error) error {
	if _, wrongInput := errors.AsType[*input.Error](err); wrongInput || !m.present.inWindow {
		return err
	}
	return m.shorten(math.Inf(1), false, "; at "+err.Error())
}

// shorten tries a part of the window that has failed with some error. It is faulty if the problem seems to blame. The remark is for the log, if it gives up.
func (m *march) shorten(reached float64, faulty bool, remark string) error {
	const lost, mostFailures, mostFaulty = 0.6, 8, 4
	length := m.last() - m.first()
	if m.present.inWindow {
		length = m.present.end - m.reach()
	}
	m.retire()
	m.failures++
	hopeless := m.failures >= mostFailures || m.failures >= mostFaulty && faulty || length < 1e-7*(m.last()-m.first())
	switch {
	case m.spentAll():
		return m.end("the effort is spent")
	case hopeless && m.furthest() == nil:
		m.log = append(m.log, "short windows of time failed too, so one network takes the whole span after all")
		m.present = slot{}
		return m.assign()
	case hopeless:
		return m.end("ever shorter windows fail there" + remark)
	case reached > lost:
		return m.open(length / 4)
	}
	return m.open(length / 2)
}

// accept keeps the present window, and goes on to the next one or to the next pass.
func (m *march) accept(estimate *evaluate.Estimate) error {
	account, err := m.estimator.Account(m.solution(), estimate)
	if err != nil {
		return err
	}
	length := m.present.end - m.reach()
	length *= m.plan.(*automatic).ease()
	m.solved = append(m.solved, window{pde.Piece{End: m.present.end, Tensors: m.tensors()}, account})
	m.retire()
	m.failures = 0
	switch refitted, err := m.refit(); {
	case err != nil:
		return err
	case refitted:
		return m.open(length)
	case m.reach() == m.last():
		return m.endPass()
	case m.spentAll():
		return m.end("the effort is spent")
	}
	return m.open(length)
}

func (m *march) progress(p *Progress) {
	p.Stops = slices.Concat(m.log, m.stops)
	if m.whole.Automatic {
		p.Share = p.Work / unitsPerEffort / m.whole.Effort
	}
	if d := m.Trainer.Model.Domain; m.present.inWindow {
		time := d.Space()
		p.Window = fmt.Sprintf("%s from %.4g to %.4g", d.Names[time], d.Min[time], d.Max[time])
	}
}

// Persist implements state.Persister. It also makes the piece that it restores.
func (m *march) Persist(s state.Store) {
	before := m.present
	s.Bool("in_window", &m.present.inWindow)
	s.Float("end", &m.present.end)
	s.Float("tolerance", &m.present.tolerance)
	s.Float("effort", &m.present.effort)
	s.Int("patience", &m.present.patience)
	m.solved.Persist(s.In("solved"))
	m.guesses.Persist(s.In("guesses"))
	m.complete.Persist(s.In("complete"))
	s.Fixed("parameters", m.parameters)
	s.Float("demand", &m.reduction)
	s.Int("failures", &m.failures)
	s.Int("refits", &m.refits)
	s.Int("worked", &m.worked)
	s.Lines("log", &m.log)
	s.Bool("ended", &m.ended)
	s.Float("granted.effort", &m.granted.effort)
	s.Float("granted.tolerance", &m.granted.tolerance)
	if s.Restoring() && (m.present.inWindow || m.present != before) {
		s.Fail(m.assign())
	}
}
