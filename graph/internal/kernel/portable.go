package kernel

import (
	"math"
	"unsafe"
)

// portable returns the kernels in plain Go, with vectors of one Line.
func portable[T Float]() *Kernels {
	k := &Kernels{
		Name: "portable", Size: int(unsafe.Sizeof(T(0))), Vector: Line,
		functions: [functionCount]routine{
			Recip: each[T](func(x float64) float64 { return 1 / x }),
			Sqrt:  each[T](math.Sqrt), Exp: each[T](math.Exp), Log: each[T](math.Log),
			Sin: each[T](math.Sin), Cos: each[T](math.Cos), Tanh: each[T](math.Tanh),
			Pow: power[T], Where: where[T], Moments: moments[T],
		},
		polynomials: map[degrees]routine{},
		products:    make([][maxRows]routine, 1),
		transpose:   transpose[T],
	}
	for code := range 64 {
		shape := degrees{code / 16, code / 4 % 4, code % 4}
		k.polynomials[shape] = func(c *Call) { polynomial[T](c, shape) }
	}
	for i := range maxRows {
		k.products[0][i] = func(c *Call) { product[T](c, (i+1)*c.count) }
	}
	return k
}

// lines views n lines at an offset from p.
func lines[T Float](p unsafe.Pointer, offset, n int) []T {
	return unsafe.Slice((*T)(unsafe.Add(p, offset)), n*Line/int(unsafe.Sizeof(T(0))))
}

func array[T Float](c *Call, i int) []T { return lines[T](c.pointers[i], 0, c.count) }

func coefficient[T Float](c *Call, i int) T { return *(*T)(unsafe.Pointer(&c.coefficients[i])) }

func each[T Float](f func(float64) float64) routine {
	return func(c *Call) {
		result := array[T](c, 0)
		for i, x := range array[T](c, 1) {
			result[i] = T(f(float64(x)))
		}
	}
}

func power[T Float](c *Call) {
	result := array[T](c, 0)
	exponent := float64(coefficient[T](c, 0))
	for i, x := range array[T](c, 1) {
		result[i] = T(math.Pow(float64(x), exponent))
	}
}

func where[T Float](c *Call) {
	result := array[T](c, 0)
	limit := array[T](c, 2)
	below := array[T](c, 3)
	otherwise := array[T](c, 4)
	for i, x := range array[T](c, 1) {
		if x < limit[i] {
			result[i] = below[i]
		} else {
			result[i] = otherwise[i]
		}
	}
}

func moments[T Float](c *Call) {
	result := array[T](c, 0)
	first := array[T](c, 2)
	second := array[T](c, 3)
	for i, g := range array[T](c, 1) {
		first[i] += coefficient[T](c, 0) * (g - first[i])
		second[i] += coefficient[T](c, 1) * (g*g - second[i])
		result[i] = coefficient[T](c, 3) * first[i] / (T(math.Sqrt(float64(second[i]))) + coefficient[T](c, 2))
	}
}

func polynomial[T Float](c *Call, shape degrees) {
	var factors [6][]T
	for f := range shape[0] + shape[1] + shape[2] {
		factors[f] = array[T](c, 1+f)
	}
	result := array[T](c, 0)
	for i := range result {
		sum, rest := coefficient[T](c, 3), factors[:]
		for t, degree := range shape {
			term := coefficient[T](c, t) // zero for a term that is absent
			for _, factor := range rest[:degree] {
				term *= factor[i]
			}
			sum, rest = sum+term, rest[degree:]
		}
		result[i] = sum
	}
}

func product[T Float](c *Call, rows int) {
	for i := range rows {
		sum := lines[T](c.pointers[0], i*c.cRow, 1)
		if c.accumulate == 0 {
			clear(sum)
		}
		for s := c.segments; s.A != nil; s = (*Segment)(unsafe.Add(unsafe.Pointer(s), unsafe.Sizeof(*s))) {
			for k := range c.depth {
				a := *(*T)(unsafe.Add(s.A, c.aOffset+i*c.aRow+k*c.aStep))
				for j, b := range lines[T](c.pointers[4], s.BOffset+k*c.bStep, 1) {
					sum[j] += a * b
				}
			}
		}
	}
}

func transpose[T Float](c *Call) {
	size := int(unsafe.Sizeof(T(0)))
	for i := range c.count * Line / size {
		for j, x := range lines[T](c.pointers[1], i*c.aRow, 1) {
			*(*T)(unsafe.Add(c.pointers[0], j*c.cRow+i*size)) = x
		}
	}
}
