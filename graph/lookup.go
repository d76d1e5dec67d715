package graph

import "slices"

// Table is a function that Go code evaluates, with its derivatives. Its values may change between runs of a program.
type Table interface {
	// Evaluate writes a derivative, of some order in each argument, at points given
	// as a column for each argument. Several threads may call it at once.
	Evaluate(orders []int, x [][]float64, values []float64)
}

// Stepwise is a Table that is constant between its jumps.
type Stepwise interface {
	Table
	Stepwise()
}

// lookup is one derivative of a table.
type lookup struct {
	table  Table
	orders []int
}

// Lookup returns the value of a table, whose arguments have one column each.
func (g *Graph) Lookup(table Table, arguments ...*Node) *Node {
	return g.lookup(lookup{table, make([]int, len(arguments))}, arguments)
}

func (g *Graph) lookup(l lookup, arguments []*Node) *Node {
	index := slices.IndexFunc(g.lookups, func(other lookup) bool { return other.table == l.table && slices.Equal(other.orders, l.orders) })
	if index < 0 {
		index = len(g.lookups)
		g.lookups = append(g.lookups, l)
	}
	return g.share(Node{Op: Lookup, Args: arguments, Width: 1, Offset: index})
}

// Table returns the table of a Lookup, and the orders of its derivative.
func (n *Node) Table() (Table, []int) {
	l := n.graph.lookups[n.Offset]
	return l.table, l.orders
}

// lookupSlope returns the derivative of a Lookup in its i'th argument.
func (n *Node) lookupSlope(i int) *Node {
	table, orders := n.Table()
	if _, ok := table.(Stepwise); ok {
		return n.graph.Const(0)
	}
	raised := slices.Clone(orders)
	raised[i]++
	return n.graph.lookup(lookup{table, raised}, n.Args)
}
