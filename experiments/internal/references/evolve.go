package main

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
)

// evolution is the system y′ = Rates·y + Rest(y), with the product taken by element.
type evolution struct {
	rates []complex128
	rest  func(y []complex128) []complex128
}

// frames returns the state at the start and after each of some equal times, taken in that many steps each.
// The method is the classical one of Runge and Kutta, on y·exp(-Rates·t).
func (e evolution) frames(y []complex128, count int, duration float64, steps int) [][]complex128 {
	h := complex(duration/float64(steps), 0)
	half := each(len(y), func(i int) complex128 { return cmplx.Exp(e.rates[i] * h / 2) })
	all := [][]complex128{y}
	for step := 1; step <= count*steps; step++ {
		a := e.rest(y)
		b := e.rest(each(len(y), func(i int) complex128 { return half[i] * (y[i] + h/2*a[i]) }))
		c := e.rest(each(len(y), func(i int) complex128 { return half[i]*y[i] + h/2*b[i] }))
		d := e.rest(each(len(y), func(i int) complex128 { return half[i] * (half[i]*y[i] + h*c[i]) }))
		y = each(len(y), func(i int) complex128 { return half[i]*(half[i]*(y[i]+h/6*a[i])+h/3*(b[i]+c[i])) + h/6*d[i] })
		if step%steps == 0 {
			all = append(all, y)
		}
	}
	return all
}

func each[T any](n int, of func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = of(i)
	}
	return values
}

// ring is an equation on a periodic line from t = 0 to 1. For a wavenumber k it reads û′ = rate(k)·û + factor(k)·(power(u))^.
type ring struct {
	low, length   float64
	start, power  func(float64) float64
	rate, factor  func(k float64) complex128
	points, steps int // steps from one frame to the next
}

// solve returns the solution at ten equal steps of time, as a function of x and t.
func (r ring) solve() func(x, t float64) float64 {
	const frames = 10
	fft := fourier.NewFFT(r.points)
	modes := r.points/2 + 1
	wavenumber := func(i int) float64 { return 2 * math.Pi * float64(i) / r.length }
	transform := func(values []float64) []complex128 {
		coefficients := fft.Coefficients(nil, values)
		return each(modes, func(i int) complex128 { return coefficients[i] / complex(float64(r.points), 0) })
	}
	factors := each(modes, func(i int) complex128 { return r.factor(wavenumber(i)) })
	system := evolution{
		rates: each(modes, func(i int) complex128 { return r.rate(wavenumber(i)) }),
		rest: func(y []complex128) []complex128 {
			u := fft.Sequence(nil, y)
			powers := transform(each(r.points, func(i int) float64 { return r.power(u[i]) }))
			return each(modes, func(i int) complex128 { return factors[i] * powers[i] })
		},
	}
	start := each(r.points, func(i int) float64 { return r.start(r.low + r.length*float64(i)/float64(r.points)) })
	states := system.frames(transform(start), frames, 1.0/frames, r.steps)
	return func(x, t float64) float64 {
		state := states[int(math.Round(t*frames))]
		u := real(state[0])
		for i := 1; i < modes-1; i++ {
			u += 2 * real(state[i]*cmplx.Rect(1, wavenumber(i)*(x-r.low)))
		}
		return u
	}
}

func square(u float64) float64 { return u * u }

var kortewegDeVries = ring{
	low: -1, length: 2, points: 512, steps: 4000, power: square,
	start:  func(x float64) float64 { return math.Cos(math.Pi * x) },
	rate:   func(k float64) complex128 { return complex(0, 0.022*0.022*k*k*k) },
	factor: func(k float64) complex128 { return complex(0, -k/2) },
}

// The initial values have a kink where the ends meet, which takes many points.
var allenCahn = ring{
	low: -1, length: 2, points: 1 << 15, steps: 100,
	start:  func(x float64) float64 { return x * x * math.Cos(math.Pi*x) },
	power:  func(u float64) float64 { return u * u * u },
	rate:   func(k float64) complex128 { return complex(5-1e-4*k*k, 0) },
	factor: func(float64) complex128 { return -5 },
}

var kuramotoSivashinsky = ring{
	length: 2 * math.Pi, points: 512, steps: 20_000, power: square,
	start:  func(x float64) float64 { return math.Cos(x) * (1 + math.Sin(x)) },
	rate:   func(k float64) complex128 { return complex(100*(k*k/256-math.Pow(k/16, 4)), 0) },
	factor: func(k float64) complex128 { return complex(0, -100*k/32) },
}

var lorenz = evolution{
	rates: make([]complex128, 3),
	rest: func(s []complex128) []complex128 {
		x, y, z := s[0], s[1], s[2]
		return []complex128{10 * (y - x), x*(28-z) - y, x*y - 8*z/3}
	},
}
