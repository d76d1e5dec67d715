// References writes the data files of the built-in configs into the working folder.
package main

import (
	"bytes"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/internal/table"
)

func main() {
	write("burgers.csv", span(256, -1, 1), span(21, 0, 1), coleHopf)
	write("inverse.csv", []float64{0.5}, span(10, 0.1, 1), func(_, t float64) float64 { return math.Exp(-math.Pi * math.Pi * t / 4) })
	write("hard/kdv.csv", span(100, -0.99, 0.99), span(10, 0.1, 1), kortewegDeVries.solve())
	write("hard/allen-cahn.csv", span(100, -0.99, 0.99), span(10, 0.1, 1), allenCahn.solve())
	write("hard/kuramoto-sivashinsky.csv", span(100, 0.03, 6.25), span(10, 0.1, 1), kuramotoSivashinsky.solve())
	writeLorenz()
	writeNoisyField()
	writeSoil()
	writeWaveSpeed()
}

func writeSoil() {
	var rows [][]float64
	for _, hour := range span(49, 0, 48) {
		rows = append(rows, []float64{round(hour, 0), round(15+8*math.Sin(math.Pi*hour/12)+2*math.Sin(hour/3), 1)})
	}
	save("examples/soil.csv", []string{"hour", "temperature"}, rows)
}

func writeWaveSpeed() {
	const noise = 0.001
	rng := rand.New(rand.NewPCG(2, 0))
	turns := math.Pi / math.Log(4)
	write("examples/wave-speed.csv", span(19, 0.05, 0.95), span(20, 0.1, 2), func(x, t float64) float64 {
		u := math.Sqrt(1+3*x) * math.Sin(turns*math.Log(1+3*x)) * math.Cos(1.2*math.Hypot(0.5, turns)*t)
		return round(u+noise*rng.NormFloat64(), 5)
	})
}

func writeLorenz() {
	const frames, interval = 400, 0.05
	var rows [][]float64
	for i, s := range lorenz.frames([]complex128{1, 1, 1}, frames, interval, 2000) {
		rows = append(rows, []float64{round(interval*float64(i), 5), round(real(s[0]), 8), round(real(s[1]), 8), round(real(s[2]), 8)})
	}
	save("hard/lorenz.csv", []string{"t", "x", "y", "z"}, rows)
}

func writeNoisyField() {
	const noise = 0.1
	rng := rand.New(rand.NewPCG(1, 0))
	var rows [][]float64
	for _, y := range span(50, 0.01, 0.99) {
		for _, x := range span(50, 0.01, 0.99) {
			u := math.Sin(math.Pi*x)*math.Sin(math.Pi*y) + noise*rng.NormFloat64()
			rows = append(rows, []float64{round(x, 2), round(y, 2), round(u, 4)})
		}
	}
	save("hard/noisy-field.csv", []string{"x", "y", "u"}, rows)
}

func span(n int, low, high float64) []float64 { return floats.Span(make([]float64, n), low, high) }

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}

func write(name string, xs, ts []float64, u func(x, t float64) float64) {
	var rows [][]float64
	for _, t := range ts {
		for _, x := range xs {
			x, t := round(x, 5), round(t, 5)
			rows = append(rows, []float64{x, t, round(u(x, t), 11)})
		}
	}
	save(name, []string{"x", "t", "u"}, rows)
}

func save(name string, names []string, rows [][]float64) {
	data := table.Table{Names: names, Columns: make([][]float64, len(names))}
	for _, row := range rows {
		for c, value := range row {
			data.Columns[c] = append(data.Columns[c], value)
		}
	}
	var text bytes.Buffer
	if err := data.WriteCSV(&text); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(name, text.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// coleHopf solves Burgers' equation from -sin(πx): a mean of the initial values,
// weighted by the heat kernel. The trapezoidal rule converges geometrically here.
func coleHopf(x, t float64) float64 {
	const nu = 0.01 / math.Pi
	nodes := span(4001, -14, 14)
	values := make([]float64, len(nodes))
	weights := make([]float64, len(nodes))
	for i, z := range nodes {
		y := math.Pi * (x - z*math.Sqrt(4*nu*t))
		values[i] = -math.Sin(y)
		weights[i] = -z*z - math.Cos(y)/(2*math.Pi*nu)
	}
	largest := slices.Max(weights)
	for i, w := range weights {
		weights[i] = math.Exp(w - largest)
	}
	return floats.Dot(values, weights) / floats.Sum(weights)
}
