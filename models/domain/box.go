package domain

import (
	"math"
	"slices"
)

// box has faces parallel to the axes.
type box struct {
	min, max []float64
	frame    *box // the domain's box
}

func (r shapeReader) box(s *BoxSpec) (shape, error) {
	lower, err := r.point("min", s.Min)
	if err != nil {
		return nil, err
	}
	upper, err := r.point("max", s.Max)
	if err != nil {
		return nil, err
	}
	for k := range lower {
		if lower[k] > upper[k] || lower[k] == upper[k] && !r.flat {
			return nil, r.errorf("is empty: min %g is not below max %g", lower[k], upper[k])
		}
	}
	return &box{lower, upper, r.frame}, nil
}

func (b *box) width(k int) float64 { return b.max[k] - b.min[k] }

func (b *box) gap(p []float64) float64 {
	gap := math.Inf(-1)
	for k := range b.min {
		gap = max(gap, max(b.min[k]-p[k], p[k]-b.max[k])/b.frame.width(k))
	}
	return gap
}

// surface returns the lower and the upper face of each axis in turn.
func (b *box) surface(sign float64) []patch {
	var faces []patch
	for axis := range b.min {
		faces = append(faces, b.face(axis, b.min[axis], -sign), b.face(axis, b.max[axis], sign))
	}
	return faces
}

// face returns a face, cut down to the ranges of the domain.
func (b *box) face(axis int, at, sign float64) patch {
	f := &face{axis: axis, at: at, sign: sign, size: 1, min: slices.Clone(b.min), width: make([]float64, len(b.min))}
	f.min[axis] = at
	for k := range b.min {
		if k != axis {
			f.min[k] = max(b.min[k], b.frame.min[k])
			f.width[k] = max(0, min(b.max[k], b.frame.max[k])-f.min[k])
			f.size *= f.width[k]
		}
	}
	if len(b.min) != 2 {
		return f
	}
	s := &segment{start: vec{X: f.min[0], Y: f.min[1]}, span: vec{X: f.width[0], Y: f.width[1]}}
	s.normal = [2]vec{{X: sign}, {Y: sign}}[axis]
	return s
}

// face is a side of a box: a point in one dimension, a rectangle in three.
type face struct {
	axis           int
	at, sign, size float64
	min, width     []float64
}

func (f *face) area() float64 { return f.size }

func (f *face) place(_ float64, x, normal [][]float64, i int) {
	for k, width := range f.width {
		x[k][i] = f.min[k] + width*x[k][i]
	}
	f.flatten(x, normal, i)
}

// flatten moves point i along the axis onto the face.
func (f *face) flatten(x, normal [][]float64, i int) {
	x[f.axis][i] = f.at
	if normal != nil {
		normal[f.axis][i] = f.sign
	}
}
