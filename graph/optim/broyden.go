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

// Needs implements Options. A checkpoint holds a second copy of the matrix.
func (o *Broyden) Needs(weights int) Needs { return o.needs(16 * weights * weights) }

// New implements Options.
func (*Broyden) New(m *machine.Machine, g *graph.Graph) Optimizer {
	const panel = 32
	n := g.Size
	h := &inverseHessian{machine: m, in: dense.New(1, n), out: dense.New(1, n), left: dense.New(3, n), right: dense.New(3, n)}
	h.panels = dense.New((n+panel-1)/panel*n, panel)
	for first := 0; first < n; first += panel {
		width := min(panel, n-first)
		columns := h.panels.Part(first/panel*n, 0, n, width)
		h.multiply = append(h.multiply, dense.Product(m.Double, h.out.Part(0, first, 1, width), h.in, columns, dense.Plain))
		h.update = append(h.update, dense.Product(m.Double, columns, h.left, h.right.Part(0, first, 3, width), dense.Transposed|dense.Accumulate))
	}
	h.forget()
	return newQuasiNewton(h, n)
}

// inverseHessian is scale times a symmetric matrix, stored as panels of columns.
type inverseHessian struct {
	machine                      *machine.Machine
	panels, in, out, left, right dense.Matrix
	scale                        float64
	updates                      int
	multiply, update             [][]kernel.Call
}

func (h *inverseHessian) run(plans [][]kernel.Call) {
	h.machine.Do(len(plans), func(_, i int) { kernel.Run(plans[i]) })
}

func (h *inverseHessian) apply(v []float64) {
	copy(h.in.Row(0), v)
	h.run(h.multiply)
	floats.ScaleTo(v, h.scale, h.out.Row(0))
}

// learn sets H to (H - Hy·Hyᵀ/yHy + φ·yHy·v·vᵀ)/τ + s·sᵀ/sy, with v = s/sy - Hy/yHy.
func (h *inverseHessian) learn(s, y []float64, sBs float64) {
	hy, v := h.right.Row(0), h.right.Row(1)
	copy(hy, y)
	h.apply(hy)
	sy, yHy := floats.Dot(s, y), floats.Dot(y, hy)
	tau, phi := selfScaling(sBs/sy, yHy/sy, len(s))
	floats.AddScaled(floats.ScaleTo(v, 1/sy, s), -1/yHy, hy)
	copy(h.right.Row(2), s)
	for i, c := range [...]float64{-1 / yHy, phi * yHy, tau / sy} {
		floats.ScaleTo(h.left.Row(i), c/h.scale, h.right.Row(i))
	}
	h.run(h.update)
	h.scale /= tau
	h.updates++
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
	if tau = min(rho*root, sigma); theta > 0 {
		tau = rho * min(root, 1/theta)
	}
	return tau, (1 - theta) / sigma
}

func (h *inverseHessian) forget() bool {
	had, n, width := h.updates > 0, h.in.Cols, h.panels.Cols
	clear(h.panels.Data)
	for i := range n {
		h.panels.Row(i/width*n + i)[i%width] = 1
	}
	h.scale, h.updates = 1, 0
	return had
}

func (h *inverseHessian) Persist(s state.Store) {
	s.Fixed("matrix", h.panels.Data)
	s.Float("scale", &h.scale)
	s.Int("updates", &h.updates)
}
