package domain

import (
	"fmt"
	"math"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
)

// ShapeSpec is a shape as the user states it. Exactly one field is set.
type ShapeSpec struct {
	Ball    *BallSpec       `yaml:"ball,omitempty" doc:"An interval, a disc or a ball."`
	Box     *BoxSpec        `yaml:"box,omitempty" doc:"A box with faces parallel to the axes."`
	Polygon [][2]input.Text `yaml:"polygon,omitempty" doc:"The corners [x, y] of a polygon, in order. Two dimensions only."`
}

// BallSpec is a ball as the user states it.
type BallSpec struct {
	Center []input.Text `yaml:"center" doc:"One number for each space coordinate."`
	Radius input.Text   `yaml:"radius" doc:"A positive number."`
}

// BoxSpec is a box as the user states it.
type BoxSpec struct {
	Min []input.Text `yaml:"min" doc:"The lower bound of each space coordinate."`
	Max []input.Text `yaml:"max" doc:"The upper bound of each space coordinate."`
}

// Spec states a domain: the part of the box that lies in a shape of Inside
// (all of it if there are none) and in no hole, over a range of time.
type Spec struct {
	Names          []string
	Min, Max       []float64
	Time           bool   // the coordinate after those of space is time
	Family         int    // coordinates after those, which select a member of a family of problems
	Periodic       []bool // by coordinate; may be nil
	Inside, Holes  input.Map[ShapeSpec]
	Regions, Parts input.Map[ShapeSpec]
	Points         input.Map[input.Map[input.Text]]
	At             string                            // where the domain is stated
	Number         func(input.Text) (float64, error) // evaluates a constant formula
}

// shape is a region of space.
type shape interface {
	// gap is about the distance from p to the surface, in widths of the
	// domain's box, and negative inside.
	gap(p []float64) float64
	// gapNode is gap in a graph, for a model that is exported.
	gapNode(x []*graph.Node) *graph.Node
	// surface cuts the surface into patches, which are curves in two
	// dimensions. Their normals point out of the shape, times sign.
	surface(sign float64) []patch
}

// shapeReader turns the spec of one shape into numbers.
type shapeReader struct {
	name   input.Text
	frame  *box // the space part of the domain's box
	number func(input.Text) (float64, error)
	flat   bool // a box may have no thickness
}

func (r shapeReader) read(s ShapeSpec) (shape, error) {
	switch ball, box, polygon := s.Ball != nil, s.Box != nil, s.Polygon != nil; {
	case len(r.frame.min) == 0:
		return nil, r.errorf("needs space coordinates, and there are none")
	case ball && !box && !polygon:
		return r.ball(s.Ball)
	case box && !ball && !polygon:
		return r.box(s.Box)
	case polygon && !ball && !box:
		return r.polygon(s.Polygon)
	}
	return nil, r.errorf("must be exactly one of ball, box and polygon")
}

// point reads one number for each space coordinate.
func (r shapeReader) point(what string, texts []input.Text) (p []float64, err error) {
	if len(texts) != len(r.frame.min) {
		return nil, r.errorf("needs %d numbers for %s, one for each space coordinate, not %d", len(r.frame.min), what, len(texts))
	}
	p = make([]float64, len(texts))
	for k, text := range texts {
		p[k], err = r.finite(text)
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (r shapeReader) finite(text input.Text) (float64, error) {
	v, err := r.number(text)
	if err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) {
		err = text.Errorf("%s is not a finite number", text.Value)
	}
	return v, err
}

func (r shapeReader) errorf(format string, args ...any) error {
	return r.name.Errorf("shape %q %s", r.name.Value, fmt.Sprintf(format, args...))
}
