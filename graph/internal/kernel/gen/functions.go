package main

import (
	"fmt"
	"math"
)

var functions = []function{
	{"Recip", 1, 0, func(b *body) value { return b.do(div, b.number(1), b.operand(1)) }},
	{"Sqrt", 1, 0, func(b *body) value { return b.root(b.operand(1)) }},
	{"Exp", 1, 0, func(b *body) value { return b.exp(b.operand(1)) }},
	{"Log", 1, 0, func(b *body) value { return b.log(b.operand(1)) }},
	{"Pow", 1, 1, func(b *body) value { return b.exp(b.do(mul, b.log(b.operand(1)), b.coefficient(0))) }},
	{"Sin", 1, 0, func(b *body) value { return b.sine(b.operand(1), 0) }},
	{"Cos", 1, 0, func(b *body) value { return b.sine(b.operand(1), 0.5) }},
	{"Tanh", 1, 0, func(b *body) value { return b.tanh(b.operand(1)) }},
	{"Where", 4, 0, func(b *body) value { return b.where(b.operand(1), b.operand(2), b.operand(3), b.operand(4)) }},
	{"Moments", 3, 4, (*body).moments},
}

// polynomialShapes lists the degrees of up to three terms with six factors in all.
func polynomialShapes() (shapes [][3]int) {
	for p := 1; p <= 3; p++ {
		for q := 0; q <= p; q++ {
			for r := 0; r <= q && p+q+r <= 6; r++ {
				shapes = append(shapes, [3]int{p, q, r})
			}
		}
	}
	return shapes
}

func polynomial(degrees [3]int) function {
	name := fmt.Sprintf("Polynomial%d%d%d", degrees[0], degrees[1], degrees[2])
	return function{name, degrees[0] + degrees[1] + degrees[2], 4, func(b *body) value {
		sum, next := b.coefficient(3), 1
		for term, degree := range degrees {
			if degree == 0 {
				break
			}
			product := b.operand(next)
			for i := 1; i < degree; i++ {
				product = b.do(mul, product, b.operand(next+i))
			}
			sum = b.fma(product, b.coefficient(term), sum)
			next = next + degree
		}
		return sum
	}}
}

func (b *body) moments() value {
	gradient := b.operand(1)
	average := func(pointer int, sample, rate value) value {
		old := b.operand(pointer)
		mean := b.fma(b.do(sub, sample, old), rate, old)
		b.store(pointer, mean)
		return mean
	}
	first := average(2, gradient, b.coefficient(0))
	second := average(3, b.do(mul, gradient, gradient), b.coefficient(1))
	return b.do(div, b.do(mul, first, b.coefficient(3)), b.do(add, b.root(second), b.coefficient(2)))
}

func (b *body) mantissa() int { return pick(b.file, 23, 52) }
func (b *body) bias() float64 { return pick(b.file, 127.0, 1023) }

// rounder is a number that, when added, leaves the nearest integer in the low bits.
func (b *body) rounder() float64 { return math.Ldexp(1.5, b.mantissa()) }

// series sums coefficient(k) * x^k for k below terms.
func (b *body) series(x value, terms int, coefficient func(k float64) float64) value {
	sum := b.number(coefficient(float64(terms - 1)))
	for k := terms - 2; k >= 0; k-- {
		sum = b.fma(sum, x, b.number(coefficient(float64(k))))
	}
	return sum
}

// reduce returns x - n*(period+tail), with the period to twice the working precision.
func (b *body) reduce(x, n value, period, tail float64) value {
	head := pick(b.file, float64(float32(period)), period)
	return b.fma(n, b.number(head-period-tail), b.fma(n, b.number(-head), x))
}

func (b *body) clamp(x value, low, high float64) value {
	return b.do(atMost, b.do(atLeast, x, b.number(low)), b.number(high))
}

// exponential splits e^x into scale*(1+rest), where scale is a power of two.
func (b *body) exponential(x value) (scale, rest value) {
	rounded := b.fma(x, b.number(math.Log2E), b.number(b.rounder()+b.bias()))
	r := b.reduce(x, b.do(sub, rounded, b.number(b.rounder()+b.bias())), math.Ln2, 2.3190468138462996e-17)
	rest = b.do(mul, r, b.series(r, pick(b.file, 7, 13), func(k float64) float64 { return 1 / math.Gamma(k+2) }))
	return b.shift(b.shiftLeft, rounded, b.mantissa()), rest
}

// exp clamps to where the scale is exactly zero or infinite.
func (b *body) exp(x value) value {
	scale, rest := b.exponential(b.clamp(x, -b.bias()*math.Ln2, (b.bias()+1)*math.Ln2))
	return b.do(mul, scale, b.do(add, rest, b.number(1)))
}

// In single precision, tanh(x)/x is a ratio of polynomials in x², fitted for the
// least relative error (1.2e-8) up to 8.5.
var tanhFit = [2][5]float64{
	{1, 0.134158597, 0.00353707884, 2.12993889e-05, 1.43330302e-08},
	{1, 0.46749186, 0.0260344922, 0.000335377284, 8.17189073e-07},
}

func (b *body) tanh(x value) value {
	if b.size == 4 {
		x = b.clamp(x, -8.5, 8.5)
		square := b.do(mul, x, x)
		side := func(i int) value { return b.series(square, 5, func(k float64) float64 { return tanhFit[i][int(k)] }) }
		return b.do(div, b.do(mul, x, side(0)), side(1))
	}
	scale, rest := b.exponential(b.clamp(b.do(add, x, x), -40, 40))
	expm1 := b.fma(scale, rest, b.do(sub, scale, b.number(1)))
	return b.do(div, expm1, b.do(add, expm1, b.number(2)))
}

// log splits x into 2^e * m with m near 1, and sums the series of 2 atanh((m-1)/(m+1)).
func (b *body) log(x value) value {
	low := b.bitsOf(math.Sqrt2 / 2)
	integers := math.Ldexp(1, b.mantissa())
	shifted := b.do(addBits, x, b.bits(b.bitsOf(1)-low))
	e := b.do(sub, b.do(or, b.shift(b.shiftRight, shifted, b.mantissa()), b.number(integers)), b.number(integers+b.bias()))
	m := b.do(addBits, b.do(and, shifted, b.bits(1<<b.mantissa()-1)), b.bits(low))
	s := b.do(div, b.do(sub, m, b.number(1)), b.do(add, m, b.number(1)))
	sum := b.series(b.do(mul, s, s), pick(b.file, 5, 11), func(k float64) float64 { return 2 / (2*k + 1) })
	y := b.fma(e, b.number(math.Ln2), b.do(mul, s, sum))
	y = b.where(b.number(0), x, y, b.number(math.Inf(-1)))
	y = b.where(x, b.number(0), b.number(math.NaN()), y)
	return b.where(x, b.number(math.Inf(1)), y, x)
}

// sine returns sin(x + phase*π).
func (b *body) sine(x value, phase float64) value {
	rounded := b.do(add, b.fma(x, b.number(1/math.Pi), b.number(phase)), b.number(b.rounder()))
	n := b.do(sub, b.do(sub, rounded, b.number(b.rounder())), b.number(phase))
	r := b.reduce(x, n, math.Pi, 1.2246467991473532e-16)
	sum := b.series(b.do(mul, r, r), pick(b.file, 7, 11), func(k float64) float64 { return math.Pow(-1, k) / math.Gamma(2*k+2) })
	return b.do(xor, b.do(mul, r, sum), b.shift(b.shiftLeft, rounded, 8*b.size-1))
}
