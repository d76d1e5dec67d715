package optim

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/internal/kernel"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
)

func init() { Register(func() Options { return &Broyden{QuasiNewton{Stage{Steps: 5000}, 100}} }) }

// Broyden holds the settings of the self-scaled Broyden method of Al-Baali.
type Broyden struct {
	QuasiNewton `yaml:",inline"`
}

// Name implements Options.
func (*Broyden) Name() string { return "broyden" }

// Doc implements Options.
func (*Broyden) Doc() string {
	return "Self-scaled Broyden with a dense inverse Hessian; for up to a few thousand weights."
}

// Needs implements Options. Resuming takes a second copy of the matrix.
func (o *Broyden) Needs(size Size) Needs {
	const perEntry = 10 // reading the matrix is bound by memory
	entries := size.Weights * size.Weights
	return o.needs(16*entries, perEntry*entries)
}

// A step changes the matrix by three outer products. Those of that many steps
// are added at once, so that a step only reads the matrix, and only once.
const rank, delayedSteps = 3, 10

// New implements Options.
func (*Broyden) New(m *machine.Machine, g *graph.Graph) Optimizer {
	// Self-scaling makes H so bold that half of all full steps fail, and cost a second gradient.
	const panel, firstStep = 32, 0.55
	n := g.Size
	h := &inverseHessian{
		machine: m, panels: dense.New((n+panel-1)/panel*n, panel), in: dense.New(1, n), out: dense.New(1, n),
		left: dense.New(rank*delayedSteps, n), right: dense.New(rank*delayedSteps, n),
	}
	for first := 0; first < n; first += panel {
		width := min(panel, n-first)
		columns := h.panels.Part(first/panel*n, 0, n, width)
		h.multiply = append(h.multiply, dense.Product(m.Double, h.out.Part(0, first, 1, width), h.in, columns, dense.Plain))
		right := h.right.Part(0, first, h.right.Rows, width)
		h.update = append(h.update, dense.Product(m.Double, columns, h.left, right, dense.Transposed|dense.Accumulate))
	}
	h.forget()
	return broyden{newQuasiNewton(h, n, firstStep), h}
}

type broyden struct {
	*quasiNewton
	inverse *inverseHessian
}

// Inherit implements Heir. The curvature in a dormant weight will be about the
// loss. From the identity it would take thousands of steps to wake.
func (b broyden) Inherit(earlier Optimizer, g Growth) {
	const boldness = 0.03
	other, ok := earlier.(broyden)
	if !ok || !(other.loss > 0) {
		return
	}
	h, old := b.inverse, other.inverse
	old.flush()
	for j, column := range g.Places {
		for i, row := range g.Places {
			*h.at(row, column) = old.scale * *old.at(i, j)
		}
	}
	for _, i := range g.Dormant {
		*h.at(i, i) = max(1, boldness/other.loss)
	}
	h.updates = old.updates
}

// inverseHessian is scale·(M + Σ left[k]·right[k]ᵀ), with the symmetric matrix M stored as panels of columns.
type inverseHessian struct {
	machine                      *machine.Machine
	panels, in, out, left, right dense.Matrix
	scale                        float64
	updates, pending             int // steps learned; rows of left and right in use
	multiply, update             [][]kernel.Call
}

// at returns an element of M.
func (h *inverseHessian) at(i, j int) *float64 {
	n, width := h.in.Cols, h.panels.Cols
	return &h.panels.Data[(j/width*n+i)*width+j%width]
}

func (h *inverseHessian) run(plans [][]kernel.Call) {
	h.machine.Do(len(plans), func(_, i int) { kernel.Run(plans[i]) })
}

func (h *inverseHessian) descend(direction, gradient []float64) {
	copy(h.in.Row(0), gradient)
	h.run(h.multiply)
	floats.ScaleTo(direction, -h.scale, h.out.Row(0))
	h.addPending(direction, gradient, 0)
}

// addPending adds to a direction the part of -H·gradient that comes from the rows from first on.
func (h *inverseHessian) addPending(direction, gradient []float64, first int) {
	for k := first; k < h.pending; k++ {
		floats.AddScaled(direction, -h.scale*floats.Dot(h.right.Row(k), gradient), h.left.Row(k))
	}
}

// learn sets H to (H - Hy·Hyᵀ/yHy + φ·yHy·v·vᵀ)/τ + s·sᵀ/sy, with v = s/sy - Hy/yHy.
// Hy is the difference of the old direction and the one that the old H gives for the new gradient.
func (h *inverseHessian) learn(m move, direction []float64) {
	first := h.pending
	hy, v := h.right.Row(first), h.right.Row(first+1)
	copy(hy, direction)
	h.descend(direction, m.gradient)
	floats.Sub(hy, direction)
	sy := floats.Dot(m.step, m.change)
	yHy := floats.Dot(m.change, hy)
	tau, phi := selfScaling(m.sBs/sy, yHy/sy, len(direction))
	floats.AddScaled(floats.ScaleTo(v, 1/sy, m.step), -1/yHy, hy)
	copy(h.right.Row(first+2), m.step)
	for i, c := range [rank]float64{-1 / yHy, phi * yHy, tau / sy} {
		floats.ScaleTo(h.left.Row(first+i), c/h.scale, h.right.Row(first+i))
	}
	h.pending += rank
	h.addPending(direction, m.gradient, first)
	floats.Scale(1/tau, direction)
	h.scale /= tau
	h.updates++
	if h.pending == h.left.Rows {
		h.flush()
	}
}

// flush adds the pending products to M.
func (h *inverseHessian) flush() {
	clear(h.left.Data[h.pending*h.left.Stride:])
	h.run(h.update)
	h.pending = 0
	if math.Abs(math.Log10(h.scale)) > 50 {
		floats.Scale(h.scale, h.panels.Data)
		h.scale = 1
	}
}

// selfScaling chooses τ and φ from b = sᵀH⁻¹s/sy and h = yᵀHy/sy.
func selfScaling(b, h float64, n int) (tau, phi float64) {
	a := b*h - 1
	if !(a > 1e-12) || n < 2 { // every member of the family gives the same update
		return min(1, 1/b), 1
	}
	least := min(1, h*(1-math.Sqrt(a/(1+a))))
	theta := max((least-1)/a, min(1/least, (1-b)/b))
	sigma, rho := 1+a*theta, min(1, 1/b)
	root := math.Pow(sigma, 1/float64(1-n))
	tau = min(rho*root, sigma)
	if theta > 0 {
		tau = rho * min(root, 1/theta)
	}
	return tau, (1 - theta) / sigma
}

func (h *inverseHessian) forget() bool {
	had := h.updates > 0
	clear(h.panels.Data)
	for i := range h.in.Cols {
		*h.at(i, i) = 1
	}
	h.scale, h.updates, h.pending = 1, 0, 0
	return had
}

func (h *inverseHessian) Persist(s state.Store) {
	s.Fixed("matrix", h.panels.Data)
	s.Float("scale", &h.scale)
	s.Int("updates", &h.updates)
	s.Int("pending", &h.pending)
	s.Fixed("left", h.left.Data)
	s.Fixed("right", h.right.Data)
}
