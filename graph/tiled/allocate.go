package tiled

import (
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// allocate places the buffers in the arena. A new one takes the space of its
// size that was freed last, which is the most likely to be in cache.
func (s *schedule) allocate() {
	for i, st := range s.steps {
		for _, r := range st.reads {
			r.lastRead = i
		}
	}
	free := map[int][]int{}
	place := func(r ref) {
		switch spaces := free[r.rows]; {
		case r.placed:
		case len(spaces) > 0 && !r.pinned:
			r.at, free[r.rows] = spaces[len(spaces)-1], spaces[:len(spaces)-1]
		default:
			r.at, s.rows = s.rows, s.rows+(r.rows|1) // odd, so that buffers fall in different cache sets
		}
		r.placed = true
	}
	release := func(step int, r ref) {
		if r.lastRead == step && !r.pinned {
			r.lastRead = -1
			free[r.rows] = append(free[r.rows], r.at)
		}
	}
	for _, r := range s.inputs {
		place(r)
	}
	for i, st := range s.steps {
		for _, r := range st.reads {
			if r.pinned {
				place(r)
			}
			if st.inPlace && r.width == r.rows && r.rows == st.writes[0].rows {
				release(i, r)
			}
		}
		for _, r := range st.writes {
			place(r)
		}
		for _, r := range st.reads {
			release(i, r)
		}
	}
	for _, r := range s.outputs {
		place(r)
	}
}

// layout is how the kernels store the weights, or their gradient: in rows of whole cache lines.
type layout struct {
	places map[*graph.Node]place
	size   int // in elements
}

type place struct{ start, stride int }

func (p place) row(i int) int { return p.start + i*p.stride }

func newLayout(weights []*graph.Node, elementSize int) *layout {
	l := &layout{places: map[*graph.Node]place{}}
	line := kernel.Line / elementSize
	for _, w := range weights {
		stride := kernel.RoundUp(w.Width, line)
		if stride%(8*line) == 0 { // a column would fall in too few cache sets
			stride += line
		}
		l.places[w] = place{l.size, stride}
		l.size += w.Rows * stride
	}
	return l
}
