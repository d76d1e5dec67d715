package pde

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/input"
)

// probe is the problem with a plane wave in place of each network output:
// offset + amplitude·cos(k·z + phase), where z is the point in [-1, 1]ᵈ. How the
// residuals answer to such waves shows their scales, with no training.
type probe struct {
	*system
	offsets, amplitudes, phases, wavenumbers, parameters []*graph.Node
}

func newProbe(p *Problem) (*probe, error) {
	g := graph.New()
	w := &probe{system: p.newSystem(g)}
	angle := g.Const(0)
	for c := range w.x {
		w.wavenumbers = append(w.wavenumbers, g.Input("wavenumber", 1))
		angle = angle.Add(w.wavenumbers[c].Mul(w.centred(c)))
	}
	var waves []*graph.Node
	for range p.Unknowns {
		offset, amplitude, phase := g.Input("offset", 1), g.Input("amplitude", 1), g.Input("phase", 1)
		w.offsets, w.amplitudes, w.phases = append(w.offsets, offset), append(w.amplitudes, amplitude), append(w.phases, phase)
		waves = append(waves, offset.Add(amplitude.Mul(angle.Add(phase).Cos())))
	}
	for _, name := range p.Parameters {
		w.parameters = append(w.parameters, g.Input(name, 1))
	}
	if err := w.bind(waves, w.parameters); err != nil {
		return nil, err
	}
	// A fault in a formula that nothing uses is still a fault.
	for _, d := range p.Spec.Define {
		if _, err := w.scope.Vector(input.Text{Value: d.Key.Value}); err != nil {
			return nil, err
		}
	}
	for _, e := range p.Spec.Exact {
		if _, err := w.exact.Scalar(input.Text{Value: e.Key.Value, At: e.Value.At}); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// gauge measures one block of the probe on fixed points.
type gauge struct {
	*Block
	probe      *probe
	executor   graph.Executor
	program    *graph.Program
	points     [][]float64
	directions [][]float64 // random wavenumbers of size about 1
	phases     [][]float64
}

const gaugePoints = 512

func (w *probe) newGauge(b *Block, e graph.Executor) (*gauge, error) {
	g := &gauge{Block: b, probe: w, executor: e, points: b.Points(gaugePoints)}
	b.Sample(w.Domain, b.Sequence(w.Domain, 0), g.points)
	rng := rand.New(rand.NewPCG(0, 0))
	g.directions, g.phases = graph.Columns(len(w.x), gaugePoints), graph.Columns(len(w.Unknowns), gaugePoints)
	for i := range gaugePoints {
		for _, k := range g.directions {
			k[i] = math.Copysign(0.5+rng.Float64(), rng.NormFloat64())
		}
		for _, phase := range g.phases {
			phase[i] = 2 * math.Pi * rng.Float64()
		}
	}
	var err error
	g.program, err = b.compile(w.graph, slices.Concat(w.offsets, w.amplitudes, w.parameters, w.phases, w.wavenumbers), b.residuals(), nil)
	return g, err
}

// residuals evaluates the terms at up to gaugePoints points. Without wavenumbers, the waves are the gentlest that fit the box.
func (g *gauge) residuals(points [][]float64, offsets, amplitudes, wavenumbers []float64) [][]float64 {
	in := slices.Clone(points)
	for _, value := range slices.Concat(offsets, amplitudes, g.probe.guesses) {
		in = append(in, []float64{value})
	}
	in = append(in, g.phases...)
	for c, direction := range g.directions {
		k := math.Pi / 2
		if wavenumbers != nil {
			k = max(k, wavenumbers[c])
		}
		in = append(in, floats.ScaleTo(make([]float64, gaugePoints), k, direction))
	}
	return Evaluate(g.executor, g.program, nil, in)
}

// forcing returns the residuals when the outputs are constant, with zero where they are not finite.
func (g *gauge) forcing(points [][]float64, offsets []float64) [][]float64 {
	all := g.residuals(points, offsets, make([]float64, len(offsets)), nil)
	for _, column := range all {
		for i, r := range column {
			if !numeric.Finite(r) {
				column[i] = 0
			}
		}
	}
	return all
}

// response returns the amplitude with which a term answers to the waves; 0 if it is nowhere finite.
func (g *gauge) response(term int, offsets, amplitudes, wavenumbers []float64) float64 {
	change := g.residuals(g.points, offsets, amplitudes, wavenumbers)[term]
	floats.Sub(change, g.forcing(g.points, offsets)[term])
	return math.Sqrt2 * numeric.RMS(change)
}

// strongest climbs to where a term's forcing is largest, which in many
// dimensions no uniform point comes near, and returns that point and the size there.
func (g *gauge) strongest(term int, offsets []float64) (best []float64, size float64) {
	d, rng := g.probe.Domain, rand.New(rand.NewPCG(1, 0))
	best = make([]float64, d.Dim())
	consider := func(points [][]float64) {
		for i, f := range g.forcing(points, offsets)[term] {
			if math.Abs(f) >= size {
				size = math.Abs(f)
				for c := range best {
					best[c] = points[c][i]
				}
			}
		}
	}
	source, points := g.Sequence(d, 1), g.Points(gaugePoints)
	for range 16 {
		g.Sample(d, source, points)
		consider(points)
	}
	for range 10 + 2*d.Dim() {
		points = graph.Resize(points, d.Dim(), 128)
		for i := range points[0] {
			reach := math.Pow(10, -0.7-2.5*rng.Float64())
			for c := range points {
				points[c][i] = best[c] + reach*rng.NormFloat64()*(d.Max[c]-d.Min[c])
			}
		}
		consider(graph.Resize(points, d.Dim(), d.Keep(points)))
	}
	return best, size
}

// sharpness returns, for each coordinate, the wavenumber that suits the width of the forcing about its strongest point.
func (g *gauge) sharpness(term int, offsets, peak []float64, size float64) []float64 {
	const steps = 60
	d, wavenumbers := g.probe.Domain, make([]float64, len(peak))
	for c := range peak {
		halfWidth := 0.0
		for _, side := range []float64{-1, 1} {
			line, distances := make([][]float64, len(peak)), floats.LogSpan(make([]float64, steps), 1e-4, 2)
			for other := range line {
				line[other] = slices.Repeat([]float64{peak[other]}, steps)
			}
			floats.AddScaled(line[c], side*(d.Max[c]-d.Min[c])/2, distances)
			forcing := g.forcing(graph.Resize(line, len(line), d.Keep(line, distances)), offsets)[term]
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
