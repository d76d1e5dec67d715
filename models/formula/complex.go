package formula

import (
	"errors"
	"fmt"
	"math"

	"github.com/aas-pinn/aas/graph"
)

// SetComplex names a complex scalar.
func (s *Scope) SetComplex(name string, re, im *graph.Node) {
	s.values[name] = joined(scalar(re), scalar(im))
}

// EnableComplex makes i the imaginary unit, unless the name is taken.
func (s *Scope) EnableComplex() {
	if !s.knows("i") {
		s.SetComplex("i", s.graph.Const(0), s.graph.Const(1))
	}
}

func joined(re, im value) value {
	re.imaginary = im.nodes
	re.order = max(re.order, im.order)
	return re
}

func (v value) isComplex() bool { return v.imaginary != nil }

func (v value) re() value {
	v.imaginary = nil
	return v
}

func (v value) im() value {
	if !v.isComplex() {
		return v.apply(func(n node) node { return n.Graph().Const(0) })
	}
	v.nodes, v.imaginary = v.imaginary, nil
	return v
}

// linearly applies a linear operator to both parts of a value.
func linearly(v value, operator func(value) (value, error)) (value, error) {
	re, err := operator(v.re())
	if err != nil || !v.isComplex() {
		return re, err
	}
	im, err := operator(v.im())
	return joined(re, im), err
}

// pair is one complex number.
type pair struct{ re, im node }

func (a pair) add(b pair) pair { return pair{a.re.Add(b.re), a.im.Add(b.im)} }

func (a pair) scale(c float64) pair { return pair{a.re.Scale(c), a.im.Scale(c)} }

func (a pair) sub(b pair) pair { return a.add(b.scale(-1)) }

func (a pair) mul(b pair) pair {
	return pair{a.re.Mul(b.re).Sub(a.im.Mul(b.im)), a.re.Mul(b.im).Add(a.im.Mul(b.re))}
}

func (a pair) squaredSize() node { return a.re.Square().Add(a.im.Square()) }

func (a pair) conj() pair { return pair{a.re, a.im.Neg()} }

func (a pair) timesI() pair { return pair{a.im.Neg(), a.re} }

func (a pair) div(b pair) pair {
	product := a.mul(b.conj())
	return pair{product.re.Div(b.squaredSize()), product.im.Div(b.squaredSize())}
}

func (a pair) exp() pair { return pair{a.re.Exp().Mul(a.im.Cos()), a.re.Exp().Mul(a.im.Sin())} }

func (a pair) log() pair { return pair{a.squaredSize().Log().Scale(0.5), atan2(a.im, a.re)} }

func (a pair) cosh() pair { return a.exp().add(a.scale(-1).exp()).scale(0.5) }

func (a pair) sinh() pair { return a.exp().sub(a.scale(-1).exp()).scale(0.5) }

// pow multiplies for a small whole exponent, and otherwise takes the principal branch.
func (a pair) pow(b pair) pair {
	const mostFactors = 16
	n := b.re.Number
	if b.re.Op != graph.Const || !b.im.Is(0) || n != math.Trunc(n) || n < 1 || n > mostFactors {
		return a.log().mul(b).exp()
	}
	product := a
	for range int(n) - 1 {
		product = product.mul(a)
	}
	return product
}

var complexOperators = map[string]func(a, b pair) pair{"+": pair.add, "-": pair.sub, "*": pair.mul, "/": pair.div, "^": pair.pow, "**": pair.pow}

var complexFunctions = map[string]func(pair) pair{
	"exp": pair.exp, "log": pair.log, "cosh": pair.cosh, "sinh": pair.sinh, "conj": pair.conj,
	"sqrt": func(a pair) pair { return a.log().scale(0.5).exp() },
	"cos":  func(a pair) pair { return a.timesI().cosh() },
	"sin":  func(a pair) pair { return a.timesI().sinh().timesI().scale(-1) },
}

// combineComplex is combine for complex values.
func combineComplex(a, b value, f func(a, b pair) pair) (value, error) {
	v, err := combine(a, b, func(first, _ node) node { return first })
	aIm, bIm := a.im(), b.im()
	for k := range v.nodes {
		z := f(pair{a.component(k), aIm.component(k)}, pair{b.component(k), bIm.component(k)})
		v.nodes[k] = z.re
		v.imaginary = append(v.imaginary, z.im)
	}
	return v, err
}

// callComplex calls a function of which some argument is complex.
func (s *Scope) callComplex(name string, args []value) (value, error) {
	if f, ok := complexFunctions[name]; ok {
		return combineComplex(args[0], args[0], func(a, _ pair) pair { return f(a) })
	}
	switch name {
	case "real", "imag":
		return functions[name].call(s, args)
	case "abs":
		return combine(args[0].re(), args[0].im(), func(re, im node) node { return pair{re, im}.squaredSize().Sqrt() })
	case "d", "grad", "div", "lap", "dn", "sum":
		return linearly(args[0], func(v value) (value, error) { return functions[name].call(s, append([]value{v}, args[1:]...)) })
	case "dot":
		products, err := combineComplex(args[0], args[1], pair.mul)
		if err != nil {
			return products, err
		}
		return s.callComplex("sum", []value{products})
	case "where":
		if args[0].isComplex() {
			return value{}, errors.New("the condition of where must be real")
		}
		re, reErr := where(s, []value{args[0], args[1].re(), args[2].re()})
		im, imErr := where(s, []value{args[0], args[1].im(), args[2].im()})
		return joined(re, im), errors.Join(reErr, imErr)
	}
	return value{}, fmt.Errorf("%s takes no complex argument; use real, imag or abs", name)
}
