package pde

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
)

// Evaluator evaluates the pieces of a problem's solutions. Pieces of one size share a graph. It is not safe for concurrent use.
type Evaluator struct {
	Seed uint64 // of the points of integrals

	problem *Problem
	network network.Options
	backend graph.Backend
	models  map[modelKey]*loaded
}

type modelKey struct {
	width     int
	corrected bool
}

// loaded is a model with the numbers of one piece.
type loaded struct {
	*Model
	executor graph.Executor
	weights  []float64
	source   *Tensor // the first of that piece's
	programs map[string]Compiled
}

// NewEvaluator prepares for networks with some options, of any width.
func (p *Problem) NewEvaluator(o network.Options, backend graph.Backend) *Evaluator {
	return &Evaluator{problem: p, network: o, backend: backend, models: map[modelKey]*loaded{}}
}

// Check returns why the pieces do not fit the problem, if so.
func (e *Evaluator) Check(pieces Pieces) error {
	for _, piece := range pieces {
		if _, err := e.load(piece.Tensors); err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) load(stored Tensors) (*loaded, error) {
	o := stored.Network(e.network)
	if o.Width == 0 {
		return nil, errors.New("there is no network")
	}
	key := modelKey{o.Width, stored.Corrected()}
	l := e.models[key]
	if l == nil {
		m, err := e.problem.NewModel(o, e.problem.FrameOf(stored), key.corrected)
		if err != nil {
			return nil, err
		}
		l = &loaded{
			Model:    m,
			executor: e.backend(m.Graph, graph.Float64),
			weights:  make([]float64, m.Graph.Size),
			programs: map[string]Compiled{},
		}
		e.models[key] = l
	}
	if l.source == &stored[0] {
		return l, nil
	}
	l.source = nil
	l.Set(e.problem.FrameOf(stored))
	if err := errors.Join(l.Inherit(l.weights, stored), l.SetCorrection(stored)); err != nil {
		return nil, err
	}
	l.source = &stored[0]
	return l, nil
}

// compiledAs returns the program of a key, which it compiles the first time.
func (l *loaded) compiledAs(key string, compile func() (Compiled, error)) (c Compiled, err error) {
	c, known := l.programs[key]
	if known {
		return c, nil
	}
	c, err = compile()
	if err == nil {
		l.programs[key] = c
	}
	return c, err
}

// Formulas evaluates those of Model.Formulas at some points, which normals may follow. Past the last window, if that ends early, the values are NaN.
func (e *Evaluator) Formulas(pieces Pieces, x [][]float64, formulas ...string) (columns [][]float64, names []string, err error) {
	_, first, err := e.prepare(pieces[0], formulas)
	if err != nil {
		return nil, nil, err
	}
	in, err := e.inputs(pieces, first, x)
	if err != nil {
		return nil, nil, err
	}
	for k, points := range pieces.Split(e.problem, x) {
		if len(points) == 0 {
			continue
		}
		l, c, err := e.prepare(pieces[k], formulas)
		if err != nil {
			return nil, nil, err
		}
		if len(points) == len(x[0]) {
			return Evaluate(l.executor, c.Program, l.weights, in), c.Names, nil
		}
		columns = orNaN(columns, len(c.Names), len(x[0]))
		for j, values := range Evaluate(l.executor, c.Program, l.weights, graph.Pick(in, points)) {
			for i, point := range points {
				columns[j][point] = values[i]
			}
		}
	}
	return orNaN(columns, len(first.Names), len(x[0])), first.Names, nil
}

// orNaN adds columns of n NaNs until there are that many.
func orNaN(columns [][]float64, count, n int) [][]float64 {
	for len(columns) < count {
		columns = append(columns, slices.Repeat([]float64{math.NaN()}, n))
	}
	return columns
}

// prepare loads a piece, and compiles formulas for it.
func (e *Evaluator) prepare(piece Piece, formulas []string) (*loaded, Compiled, error) {
	l, err := e.load(piece.Tensors)
	if err != nil {
		return nil, Compiled{}, err
	}
	c, err := l.compiledAs(fmt.Sprintf("%q", formulas), func() (Compiled, error) { return l.Formulas(input.Texts(formulas...)...) })
	return l, c, err
}

// Compile returns the program of some formulas for one piece, and its weights. Both are good until the evaluator is next used.
func (e *Evaluator) Compile(piece Piece, formulas ...string) (Compiled, []float64, error) {
	l, c, err := e.prepare(piece, formulas)
	if err != nil {
		return c, nil, err
	}
	return c, l.weights, nil
}

// inputs returns those of a program at some points.
func (e *Evaluator) inputs(pieces Pieces, c Compiled, x [][]float64) ([][]float64, error) {
	dim := e.problem.Domain.Dim()
	in := slices.Clone(x[:dim])
	if c.Normal {
		if len(x) == dim {
			return nil, input.Errorf("", "dn needs the normal of a boundary: use it within integral(F, NAME), or predict on a boundary")
		}
		in = slices.Clone(x)
	}
	for _, n := range c.Nonlocals {
		values, err := e.nonlocal(pieces, n, x)
		if err != nil {
			return nil, err
		}
		in = append(in, values)
	}
	return in, nil
}
