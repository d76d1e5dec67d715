package train

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/sampler"
)

// loss is the weighted mean of squared residuals on the current points. It implements optim.LeastSquares.
type loss struct {
	model       *pde.Model
	executor    graph.Executor
	blocks      []*block
	interior    *block
	batches     []graph.Batch
	evaluations int // interior points at which the residual was computed
}

// block is the points of one place and the programs that run on them.
type block struct {
	*pde.Block
	weight  float64       // from the config
	profile sampler.Field // from the config, of the points; or nil
	trust   []float64     // in each term: 1, or less for noisy observations
	scales  []float64     // on each term's residual, from those and its size
	adapted []float64     // the weighting's weight on each term
	factors []float64     // on each term's residual, from all of that
	source  *domain.Sequence

	descent, values, seeded *graph.Program // seeded is compiled when first needed
	points, residuals       [][]float64
	weights                 []float64   // of the points; they add up to 1
	in                      [][]float64 // the points, their weights, and the factors
}

// resize makes room for n points of equal weight.
func (b *block) resize(n int) {
	b.points = b.Points(n)
	n = len(b.points[0])
	b.residuals = graph.Columns(len(b.Terms), n)
	b.weights = slices.Repeat([]float64{1 / float64(n)}, n)
	b.in = append(slices.Clone(b.points), b.weights)
	for t := range b.factors {
		b.in = append(b.in, b.factors[t:t+1])
	}
}

