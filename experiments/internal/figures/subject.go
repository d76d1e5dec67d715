package figures

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/tiled"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/plots"
)

// Subject is a run to draw. Close it when done. It is not safe for concurrent use.
type Subject struct {
	*stored.Solution
	centre    []float64
	zoom      map[int]plots.Range // by coordinate, where less than all is drawn
	points    table.Table
	fields    []rundir.Field
	reference [][]float64 // a column for each coordinate, then one, or nil, for each unknown; or nil
	fault     error       // the first in evaluating
}

// Open reads what the figures of a run need, and evaluates them on some threads, 0 for all.
func Open(run *rundir.Run, threads int) (*Subject, error) {
	m, err := machine.New(threads, "")
	if err != nil {
		return nil, err
	}
	solution, err := stored.Load(run, m, tiled.Backend(m))
	if err != nil {
		return nil, err
	}
	s := &Subject{Solution: solution}
	var pointsErr, fieldsErr, referenceErr error
	s.points, pointsErr = run.Points()
	s.fields, fieldsErr = run.Fields()
	s.reference, referenceErr = solution.Reference()
	if err := errors.Join(UnlessAbsent(pointsErr), UnlessAbsent(fieldsErr), referenceErr); err != nil {
		solution.Close()
		return nil, err
	}
	s.centre = solution.Centre(s.points)
	return s, nil
}

// Err returns the first fault in evaluating the solution. A figure has a blank where one arose.
func (s *Subject) Err() error { return s.fault }

func (s *Subject) note(err error) bool {
	if s.fault == nil {
		s.fault = err
	}
	return err == nil
}

// reach returns the range of a coordinate that is drawn.
func (s *Subject) reach(coordinate int) plots.Range {
	return cmp.Or(s.zoom[coordinate], rangeOf(s.Domain, coordinate))
}

func (s *Subject) side(coordinate, n int) stored.Side {
	r := s.reach(coordinate)
	return stored.Side{Coordinate: coordinate, Values: floats.Span(make([]float64, max(n, 2)), r.Min, r.Max)}
}

// line returns a cut along one coordinate.
func (s *Subject) line(through []float64, along int) stored.Cut {
	const resolution = 1536
	return stored.NewCut(s.Domain, through, s.side(along, resolution))
}

// The share of a print's dots along each side at which a plane is evaluated.
const sharp, soft = 1, 0.4

// plane returns a cut along two coordinates.
func (s *Subject) plane(through []float64, x, y int, detail float64) stored.Cut {
	columns, rows := planeOf(s.Domain, "", x, y).Resolution(s.reach(x), s.reach(y))
	return stored.NewCut(s.Domain, through, s.side(x, int(detail*float64(columns))), s.side(y, int(detail*float64(rows))))
}

// evaluate returns a layer for each value of a formula.
func (s *Subject) evaluate(cut stored.Cut, formula string) (layers []layer) {
	blank := []layer{{label: formula, sides: cut.Sides, values: cut.Fill(slices.Repeat([]float64{math.NaN()}, len(cut.Points[0])))}}
	if cut.Empty() {
		return blank
	}
	t, err := s.Evaluate(cut.Points, formula)
	if !s.note(err) {
		return blank
	}
	for k, name := range t.Names {
		layers = append(layers, layer{label: name, sides: cut.Sides, values: cut.Fill(t.Columns[k])})
	}
	return layers
}

// computed returns the values of an unknown.
func (s *Subject) computed(cut stored.Cut, unknown int) layer {
	return s.evaluate(cut, s.Unknowns()[unknown])[0]
}

// truth returns an unknown's exact values, or else those of the reference that lie on the cut, and its error there.
func (s *Subject) truth(cut stored.Cut, unknown int) (truth, wrong layer, known bool) {
	if cut.Empty() {
		return truth, wrong, false
	}
	exact, err := s.Exact(cut.Points)
	if !s.note(err) {
		return truth, wrong, false
	}
	truth = layer{label: "exact", sides: cut.Sides}
	wrong = layer{label: "error", sides: cut.Sides}
	if exact[unknown] != nil {
		truth.values = cut.Fill(exact[unknown])
		wrong.values = cut.Fill(s.errorAt(unknown, cut.Points, exact[unknown]))
		return truth, wrong, true
	}
	rows := s.referenceOn(cut, unknown)
	if len(rows) == 0 {
		return truth, wrong, false
	}
	x := graph.Pick(s.reference[:s.Domain.Dim()], rows)
	for _, side := range cut.Sides {
		truth.at = append(truth.at, x[side.Coordinate])
	}
	truth.label = "reference"
	truth.values = graph.Pick([][]float64{s.reference[len(x)+unknown]}, rows)[0]
	wrong.at = truth.at
	wrong.values = s.errorAt(unknown, x, truth.values)
	return truth, wrong, true
}

func (s *Subject) errorAt(unknown int, x [][]float64, truth []float64) []float64 {
	t, err := s.Evaluate(x, s.Unknowns()[unknown])
	if !s.note(err) {
		return slices.Repeat([]float64{math.NaN()}, len(truth))
	}
	return s.Error(unknown, x, t.Columns[0], truth)
}

// referenceOn returns the rows of the reference that give an unknown on a cut, give or take the rounding in a file.
func (s *Subject) referenceOn(cut stored.Cut, unknown int) (rows []int) {
	const rounding = 1e-5
	if s.reference == nil {
		return nil
	}
	d := s.Domain
	for i, value := range s.reference[d.Dim()+unknown] {
		on := numeric.Finite(value)
		for c, x := range cut.Through {
			reach := plots.Range{Min: x, Max: x}
			if cut.Varies(c) {
				reach = s.reach(c)
			}
			margin := rounding * d.Width(c)
			on = on && s.reference[c][i] >= reach.Min-margin && s.reference[c][i] <= reach.Max+margin
		}
		if on {
			rows = append(rows, i)
		}
	}
	return rows
}

// snapped moves a point, but for some coordinates, to the nearest place at which the reference has enough rows to draw.
func (s *Subject) snapped(point []float64, free ...int) []float64 {
	const enough = 8
	if s.reference == nil {
		return point
	}
	counts := map[string]int{}
	nearest := point
	least := math.Inf(1)
	for i := range s.reference[0] {
		place := slices.Clone(point)
		for c := range place {
			if !slices.Contains(free, c) {
				place[c] = s.reference[c][i]
			}
		}
		key := fmt.Sprint(place)
		counts[key]++
		if distance := s.Domain.Distance(place, point); counts[key] == enough && distance < least {
			nearest, least = place, distance
		}
	}
	return nearest
}

// at returns the centre at a share of the time that is solved.
func (s *Subject) at(share float64) []float64 {
	point := slices.Clone(s.centre)
	time := s.Domain.Space()
	point[time] = s.Domain.Min[time] + share*(s.centre[time]-s.Domain.Min[time])
	return point
}

// kept returns a field that the run has stored for a cut, because the weights do not give it.
func (s *Subject) kept(cut stored.Cut, kind, name string) (layer, bool) {
	for _, f := range s.fields {
		if f.Kind != kind || f.Name != name || f.Slice != cut.Fixed {
			continue
		}
		l := layer{sides: []stored.Side{{Coordinate: 0, Values: f.X}}, values: f.Values}
		if len(f.Y) > 0 {
			l.sides = append(l.sides, stored.Side{Coordinate: 1, Values: f.Y})
		}
		return l, len(l.sides) == len(cut.Sides)
	}
	return layer{}, false
}
