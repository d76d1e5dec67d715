package train

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// Size returns that of the objective in a stage.
func (t *Trainer) Size(stage optim.Options) optim.Size {
	size := optim.Size{Weights: t.Model.Graph.Size}
	for _, b := range t.loss.blocks {
		size.Residuals += len(b.Terms) * t.pointsOf(b, stage)
	}
	return size
}

// pointsOf shares the boundary points among the conditions by area, but leaves none with too few.
func (t *Trainer) pointsOf(b *block, stage optim.Options) int {
	usual := t.options.Sampler.Common().Points
	interior := cmp.Or(stage.Common().Points, usual)
	boundary := float64(t.options.BoundaryPoints) * max(1, float64(interior)/float64(usual))
	switch {
	case b.Kind == pde.Interior:
		return interior
	case b.Kind == pde.Observed:
		return min(interior, len(b.Data[0]))
	case b.Kind == pde.Point && t.Model.Domain.Dim() == t.Model.Domain.Space():
		return 1
	case b.Kind == pde.Point:
		return int(math.Ceil(boundary / 4))
	case t.Model.Domain.Dim() == 1: // the boundary is a few single points
		return int(math.Ceil(min(boundary, 8*b.Surface.Area())))
	case b.Kind == pde.Initial || b.Kind == pde.Border:
		return int(math.Ceil(boundary))
	}
	var area, count float64
	for _, other := range t.loss.blocks {
		if other.Kind == pde.Boundary {
			area, count = area+other.Surface.Area(), count+1
		}
	}
	return int(math.Ceil(boundary * max(b.Surface.Area()/area, 0.25/count)))
}

// draw gives every block new points.
func (t *Trainer) draw() error {
	const ticksPerReweighing = 250
	interior := t.loss.interior
	for i := range interior.weights {
		interior.weights[i] = 1
	}
	if err := t.Sampler.Draw(t.clock, interior.points, interior.weights); err != nil {
		return err
	}
	floats.Scale(1/float64(len(interior.weights)), interior.weights)
	t.reachTips()
	before := t.clock
	t.clock += t.Needs.TicksPerDraw
	for _, b := range t.loss.blocks {
		switch {
		case (b.Kind == pde.Boundary || b.Kind == pde.Border) && t.horizon.Aided && t.Needs.TicksPerDraw > 1 && t.Model.Domain.Dim() > 1:
			t.drawByResidual(b)
		case b.Kind != pde.Interior:
			b.Sample(b.source, b.points)
			b.weighEvenly()
		}
		if b.Kind == pde.Initial {
			b.follow(interior, t.Model.Domain.Space())
			b.TakeOver(b.points)
		}
		t.fade(b.Block, b.points, b.weights)
		if b.Kind == pde.Observed && t.clock/ticksPerReweighing > before/ticksPerReweighing {
			t.discountNoise(b)
		}
	}
	return t.reweigh(before)
}

func (b *block) weighEvenly() {
	for i := range b.weights {
		b.weights[i] = 1 / float64(len(b.weights))
	}
}

// drawByResidual draws half of a boundary's points evenly and half by the size of the residual, and weighs them to make up for that.
func (t *Trainer) drawByResidual(b *block) {
	const candidatesEach = 13 // odd, since even steps through a Sobol sequence keep to a part of its range
	n := len(b.weights)
	candidates := b.Points(candidatesEach * n)
	b.Sample(b.source, candidates)
	chances := make([]float64, candidatesEach*n)
	for term, residuals := range pde.Evaluate(t.loss.executor, b.values, t.Weights, candidates) {
		for i, r := range residuals {
			chances[i] += orZero(math.Abs(b.factors[term] * r))
		}
	}
	t.fade(b.Block, candidates, chances)
	floats.AddConst(cmp.Or(stat.Mean(chances, nil), 1), chances)
	picks := numeric.Resample(chances, n, 0.5)
	total := floats.Sum(chances)
	for c, column := range graph.Pick(candidates, picks) {
		copy(b.points[c], column)
	}
	for k, i := range picks {
		b.weights[k] = total / chances[i] / float64(n*len(chances))
	}
}

// follow moves half of the initial points to where the interior ones are in
// space, with their weights. Even points alone would miss a narrow initial peak.
func (b *block) follow(interior *block, space int) {
	half, all := len(b.weights)/2, len(interior.weights)
	for i := range half {
		// Runs of neighbours, since a stride through a Sobol sequence is not uniform.
		from := (i/8*8*all/half + i%8) % all
		for c := range space {
			b.points[c][i] = interior.points[c][from]
		}
		b.weights[i] = interior.weights[from] * float64(all) / float64(len(b.weights))
	}
}
