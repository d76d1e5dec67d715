// Package formula turns the text of formulas and equations into graph nodes.
package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
)

// Manufactured, as a whole right-hand side, stands for the left-hand side at the exact solution.
const Manufactured = "manufactured"

// Scope gives names their meaning.
type Scope struct {
	Space    []*graph.Node // the coordinates that grad, div and lap act on
	Normal   []*graph.Node // the outward normal, for dn
	Operands []Operand     // of every derivative so far, for those who look for jumps

	Regions  []string                            // their names
	Region   *graph.Node                         // the index of a point's own among them
	Outside  *Scope                              // on a region's border, that of the other side
	Nonlocal func(Nonlocal) (*graph.Node, error) // gives integrals and values at points; nil if they have no meaning here

	graph       *graph.Graph
	coordinates map[string]*graph.Node
	values      map[string]value
	definitions map[string]input.Text
	tables      map[string]Table
	continuous  *[]Continuous // where they are being collected
	open        []string      // the definitions being worked out
	depth       int
}

// value is a scalar or a vector, real or complex.
type value struct {
	nodes     []*graph.Node
	imaginary []*graph.Node // nil for a real value
	vector    bool
	order     int // of the highest derivative in it
}

// Operand is a formula of which a derivative was taken.
type Operand struct {
	*graph.Node
	In *graph.Node // the coordinate
}

func scalar(n *graph.Node) value { return value{nodes: []*graph.Node{n}} }

// NewScope returns a scope that knows pi.
func NewScope(g *graph.Graph) *Scope {
	pi := scalar(g.Const(math.Pi))
	return &Scope{
		graph:       g,
		coordinates: map[string]*graph.Node{},
		values:      map[string]value{"pi": pi, "π": pi},
		definitions: map[string]input.Text{},
		tables:      map[string]Table{},
	}
}

// Set names a scalar.
func (s *Scope) Set(name string, n *graph.Node) { s.values[name] = scalar(n) }

// SetDefault names a scalar, unless the name is taken.
func (s *Scope) SetDefault(name string, n *graph.Node) {
	if !s.knows(name) {
		s.Set(name, n)
	}
}

// SetVector names a vector.
func (s *Scope) SetVector(name string, n []*graph.Node) {
	s.values[name] = value{nodes: n, vector: true}
}

// SetCoordinate names an input in which formulas may take derivatives.
func (s *Scope) SetCoordinate(name string, n *graph.Node) { s.Set(name, n); s.coordinates[name] = n }

// SetTable names a table, which hides any function of that name.
func (s *Scope) SetTable(name string, t Table) { s.tables[name] = t }

// SetFrom names the value that a formula has in another scope. It must be a scalar, and real unless it may be complex.
func (s *Scope) SetFrom(name string, other *Scope, text input.Text, mayBeComplex bool) error {
	v, err := other.formula(text.Value)
	switch {
	case err != nil:
	case len(v.nodes) != 1:
		err = fmt.Errorf("this is a vector of %d components, where one value is needed", len(v.nodes))
	case mayBeComplex:
		s.SetComplex(name, v.nodes[0], v.im().nodes[0])
	case v.isComplex():
		err = errComplex
	default:
		s.Set(name, v.nodes[0])
	}
	return locate(text, err)
}

var errComplex = errors.New("this is complex, where a real value is needed; use real, imag or abs")

// Define names a formula, which is worked out when first used.
func (s *Scope) Define(name string, text input.Text) { s.definitions[name] = text }

// CheckName refuses what a formula could not refer to.
func CheckName(name input.Text) error {
	tree, err := parse(name.Value)
	if id, ok := tree.(*ast.IdentifierNode); err != nil || !ok || id.Value != name.Value {
		return name.Errorf("%q cannot be a name; use a letter, then letters, digits or _, and no reserved word", name.Value)
	}
	if name.Value == "pi" || name.Value == "π" || name.Value == Manufactured {
		return name.Errorf("%q already has a meaning in formulas", name.Value)
	}
	return nil
}

// Vector returns the components of a formula: one, if it is a real scalar. The imaginary parts follow the real ones.
func (s *Scope) Vector(text input.Text) ([]*graph.Node, error) {
	nodes, _, err := s.Labelled(text)
	return nodes, err
}

