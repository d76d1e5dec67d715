package pde

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Misfit is the mean square residual of one observed unknown, in two parts.
type Misfit struct {
	Scattered float64 // what differs between an observation and its nearest neighbour
	Shared    float64 // what neighbours have in common; about zero for noise
	Pairs     int     // of neighbours that were compared
}

// Systematic tells whether neighbours share more than chance would explain.
func (m Misfit) Systematic() bool {
	const standardErrors = 4
	return m.Shared > standardErrors*math.Sqrt(2/float64(m.Pairs))*m.Scattered
}

// Mask returns, from the inputs of the observations, 1 where a term's unknown is observed and else 0.
func (b *Block) Mask(term int, in [][]float64) []float64 { return in[b.domain.Dim()+2*term+1] }

// Misfit splits the residuals of a term of the observations, at inputs from Sample.
func (b *Block) Misfit(term int, in [][]float64, residuals []float64) Misfit {
	const mostCompared = 256
	var points [][]float64
	var values []float64
	for i, mask := range b.Mask(term, in) {
		if mask == 0 {
			continue
		}
		point := make([]float64, b.domain.Dim())
		for c := range point {
			point[c] = in[c][i] / b.domain.Width(c)
		}
		points = append(points, point)
		values = append(values, residuals[i])
	}
	var m Misfit
	for i := 0; i < len(points); i += 1 + len(points)/mostCompared {
		// The nearest other observation; the same row may have been drawn twice.
		least, neighbour := math.Inf(1), values[i]
		for other, point := range points {
			distance := floats.Distance(point, points[i], 1)
			if distance < least && (distance > 0 || values[other] != values[i]) {
				least, neighbour = distance, values[other]
			}
		}
		m.Scattered += (values[i] - neighbour) * (values[i] - neighbour) / 2
		m.Shared += values[i] * neighbour
		m.Pairs++
	}
	m.Scattered /= float64(max(1, m.Pairs))
	m.Shared /= float64(max(1, m.Pairs))
	return m
}
