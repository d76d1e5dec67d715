package pde

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
)

// probe is the problem with a plane wave in place of each network output:
// offset + amplitude·cos(k·z + phase), where z is the point in [-1, 1]ᵈ. How the
// residuals answer to such waves shows their scales, with no training.
type probe struct {
	*system
	offsets, amplitudes, parameters, phases []*graph.Node
	wavenumbers, bends                      []*graph.Node // the coefficients of z and z² in the angle
}

// wave is the numbers of the probe's waves.
type wave struct {
	offsets, amplitudes, parameters []float64
	gains                           []float64
	wavenumbers                     []float64 // nil for the gentlest that fit the box
}

func newProbe(p *Problem) (*probe, error) {
	g := graph.New()
	w := &probe{system: p.newSystem(g)}
	inputs := func(name string, count int) (nodes []*graph.Node) {
		for range count {
			nodes = append(nodes, g.Input(name, 1))
		}
		return nodes
	}
	unknowns := len(p.Unknowns)
	frame := p.PlainFrame()
	w.offsets, w.amplitudes, w.phases = inputs("offset", unknowns), inputs("amplitude", unknowns), inputs("phase", unknowns)
	w.wavenumbers, w.bends = inputs("wavenumber", len(w.x)), inputs("bend", len(w.x))
	w.parameters = inputs("parameter", len(p.Parameters))
	angle := g.Const(0)
	for c, x := range w.x {
		z := x.Shift(-frame.Centre[c]).Scale(frame.Stretch[c])
		angle = angle.Add(w.wavenumbers[c].Add(w.bends[c].Mul(z)).Mul(z))
	}
	waves := make([][]*graph.Node, unknowns)
	for j := range waves {
		for r := range p.Domain.Regions { // out of step, so that a jump answers too
			waves[j] = append(waves[j], w.offsets[j].Add(w.amplitudes[j].Mul(angle.Add(w.phases[j]).Shift(float64(r)).Cos())))
		}
	}
	return w, w.bind(waves, w.parameters)
}

// blockProbe measures one block of the probe on fixed points.
type blockProbe struct {
	*Block
	probe      *probe
	executor   graph.Executor
	program    *graph.Program
	points     [][]float64
	directions [][]float64 // random wavenumbers of size about 1
	phases     [][]float64
}

const probePoints = 512

func (w *probe) newBlockProbe(b *Block, e graph.Executor) (*blockProbe, error) {
	g := &blockProbe{Block: b, probe: w, executor: e, points: b.Draw(0, probePoints)}
	rng := rand.New(rand.NewPCG(0, 0))
	g.directions = graph.Columns(len(w.x), probePoints)
	g.phases = graph.Columns(len(w.Unknowns), probePoints)
	for i := range probePoints {
		for _, k := range g.directions {
			k[i] = math.Copysign(0.5+rng.Float64(), rng.NormFloat64())
		}
		for _, phase := range g.phases {
			phase[i] = 2 * math.Pi * rng.Float64()
		}
	}
	var err error
	g.program, err = b.compile(w.graph, slices.Concat(w.offsets, w.amplitudes, w.parameters, w.phases, w.wavenumbers, w.bends), b.residuals(), nil)
	return g, err
}

// residuals evaluates the terms at up to probePoints points.
func (b *blockProbe) residuals(points [][]float64, w wave) [][]float64 {
	in := slices.Clone(points)
	for _, value := range slices.Concat(w.offsets, w.amplitudes, w.parameters) {
		in = append(in, []float64{value})
	}
	var wavenumbers, bends [][]float64
	for c, direction := range b.directions {
		k, bend := math.Pi/2, 0.0
		if w.wavenumbers != nil {
			k = max(k, w.wavenumbers[c])
		}
		if w.gains[c] < 1 {
			bend = w.gains[c]
		}
		wavenumbers = append(wavenumbers, floats.ScaleTo(make([]float64, probePoints), k*w.gains[c], direction))
		bends = append(bends, []float64{bend})
	}
	return Evaluate(b.executor, b.program, nil, slices.Concat(in, b.phases, wavenumbers, bends))
}

// forcing returns the residuals when the outputs are their offsets, with zero where they are not finite.
func (b *blockProbe) forcing(points [][]float64, w wave) [][]float64 {
	w.amplitudes = make([]float64, len(w.offsets))
	return zeroUnlessFinite(b.residuals(points, w))
}

func zeroUnlessFinite(columns [][]float64) [][]float64 {
	for _, column := range columns {
		for i, r := range column {
			if !numeric.Finite(r) {
				column[i] = 0
			}
		}
	}
	return columns
}

// response returns the amplitude with which a term answers to the waves; 0 if it is nowhere finite.
func (b *blockProbe) response(term int, w wave) float64 {
	change := b.residuals(b.points, w)[term]
	floats.Sub(change, b.forcing(b.points, w)[term])
	return math.Sqrt2 * numeric.RMS(change)
}

// strongest climbs to where a term's forcing is largest, which in many
// dimensions no uniform point comes near, and returns that point and the size there.
func (b *blockProbe) strongest(term int, w wave) (best []float64, size float64) {
	d, rng := b.domain, rand.New(rand.NewPCG(1, 0))
	best = make([]float64, d.Dim())
	consider := func(points [][]float64) {
		for i, f := range b.forcing(points, w)[term] {
			if math.Abs(f) >= size {
				size = math.Abs(f)
				for c := range best {
					best[c] = points[c][i]
				}
			}
		}
	}
	source := b.Sequence(1)
	points := b.Points(probePoints)
	for range 16 {
		b.Sample(source, points)
		consider(points)
	}
	for range 10 + 2*d.Dim() {
		points = graph.Resize(points, d.Dim(), 128)
		for i := range points[0] {
			reach := math.Pow(10, -0.7-2.5*rng.Float64())
			for c := range points {
				points[c][i] = best[c] + reach*rng.NormFloat64()*d.Width(c)
			}
		}
		consider(graph.Resize(points, d.Dim(), d.Keep(points)))
	}
	return best, size
}

// sharpness returns, for each coordinate, the wavenumber that suits the width of the forcing about its strongest point.
func (b *blockProbe) sharpness(term int, w wave, peak []float64, size float64) []float64 {
	const steps = 60
	d := b.domain
	wavenumbers := make([]float64, len(peak))
	for c := range peak {
		halfWidth := 0.0
		for _, side := range []float64{-1, 1} {
			line := make([][]float64, len(peak))
			distances := floats.LogSpan(make([]float64, steps), 1e-4, 2)
			for other := range line {
				line[other] = slices.Repeat([]float64{peak[other]}, steps)
			}
			floats.AddScaled(line[c], side*d.Width(c)/2, distances)
			forcing := b.forcing(graph.Resize(line, len(line), d.Keep(line, distances)), w)[term]
			if i := slices.IndexFunc(forcing, func(f float64) bool { return math.Abs(f) < size/2 }); i >= 0 {
				halfWidth = max(halfWidth, distances[i])
			}
		}
		if halfWidth > 0 {
			wavenumbers[c] = 1 / halfWidth
		}
	}
	return wavenumbers
}
