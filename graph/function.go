package graph

import (
	"fmt"
	"slices"
)

// Function is a function of some inputs about which nothing is known. Its value,
// and each derivative that a graph takes of it, is an input of its own. An
// equation written with it shows which derivatives it holds, and its Derivative
// in one of them is that one's coefficient in the linearised equation.
type Function struct {
	Partials []Partial // the value first, then the derivatives taken so far

	name      string
	arguments []*Node
}

// Partial is one derivative of a Function.
type Partial struct {
	*Node
	Orders []int // in each argument
}

// Function declares a function of inputs that have one column each.
func (g *Graph) Function(name string, arguments []*Node) *Function {
	f := &Function{name: name, arguments: arguments}
	f.partial(make([]int, len(arguments)))
	return f
}

// Value returns the function itself.
func (f *Function) Value() *Node { return f.Partials[0].Node }

func (f *Function) partial(orders []int) *Node {
	for _, p := range f.Partials {
		if slices.Equal(p.Orders, orders) {
			return p.Node
		}
	}
	n := f.arguments[0].graph.Input(fmt.Sprint(f.name, orders), 1)
	n.derive = func(x *Node) *Node {
		argument := slices.Index(f.arguments, x)
		if argument < 0 {
			return n.graph.Const(0)
		}
		raised := slices.Clone(orders)
		raised[argument]++
		return f.partial(raised)
	}
	f.Partials = append(f.Partials, Partial{n, orders})
	return n
}
