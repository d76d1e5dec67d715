// References writes the data files of the built-in configs into the working folder.
package main

import (
	"bytes"
	"log"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/experiments/internal/table"
)

func main() {
	write("burgers.csv", span(256, -1, 1), span(21, 0, 1), coleHopf)
	write("inverse.csv", []float64{0.5}, span(10, 0.1, 1), func(_, t float64) float64 { return math.Exp(-math.Pi * math.Pi * t / 4) })
}

func span(n int, low, high float64) []float64 { return floats.Span(make([]float64, n), low, high) }

func round(x float64, digits int) float64 {
	return math.Round(x*math.Pow10(digits)) / math.Pow10(digits)
}

func write(name string, xs, ts []float64, u func(x, t float64) float64) {
	data := table.Table{Names: []string{"x", "t", "u"}, Columns: make([][]float64, 3)}
	for _, t := range ts {
		for _, x := range xs {
			x, t := round(x, 5), round(t, 5)
			for c, value := range []float64{x, t, round(u(x, t), 11)} {
				data.Columns[c] = append(data.Columns[c], value)
			}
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
	values, weights := make([]float64, len(nodes)), make([]float64, len(nodes))
	for i, z := range nodes {
		y := math.Pi * (x - z*math.Sqrt(4*nu*t))
		values[i], weights[i] = -math.Sin(y), -z*z-math.Cos(y)/(2*math.Pi*nu)
	}
	largest := slices.Max(weights)
	for i, w := range weights {
		weights[i] = math.Exp(w - largest)
	}
	return floats.Dot(values, weights) / floats.Sum(weights)
}
