package flow

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/aas-pinn/aas/graph"
)

// The maps between the unit interval and the line.

// offWalls keeps x where those maps are finite in float32.
func offWalls(x *graph.Node) *graph.Node {
	const margin = 2e-7
	g := x.Graph()
	return x.Max(g.Const(margin)).Min(g.Const(1 - margin))
}

// stretch is y = 2c/(1 − c²) for c = 2x − 1. Its tails are like 1/x, so an affine map of y leaves the density smooth at the walls.
type stretch struct{}

func (s stretch) forward(x *graph.Node) (y, logSlope *graph.Node) {
	x = offWalls(x)
	y = x.Shift(-0.5).Div(x.Mul(x.Neg().Shift(1)))
	return y, s.logSlopeAt(y)
}

func (s stretch) inverse(y *graph.Node) (x, logSlope *graph.Node) {
	return squash(y).Scale(0.5).Shift(0.5), s.logSlopeAt(y)
}

// logSlopeAt is that of dy/dx = 2q(1 + q), for q = √(1 + y²).
func (stretch) logSlopeAt(y *graph.Node) *graph.Node {
	square := y.Square().Shift(1)
	return square.Add(square.Sqrt()).Scale(2).Log()
}

// squash returns the c in (−1, 1) that stretch takes to y.
func squash(y *graph.Node) *graph.Node { return y.Div(y.Square().Shift(1).Sqrt().Shift(1)) }

// logit is y = log(x/(1 − x)).
type logit struct{}

func (logit) forward(x *graph.Node) (y, logSlope *graph.Node) {
	x = offWalls(x)
	below, above := x.Log(), x.Neg().Shift(1).Log()
	return below.Sub(above), below.Add(above).Neg()
}

func (l logit) inverse(y *graph.Node) (x, logSlope *graph.Node) {
	x = y.Scale(0.5).Tanh().Scale(0.5).Shift(0.5)
	_, logSlope = l.forward(x)
	return x, logSlope
}

// normal is the standard normal distribution function. Only its slope is differentiated.
type normal struct{}

func (n normal) forward(y *graph.Node) (x, logSlope *graph.Node) {
	return eachColumn(y, normalCDF{}), n.logSlopeAt(y)
}

func (n normal) inverse(x *graph.Node) (y, logSlope *graph.Node) {
	y = eachColumn(offWalls(x), normalQuantile{})
	return y, n.logSlopeAt(y)
}

func (normal) logSlopeAt(y *graph.Node) *graph.Node {
	return y.Square().Shift(math.Log(2 * math.Pi)).Scale(-0.5)
}

func eachColumn(x *graph.Node, table graph.Table) *graph.Node {
	columns := x.Columns()
	for i, column := range columns {
		columns[i] = x.Graph().Lookup(table, column)
	}
	return graph.Join(columns...)
}

type (
	normalCDF      struct{}
	normalQuantile struct{}
)

func (normalCDF) Evaluate(_ []int, x [][]float64, values []float64) {
	for i := range values {
		values[i] = distuv.UnitNormal.CDF(x[0][i])
	}
}

func (normalQuantile) Evaluate(_ []int, x [][]float64, values []float64) {
	for i := range values {
		values[i] = math.Sqrt2 * math.Erfinv(2*x[0][i]-1)
	}
}

// reversed is a bijection taken the other way.
type reversed struct{ bijection }

func (r reversed) forward(x *graph.Node) (y, logSlope *graph.Node) {
	y, logSlope = r.bijection.inverse(x)
	return y, logSlope.Neg()
}

func (r reversed) inverse(y *graph.Node) (x, logSlope *graph.Node) {
	x, logSlope = r.bijection.forward(y)
	return x, logSlope.Neg()
}
