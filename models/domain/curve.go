package domain

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

type vec = r2.Vec

// curve is a patch in two dimensions, traced at constant speed as t goes from
// 0 to 1. Curves are cut exactly where they cross, so sampling rejects nothing.
type curve interface {
	patch
	// between returns the stretch from t0 to t1.
	between(t0, t1 float64) curve
	// nearest returns the t nearest to p, on the curve or its continuation.
	nearest(p vec) float64
}

type segment struct{ start, span, normal vec }

func (s *segment) area() float64 { return r2.Norm(s.span) }

func (s *segment) at(t float64) vec { return r2.Add(s.start, r2.Scale(t, s.span)) }

func (s *segment) place(t float64, x, normal [][]float64, i int) {
	put(x, i, s.at(t))
	put(normal, i, s.normal)
}

func (s *segment) between(t0, t1 float64) curve {
	return &segment{s.at(t0), r2.Scale(t1-t0, s.span), s.normal}
}

func (s *segment) nearest(p vec) float64 {
	return r2.Dot(r2.Sub(p, s.start), s.span) / r2.Norm2(s.span)
}

type arc struct {
	center                    vec
	radius, start, span, sign float64
}

func (a *arc) area() float64 { return a.radius * a.span }

func (a *arc) place(t float64, x, normal [][]float64, i int) {
	sin, cos := math.Sincos(a.start + t*a.span)
	direction := vec{X: cos, Y: sin}
	put(x, i, r2.Add(a.center, r2.Scale(a.radius, direction)))
	put(normal, i, r2.Scale(a.sign, direction))
}

func (a *arc) between(t0, t1 float64) curve {
	return &arc{a.center, a.radius, a.start + t0*a.span, (t1 - t0) * a.span, a.sign}
}

func (a *arc) nearest(p vec) float64 {
	angle := math.Atan2(p.Y-a.center.Y, p.X-a.center.X)
	return math.Mod(angle-a.start+4*math.Pi, 2*math.Pi) / a.span
}

func put(columns [][]float64, i int, v vec) {
	if columns != nil {
		columns[0][i], columns[1][i] = v.X, v.Y
	}
}

// crossings returns points among which are all those where b crosses or
// touches a, and those where they start to run together.
func crossings(a, b curve) []vec {
	s, aStraight := a.(*segment)
	r, bStraight := b.(*segment)
	switch {
	case aStraight && bStraight:
		t := r2.Cross(r2.Sub(s.start, r.start), s.span) / r2.Cross(r.span, s.span)
		if t >= -sliver && t <= 1+sliver {
			return []vec{r.at(t)}
		}
		return nil
	case aStraight:
		return b.(*arc).chord(s)
	case bStraight:
		return a.(*arc).chord(r)
	}
	c, d := a.(*arc), b.(*arc)
	apart := r2.Sub(d.center, c.center)
	if r2.Norm2(apart) == 0 {
		return nil
	}
	t := 0.5 + (c.radius*c.radius-d.radius*d.radius)/(2*r2.Norm2(apart))
	return c.chord(&segment{start: r2.Add(c.center, r2.Scale(t, apart)), span: vec{X: -apart.Y, Y: apart.X}})
}

// chord returns where the line of s cuts the circle, or else comes nearest.
func (a *arc) chord(s *segment) []vec {
	t := s.nearest(a.center)
	half := math.Sqrt(max(0, a.radius*a.radius-r2.Norm2(r2.Sub(s.at(t), a.center))) / r2.Norm2(s.span))
	return []vec{s.at(t - half), s.at(t + half)}
}
