package optim

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/internal/kernel"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/internal/numeric"
)

func init() {
	Register(func() Options {
		return &SOAP{FirstOrder{Stage: Stage{Steps: 30000}, Rate: 4e-3, Warmup: 0.02, Decay: 1e-3, Beta1: 0.97, Beta2: 0.99, Epsilon: 1e-12}, 10}
	})
}

// SOAP holds the settings of SOAP (Vyas et al., arXiv:2409.11321).
type SOAP struct {
	FirstOrder `yaml:",inline"`
	Refresh    int `yaml:"refresh" min:"1" doc:"Steps between updates of the eigenbases."`
}

// Name implements Options.
func (*SOAP) Name() string { return "soap" }

// Doc implements Options.
func (*SOAP) Doc() string { return "Adam in the eigenbasis of each layer's gradient covariances." }

// Needs implements Options.
func (o *SOAP) Needs(size Size) Needs {
	const perWeight = 1500 // for layers of a few dozen neurons
	needs := o.FirstOrder.Needs(size)
	needs.Operations = perWeight * size.Weights
	return needs
}

// New implements Options.
func (o *SOAP) New(m *machine.Machine, g *graph.Graph) Optimizer {
	s := &soap{SOAP: o, machine: m, gradient: make([]float64, g.Size)}
	for _, w := range g.Weights {
		s.layers = append(s.layers, newSoapLayer(m.Double, w, o.Beta2))
	}
	s.task = s.stepLayer
	return s
}

type soap struct {
	*SOAP
	machine           *machine.Machine
	layers            []*soapLayer
	weights, gradient []float64
	task              func(int, int)
	done              int
}

func (s *soap) Step(weights []float64, f Objective, _ bool) (float64, string) {
	loss := f.Gradient(weights, s.gradient)
	if numeric.Finite(loss) {
		s.weights = weights
		s.machine.Do(len(s.layers), s.task)
		s.done++
	}
	return loss, ""
}

func (s *soap) stepLayer(_, i int) {
	l := s.layers[i]
	gradient := l.weight.Of(s.gradient)
	weights := l.weight.Of(s.weights)
	n := l.weight.Width
	for r := range l.weight.Rows {
		copy(l.plain.Row(r), gradient[r*n:])
	}
	kernel.Run(l.observe)
	if s.done == 0 { // in the basis of this one gradient, the step would be rounding noise
		l.left.diagonalize()
		l.right.diagonalize()
		return
	}
	kernel.Run(l.rotate)
	l.update(s.coefficients(s.done - 1))
	kernel.Run(l.unrotate)
	for r := range l.weight.Rows {
		floats.Sub(weights[r*n:][:n], l.plain.Row(r))
	}
	if (s.done+i)%s.Refresh == 0 { // the layers take turns
		l.refresh()
	}
}

func (s *soap) Persist(store state.Store) {
	store.Int("steps", &s.done)
	for _, l := range s.layers {
		in := store.In(l.weight.Name)
		l.Persist(in)
		l.left.Persist(in.In("left"))
		l.right.Persist(in.In("right"))
	}
}

// soapLayer is the state of one weight matrix. Its moments are in the rotated basis.
type soapLayer struct {
	moments
	weight                    *graph.Node
	left, right               *basis
	plain, rotated            dense.Matrix
	observe, rotate, unrotate []kernel.Call
}

func newSoapLayer(k *kernel.Kernels, w *graph.Node, memory float64) *soapLayer {
	l := &soapLayer{
		weight: w, left: newBasis(k, w.Rows), right: newBasis(k, w.Width),
		plain: dense.New(w.Rows, w.Width), rotated: dense.New(w.Rows, w.Width),
	}
	l.moments = newMoments(k, l.rotated)
	half := dense.New(w.Rows, w.Width)
	transposed := dense.New(w.Width, w.Rows)
	l.observe = slices.Concat(
		dense.Transpose(k, transposed, l.plain),
		dense.Scale(k, l.left.covariance, memory), dense.Product(k, l.left.covariance, l.plain, transposed, dense.Accumulate),
		dense.Scale(k, l.right.covariance, memory), dense.Product(k, l.right.covariance, transposed, l.plain, dense.Accumulate))
	l.rotate = slices.Concat(
		dense.Product(k, half, l.left.rows, l.plain, dense.Plain),
		dense.Product(k, l.rotated, half, l.right.columns, dense.Plain),
	)
	l.unrotate = slices.Concat(
		dense.Product(k, half, l.left.columns, l.rotated, dense.Plain),
		dense.Product(k, l.plain, half, l.right.rows, dense.Plain),
	)
	return l
}

// refresh improves both bases and carries the moments over to them.
func (l *soapLayer) refresh() {
	copy(l.rotated.Data, l.first.Data)
	kernel.Run(l.unrotate)
	l.left.iterate()
	l.right.iterate()
	kernel.Run(l.rotate)
	copy(l.first.Data, l.rotated.Data)
	copy(l.rotated.Data, l.second.Data)
	for i, from := range l.left.order {
		row, old := l.second.Row(i), l.rotated.Row(from)
		for j, from := range l.right.order {
			row[j] = old[from]
		}
	}
}

// basis tracks the eigenvectors of a covariance, the largest first.
type basis struct {
	covariance, rows, columns, image dense.Matrix
	values                           []float64
	order                            []int // where each vector was before the last iteration
	multiply, transpose              []kernel.Call
}

func newBasis(k *kernel.Kernels, n int) *basis {
	b := &basis{dense.New(n, n), dense.New(n, n), dense.New(n, n), dense.New(n, n), make([]float64, n), make([]int, n), nil, nil}
	b.multiply = dense.Product(k, b.image, b.rows, b.covariance, dense.Plain)
	b.transpose = dense.Transpose(k, b.columns, b.rows)
	return b
}

func (b *basis) diagonalize() {
	n := b.rows.Rows
	var eigen mat.EigenSym
	b.rows.SetIdentity()
	if eigen.Factorize(mat.NewSymDense(b.rows.Stride, b.covariance.Data).SliceSym(0, n), true) {
		for i := range n {
			mat.Col(b.rows.Row(i), n-1-i, eigen.RawQ())
		}
	}
	kernel.Run(b.transpose)
}

// iterate takes one step of orthogonal iteration.
func (b *basis) iterate() {
	kernel.Run(b.multiply)
	for i := range b.order {
		b.order[i], b.values[i] = i, floats.Dot(b.rows.Row(i), b.image.Row(i))
	}
	trace := floats.Sum(b.values)
	if !(trace > 0) {
		return
	}
	slices.SortStableFunc(b.order, func(i, j int) int { return cmp.Compare(b.values[j], b.values[i]) })
	for i := range b.order { // the shift keeps the vectors of a singular covariance apart
		floats.Scale(1/trace, b.image.Row(i))
		floats.AddScaled(b.image.Row(i), 1e-11, b.rows.Row(i))
	}
	for i, from := range b.order {
		v := b.rows.Row(i)
		floats.ScaleTo(v, 1/math.Sqrt(floats.Dot(b.image.Row(from), b.image.Row(from))), b.image.Row(from))
		for _, later := range b.order[i+1:] {
			floats.AddScaled(b.image.Row(later), -floats.Dot(v, b.image.Row(later)), v)
		}
	}
	kernel.Run(b.transpose)
}

func (b *basis) Persist(s state.Store) {
	s.Fixed("covariance", b.covariance.Data)
	s.Fixed("rows", b.rows.Data)
	kernel.Run(b.transpose)
}