// Labelled is Vector, with what tells each component from the others, such as "[2]" or ".imag".
func (s *Scope) Labelled(text input.Text) (nodes []*graph.Node, labels []string, err error) {
	v, err := s.formula(text.Value)
	return slices.Concat(v.nodes, v.imaginary), v.labels("[%d]", "."), locate(text, err)
}

// labels names the components of a value, by a format for their numbers and a mark before real and imag.
func (v value) labels(format, mark string) (labels []string) {
	parts := []string{""}
	if v.isComplex() {
		parts = []string{mark + "real", mark + "imag"}
	}
	for _, part := range parts {
		for i := range v.nodes {
			number := ""
			if len(v.nodes) > 1 {
				number = fmt.Sprintf(format, i+1)
			}
			labels = append(labels, number+part)
		}
	}
	return labels
}

// Scalar returns the node of a formula.
func (s *Scope) Scalar(text input.Text) (*graph.Node, error) {
	one := NewScope(s.graph)
	if err := one.SetFrom("value", s, text, false); err != nil {
		return nil, err
	}
	return one.values["value"].nodes[0], nil
}

// Number returns the value of a constant formula.
func (s *Scope) Number(text input.Text) (float64, error) {
	n, err := s.Scalar(text)
	if err != nil {
		return 0, err
	}
	if n.Op != graph.Const {
		return 0, locate(text, errors.New("this must be a constant"))
	}
	return n.Number, nil
}

// locate ties an error to a formula, unless it belongs to a definition that the formula uses.
func locate(text input.Text, err error) error {
	if located := (*input.Error)(nil); err == nil || errors.As(err, &located) {
		return err
	}
	shown := []rune(strings.TrimSpace(text.Value))
	if len(shown) > 80 {
		shown = append(shown[:77], []rune("...")...)
	}
	return text.Errorf("in %q: %v", string(shown), err)
}

func (s *Scope) formula(source string) (value, error) {
	tree, err := parse(source)
	if err != nil {
		return value{}, err
	}
	return s.evaluate(tree)
}

func (s *Scope) knows(name string) bool {
	_, defined := s.definitions[name]
	return defined || s.values[name].nodes != nil
}

func (s *Scope) lookup(name string) (value, error) {
	if v, ok := s.values[name]; ok {
		return v, nil
	}
	if text, ok := s.definitions[name]; ok {
		if i := slices.Index(s.open, name); i >= 0 {
			return value{}, fmt.Errorf("the definitions are circular: %s → %s", strings.Join(s.open[i:], " → "), name)
		}
		s.open = append(s.open, name)
		v, err := s.formula(text.Value)
		s.open = s.open[:len(s.open)-1]
		if err == nil {
			s.values[name] = v
		}
		return v, locate(text, err)
	}
	if _, ok := s.tables[name]; ok {
		return value{}, fmt.Errorf("the table %s is a function; give it its arguments, as in %s(x)", name, name)
	}
	if i := strings.LastIndex(name, "_"); i > 0 && i+1 < len(name) && s.knows(name[:i]) {
		return s.subscripted(name[:i], name[i+1:])
	}
	if name == Manufactured {
		return value{}, errors.New("manufactured may stand only as the whole right side of an equation")
	}
	known := slices.Sorted(maps.Keys(s.values))
	known = slices.DeleteFunc(slices.AppendSeq(known, maps.Keys(s.definitions)), func(k string) bool { return k == "π" })
	slices.Sort(known)
	return value{}, fmt.Errorf("%q is not declared%s", name, input.Suggest(name, slices.Compact(known)))
}

// subscripted reads a derivative such as u_xy, taking the longest coordinate name each time.
func (s *Scope) subscripted(name, subscript string) (value, error) {
	v, err := s.lookup(name)
	for subscript != "" && err == nil {
		end := len(subscript)
		for end > 0 && s.coordinates[subscript[:end]] == nil {
			end--
		}
		if end == 0 {
			return v, s.notCoordinate(subscript)
		}
		v, err = s.partial(v, s.coordinates[subscript[:end]])
		subscript = subscript[end:]
	}
	return v, err
}

func (s *Scope) notCoordinate(name string) error {
	return fmt.Errorf("cannot take a derivative in %q, which is not a coordinate%s", name, input.Suggest(name, slices.Sorted(maps.Keys(s.coordinates))))
}
