package stored

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/evaluate"
)

// Unknowns returns the names of the columns that every prediction has.
func (s *Solution) Unknowns() []string { return s.problem.Shown }

// Evaluate returns only some formulas at some points.
func (s *Solution) Evaluate(x [][]float64, formulas ...string) (Table, error) {
	columns, names, err := s.evaluator.Formulas(s.pieces, x, formulas...)
	return Table{Names: names, Columns: columns}, err
}

// Exact returns a column of exact values, or nil, for each unknown.
func (s *Solution) Exact(x [][]float64) (_ [][]float64, err error) {
	if s.exact == nil {
		s.exact, err = s.problem.Exact(s.backend)
		if err != nil {
			return nil, err
		}
	}
	return s.exact(x), nil
}

// Reference returns the problem's reference values, if it has any: a column for each coordinate, then one, or nil, for each unknown.
func (s *Solution) Reference() ([][]float64, error) {
	if s.config.Problem.Reference.Value == "" {
		return nil, nil
	}
	return ReadValues(s.config, s.config.Problem.Reference, s.problem)
}

// Error returns an unknown's computed less its true values, apart from what the problem leaves free.
func (s *Solution) Error(unknown int, x [][]float64, computed, truth []float64) []float64 {
	difference := slices.Clone(computed)
	floats.Sub(difference, truth)
	return evaluate.WithoutFreedom(s.problem, s.pieces, unknown, x, difference)
}

// Centre returns the point that figures cut through.
func (s *Solution) Centre(snapshots Table) []float64 { return Centre(s.Domain, s.pieces, snapshots) }
