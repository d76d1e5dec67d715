package formula

import (
	"errors"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/models/input"
)

func testScope() *Scope {
	g := graph.New()
	s := NewScope(g)
	for _, name := range []string{"x", "y", "t"} {
		s.SetCoordinate(name, g.Input(name, 1))
	}
	s.Space, s.Normal = []*graph.Node{s.coordinates["x"], s.coordinates["y"]}, []*graph.Node{g.Const(0.6), g.Const(0.8)}
	s.SetVector("r", s.Space)
	for name, text := range map[string]string{"u": "x^3*sin(y)*t", "a": "b + 1", "b": "2*a", "broken": "x +"} {
		s.Define(name, input.Text{Value: text, At: "f.yaml:9"})
	}
	return s
}

func TestValues(t *testing.T) {
	const x, y, time = 0.7, -0.4, 2.0
	sin, cos := math.Sincos(y)
	for text, want := range map[string]float64{
		"1/2 + 2^-1 + 1e-3 + .5": 1.501, "-x^2": -x * x, "2^3^2": 512, "x**2*pi": x * x * math.Pi, "y^3 + y^-2": y*y*y + 1/(y*y),
		"x^y": math.Pow(x, y), "x^1.5": math.Pow(x, 1.5), "tan(x) + sinh(y) + cosh(y)": math.Tan(x) + math.Sinh(y) + math.Cosh(y),
		"log(x) + sqrt(x) + atan(y)": math.Log(x) + math.Sqrt(x) + math.Atan(y), "abs(y) + sign(y)": -y - 1,
		"min(x, y, t) + 10*max(r)": y + 10*x, "sum(r^2) + prod(r)": x*x + y*y + x*y, "dot([1, 2], r - 1)": x - 1 + 2*(y-1),
		"atan2(y, x)": math.Atan2(y, x), "atan2(x, y)": math.Atan2(x, y), "atan2(y, -x)": math.Atan2(y, -x), "atan2(-x, y)": math.Atan2(-x, y),
		"u_x": 3 * x * x * sin * time, "u_xxy": 6 * x * cos * time, "d(u, t, x)": 3 * x * x * sin, "d(abs(y), y)": -1,
		"lap(u)": (6*x - x*x*x) * sin * time, "div(t*grad(u))": (6*x - x*x*x) * sin * time * time, "lap(lap(u))": (x*x*x - 12*x) * sin * time,
		"d(sign(y)*x, x)": -1, "dn(u)": (0.6*3*x*x*sin + 0.8*x*x*x*cos) * time,
	} {
		s := testScope()
		n, err := s.Scalar(input.Text{Value: text})
		if err != nil {
			t.Fatal(err)
		}
		p, err := s.graph.Compile(append(s.Space, s.coordinates["t"]), []*graph.Node{n}, nil)
		if err != nil {
			t.Fatal(err)
		}
		out, _ := graphtest.Run(graph.Tape(s.graph, graph.Float64), p, nil, [][]float64{{x}, {y}, {time}})
		graphtest.Close(t, text, out[0], []float64{want}, 1e-13)
	}
}

var faults = map[string]string{
	"2x": "with *", "2 x": "with *", "2(x+1)": "with *", "(x)(y)": "with *", "2exp(x)": "with *", "x²": "with ^", "x//2": "one /", "x % 2": "no meaning",
	"−x": "minus sign", "u''": "u_x", "x ≤ 1": "<=", "x ? 1 : 2": "no meaning", "x == 1": "only once", "x.y": "no meaning", "": "missing", "sin(x": "parentheses",
	"x y": "unexpected", "sine(x)": `did you mean "sin`, "u(x)": "not a function", "sin(x, y)": "2 arguments", "pii": `did you mean "pi"`,
	"u_z": "not a coordinate", "d(u, 2)": "single coordinates", "a": "a → b → a", "broken": "f.yaml:9", "1/0": "not a finite", "x*log(0)": "not a finite",
	"r": "vector of 2", "r + [1, 2, 3]": "do not combine", "grad(r)": "scalar", "div(x)": "2 components", "u_xxxxxxx": "order 6", "1 + manufactured": "whole right side",
	strings.Repeat("-", 300) + "x": "nest", strings.Repeat("x+", 6000) + "x": "characters",
}

func TestComplexArithmeticMatchesTheLibrary(t *testing.T) {
	z := complex(0.3, -0.7)
	for text, want := range map[string]complex128{
		"z^3 - 2/z": z*z*z - 2/z, "z^-1.5": cmplx.Pow(z, -1.5), "2^z": cmplx.Pow(2, z), "conj(z)*exp(z)": cmplx.Conj(z) * cmplx.Exp(z),
		"sin(z)": cmplx.Sin(z), "cos(z)": cmplx.Cos(z), "sinh(z)": cmplx.Sinh(z), "cosh(z)": cmplx.Cosh(z), "sqrt(-z)": cmplx.Sqrt(-z),
		"log(z)": cmplx.Log(z), "i*abs(z)": complex(0, cmplx.Abs(z)), "dot([z, 1], [i, z])": z*1i + z, "where(real(z) > 0, z, 1)": z,
	} {
		g := graph.New()
		scope := NewScope(g)
		scope.EnableComplex()
		scope.SetComplex("z", g.Const(real(z)), g.Const(imag(z)))
		parts, err := scope.Vector(input.Text{Value: text})
		if err != nil || len(parts) != 2 || cmplx.Abs(complex(parts[0].Number, parts[1].Number)-want) > 1e-12 {
			t.Errorf("%s gives %v, want %v", text, err, want)
		}
	}
}

func TestFaultsAreLocatedAndExplained(t *testing.T) {
	for text, want := range faults {
		_, err := testScope().Scalar(input.Text{Value: text, At: "f.yaml:3"})
		if _, ok := errors.AsType[*input.Error](err); !ok || !strings.HasPrefix(err.Error(), "f.yaml:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzEquations(f *testing.F) {
	for text := range faults {
		f.Add("lap(u) + dot(r, grad(u))^2 = " + text[:min(len(text), 40)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := testScope()
		equations, err := s.Equations(input.Text{Value: text}, func() (*Scope, error) { return s, nil })
		if _, located := errors.AsType[*input.Error](err); !located && (err != nil || len(equations) == 0) {
			t.Errorf("%q gives %d equations and %v", text, len(equations), err)
		}
	})
}
