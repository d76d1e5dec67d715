package domain

import "github.com/aas-pinn/aas/models/input"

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
