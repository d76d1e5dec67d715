package optim

import (
	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/machine"
	"github.com/aas-pinn/aas/graph/state"
)

func init() {
	Register(func() Options { return &LBFGS{QuasiNewton{Stage{Steps: 5000}, 500}, 50} })
}

// LBFGS holds the settings of limited-memory BFGS.
type LBFGS struct {
	QuasiNewton `yaml:",inline"`
	Memory      int `yaml:"memory" min:"1" max:"10000" doc:"Number of past steps kept."`
}

// Name implements Options.
func (*LBFGS) Name() string { return "lbfgs" }

// Doc implements Options.
func (*LBFGS) Doc() string { return "Limited-memory BFGS with a Wolfe line search." }

// Needs implements Options.
func (o *LBFGS) Needs(size Size) Needs {
	entries := o.Memory * size.Weights
	return o.needs(16*entries, 40*entries)
}

// New implements Options.
func (o *LBFGS) New(_ *machine.Machine, g *graph.Graph) Optimizer {
	n := o.Memory
	h := &history{size: g.Size, pairs: make([]float64, 2*n*g.Size), sy: make([]float64, n), alpha: make([]float64, n)}
	return newQuasiNewton(h, g.Size, 1)
}

// history is a ring of past steps and gradient changes.
type history struct {
	size, count      int
	pairs, sy, alpha []float64
}

// pair returns the k'th pair since the start, and its place in the ring.
func (h *history) pair(k int) (s, y []float64, slot int) {
	slot = k % len(h.sy)
	return h.pairs[2*slot*h.size:][:h.size], h.pairs[(2*slot+1)*h.size:][:h.size], slot
}

func (h *history) descend(v, gradient []float64) {
	floats.ScaleTo(v, -1, gradient)
	if h.count == 0 {
		return
	}
	oldest := max(0, h.count-len(h.sy))
	for k := h.count - 1; k >= oldest; k-- {
		s, y, i := h.pair(k)
		h.alpha[i] = floats.Dot(s, v) / h.sy[i]
		floats.AddScaled(v, -h.alpha[i], y)
	}
	_, y, newest := h.pair(h.count - 1)
	floats.Scale(h.sy[newest]/floats.Dot(y, y), v)
	for k := oldest; k < h.count; k++ {
		s, y, i := h.pair(k)
		floats.AddScaled(v, h.alpha[i]-floats.Dot(y, v)/h.sy[i], s)
	}
}

func (h *history) learn(m move, direction []float64) {
	s, y, i := h.pair(h.count)
	copy(s, m.step)
	copy(y, m.change)
	h.sy[i] = floats.Dot(s, y)
	h.count++
	h.descend(direction, m.gradient)
}

func (h *history) forget() bool {
	had := h.count > 0
	h.count = 0
	return had
}

func (h *history) Persist(s state.Store) {
	s.Int("count", &h.count)
	s.Fixed("pairs", h.pairs)
	s.Fixed("sy", h.sy)
}