// compile writes the programs of a model's blocks. The sources of points carry on.
func (l *loss) compile(model *pde.Model, seed uint64) (err error) {
	l.model = model
	for k, own := range model.Blocks {
		if k == len(l.blocks) {
			ones := func() []float64 { return slices.Repeat([]float64{1}, len(own.Terms)) }
			l.blocks = append(l.blocks, &block{
				source:  own.Sequence(seed),
				trust:   ones(),
				scales:  ones(),
				adapted: ones(),
				factors: ones(),
			})
		}
		b := l.blocks[k]
		b.Block, b.seeded = own, nil
		if b.Kind == pde.Interior {
			l.interior = b
		}
		b.descent, err = model.Loss(own)
		if err != nil {
			return err
		}
		b.values, err = model.Residuals(own)
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loss) compileJacobian() (err error) {
	for _, b := range l.blocks {
		if b.seeded == nil && err == nil {
			b.seeded, err = l.model.Seeded(b.Block)
		}
	}
	return err
}

// total returns the block's part of the loss, from the residuals that were last computed.
func (b *block) total() (sum float64) {
	for t, column := range b.residuals {
		squares := 0.0
		for i, r := range column {
			squares += r * r * b.weights[i]
		}
		sum += b.factors[t] * b.factors[t] * squares
	}
	return sum
}

func (l *loss) run(weights, gradient []float64, batch func(*block) graph.Batch) {
	l.batches = l.batches[:0]
	for _, b := range l.blocks {
		l.batches = append(l.batches, batch(b))
	}
	l.executor.Run(weights, gradient, l.batches...)
	l.evaluations += len(l.interior.weights)
}

// count notes that a block's residuals were computed at n points.
func (l *loss) count(b *block, n int) {
	if b == l.interior {
		l.evaluations += n
	}
}

func (b *block) descentBatch() graph.Batch {
	return graph.Batch{Program: b.descent, Points: len(b.weights), In: b.in, Out: b.residuals}
}

func (b *block) valuesBatch() graph.Batch {
	return graph.Batch{Program: b.values, Points: len(b.weights), In: b.points, Out: b.residuals}
}

// Gradient returns NaN also if only the gradient is not finite.
func (l *loss) Gradient(weights, gradient []float64) float64 {
	l.run(weights, gradient, (*block).descentBatch)
	if !numeric.AllFinite(gradient) {
		return math.NaN()
	}
	total := 0.0
	for _, b := range l.blocks {
		total += b.total()
	}
	return total
}

// seeds returns what turns a term's residuals into those whose squares add up to the loss.
func (b *block) seeds(term int) []float64 {
	seeds := make([]float64, len(b.weights))
	for i, w := range b.weights {
		seeds[i] = b.factors[term] * math.Sqrt(w)
	}
	return seeds
}

func (l *loss) Residuals(weights, old []float64) []float64 {
	l.run(weights, nil, (*block).valuesBatch)
	all := old[:0]
	for _, b := range l.blocks {
		for t, column := range b.residuals {
			floats.Mul(column, b.seeds(t))
			all = append(all, column...)
		}
	}
	return all
}

func (l *loss) Pullback(weights, v, result []float64) {
	l.run(weights, result, func(b *block) graph.Batch {
		batch := graph.Batch{Program: b.seeded, Points: len(b.weights), In: slices.Clone(b.points)}
		for t := range b.Terms {
			seeds := b.seeds(t)
			floats.Mul(seeds, v[:len(seeds)])
			batch.In = append(batch.In, seeds)
			v = v[len(seeds):]
		}
		return batch
	})
}

func (l *loss) Jacobian(weights []float64, panel [][]float64, visit func([][]float64)) {
	for _, b := range l.blocks {
		for t := range b.Terms {
			in := slices.Concat(b.points, slices.Repeat([][]float64{{0}}, len(b.Terms)))
			in[len(b.points)+t] = b.seeds(t)
			for first := 0; first < len(b.weights); first += len(panel) {
				rows := panel[:min(len(panel), len(b.weights)-first)]
				l.executor.Run(weights, nil, graph.Batch{Program: b.seeded, Points: len(rows), In: from(in, first), Jacobian: rows})
				visit(rows)
			}
		}
	}
	l.evaluations += len(l.interior.weights)
}

// from drops the points before first.
func from(columns [][]float64, first int) [][]float64 {
	rest := make([][]float64, len(columns))
	for i, column := range columns {
		rest[i] = column[min(first, len(column)-1):]
	}
	return rest
}

// squares writes the squared residual at interior points, in the units of the first equation.
func (l *loss) squares(executor graph.Executor, weights []float64, x, scratch [][]float64, values []float64) error {
	b := l.interior
	l.batches = append(l.batches[:0], graph.Batch{Program: b.values, Points: len(values), In: x, Out: scratch})
	executor.Run(weights, nil, l.batches...)
	if err := l.firstNotFinite(b, x, scratch); err != nil {
		return err
	}
	clear(values)
	for t, column := range scratch {
		ratio := 1.0
		if b.scales[0] > 0 {
			ratio = b.scales[t] / b.scales[0]
		}
		floats.Mul(column, column)
		floats.AddScaled(values, ratio*ratio, column)
	}
	return nil
}

func (l *loss) firstNotFinite(b *block, x, residuals [][]float64) error {
	for t, column := range residuals {
		if i := slices.IndexFunc(column, func(r float64) bool { return !numeric.Finite(r * r) }); i >= 0 {
			return fmt.Errorf("the residual of %s is %g at %s", describe(b.Block, t), column[i], l.model.Domain.Describe(x, i))
		}
	}
	return nil
}

func describe(b *pde.Block, term int) string {
	t := b.Terms[term]
	if t.At == "" {
		return fmt.Sprintf("%q (%s)", t.Value, b.Name)
	}
	return fmt.Sprintf("%q (%s, %s)", t.Value, b.Name, t.At)
}

// diagnose finds the term and the point that make the loss or its gradient not finite.
func (l *loss) diagnose(weights []float64) error {
	l.run(weights, nil, (*block).valuesBatch)
	for _, b := range l.blocks {
		if err := l.firstNotFinite(b, b.points, b.residuals); err != nil {
			return err
		}
	}
	gradient := make([]float64, len(weights))
	for _, b := range l.blocks {
		for i := range b.weights {
			l.executor.Run(weights, gradient, graph.Batch{Program: b.descent, Points: 1, In: from(b.in, i), Out: b.residuals})
			if !numeric.Finite(floats.Sum(gradient)) {
				worst := 0
				for t, r := range b.residuals {
					if math.Abs(r[0]*b.factors[t]) > math.Abs(b.residuals[worst][0]*b.factors[worst]) {
						worst = t
					}
				}
				return fmt.Errorf("the gradient of %s is not finite at %s", describe(b.Block, worst), l.model.Domain.Describe(b.points, i))
			}
		}
	}
	return errors.New("the loss overflows")
}

func (l *loss) Persist(s state.Store) {
	s.Int("evaluations", &l.evaluations)
	for _, b := range l.blocks {
		in := s.In(b.Name)
		b.source.Persist(in.In("source"))
		in.Fixed("trust", b.trust)
		in.Fixed("adapted", b.adapted)
		for c, column := range b.in[:len(b.points)+1] {
			in.Fixed(fmt.Sprint("column", c), column)
		}
	}
}
