package domain

import "math"

// ball has two or more dimensions; in one it is a box.
type ball struct {
	center []float64
	radius float64
	unit   float64 // the least width of the domain's box
}

func (r shapeReader) ball(s *BallSpec) (shape, error) {
	center, err := r.point("center", s.Center)
	if err != nil {
		return nil, err
	}
	if s.Radius.Value == "" {
		return nil, r.errorf("needs a radius")
	}
	radius, err := r.finite(s.Radius)
	switch {
	case err != nil:
		return nil, err
	case radius <= 0:
		return nil, r.errorf("needs a positive radius, not %g", radius)
	case len(center) == 1:
		return &box{[]float64{center[0] - radius}, []float64{center[0] + radius}, r.frame}, nil
	}
	b := &ball{center, radius, math.Inf(1)}
	for k := range center {
		b.unit = min(b.unit, r.frame.width(k))
	}
	return b, nil
}

func (b *ball) gap(p []float64) float64 {
	square := 0.0
	for k, c := range b.center {
		square += (p[k] - c) * (p[k] - c)
	}
	return (math.Sqrt(square) - b.radius) / b.unit
}

func (b *ball) surface(sign float64) []patch {
	if len(b.center) == 2 {
		return []patch{&arc{center: vec{X: b.center[0], Y: b.center[1]}, radius: b.radius, span: 2 * math.Pi, sign: sign}}
	}
	return []patch{&sphere{b, sign}}
}

// sphere is the surface of a ball in three or more dimensions.
type sphere struct {
	*ball
	sign float64
}

func (s *sphere) area() float64 {
	d := float64(len(s.center))
	return 2 * math.Pow(math.Pi, d/2) / math.Gamma(d/2) * math.Pow(s.radius, d-1)
}

// place takes the direction of a vector of normal deviates.
func (s *sphere) place(_ float64, x, normal [][]float64, i int) {
	square := 0.0
	for k := range s.center {
		x[k][i] = math.Erfinv(2*x[k][i] - 1)
		square += x[k][i] * x[k][i]
	}
	scale := 1 / math.Sqrt(square)
	for k, c := range s.center {
		direction := scale * x[k][i]
		x[k][i] = c + s.radius*direction
		if normal != nil {
			normal[k][i] = s.sign * direction
		}
	}
}
