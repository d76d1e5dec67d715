package config

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/aas-pinn/aas/models/input"
)

// Limits on a document once its aliases are expanded.
const (
	maxValues    = 200_000
	maxTextBytes = 4 << 20
	maxDepth     = 32
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
)

// expander turns the parser's syntax tree into nodes.
type expander struct {
	locate        func(line int) string
	override      bool
	values, bytes int
}

func (x *expander) expand(syntax *yaml.Node, depth int) (*node, error) {
	n := &node{at: x.locate(syntax.Line), text: syntax.Value, override: x.override}
	x.values++
	x.bytes += len(syntax.Value)
	switch {
	case x.values > maxValues || x.bytes > maxTextBytes:
		return nil, n.errorf("with its aliases expanded, the YAML passes the limit of %d values or %d MiB", maxValues, maxTextBytes>>20)
	case depth > maxDepth:
		return nil, n.errorf("values and aliases nest deeper than the limit of %d", maxDepth)
	case syntax.Style&yaml.TaggedStyle != 0:
		return nil, n.errorf("the YAML tag %s is not supported; quote a value that starts with !", syntax.Tag)
	case syntax.Kind == yaml.AliasNode:
		return x.expand(syntax.Alias, depth+1)
	case syntax.Kind == yaml.SequenceNode:
		return n, x.list(n, syntax, depth+1)
	case syntax.Kind == yaml.MappingNode:
		return n, x.mapping(n, syntax, depth+1)
	case syntax.ShortTag() == nullTag:
		return nil, n.errorf("a value is missing")
	case isPlain(syntax) && strings.IndexAny(n.text, "“”„‘’«") == 0:
		return nil, n.errorf(`%v starts with a typographic quote; use " or '`, n)
	case isPlain(syntax) && strings.ContainsRune(n.text, utf8.RuneError):
		return nil, n.errorf("%v is not UTF-8; save the file in that encoding", n)
	}
	return n, nil
}

func (x *expander) list(n *node, syntax *yaml.Node, depth int) error {
	n.kind = list
	for rest := syntax.Content; len(rest) > 0; {
		var item *node
		var err error
		item, rest, err = x.value(syntax, rest, depth)
		if err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	return nil
}

func (x *expander) mapping(n *node, syntax *yaml.Node, depth int) error {
	n.kind = mapping
	var merged []*node
	seen := map[string]string{}
	for rest := syntax.Content; len(rest) > 0; {
		keySyntax := rest[0]
		key, err := x.key(keySyntax, rest[1], depth)
		if err != nil {
			return err
		}
		if first, ok := seen[key.Value]; ok {
			return key.Errorf("duplicate key %q; the first is at %s", key.Value, first)
		}
		seen[key.Value] = key.At
		var value *node
		value, rest, err = x.value(syntax, rest[1:], depth)
		if err != nil {
			return err
		}
		if value.kind != scalar {
			value.at = key.At // a section starts at its key
		}
		switch {
		case keySyntax.ShortTag() != mergeTag:
			n.entries = append(n.entries, entry{Key: key, Value: value})
		case value.kind == list:
			merged = value.items
		default:
			merged = []*node{value}
		}
	}
	return n.inherit(merged, seen)
}

// inherit adds the entries of the mappings that << names, unless their keys have been seen.
// They go first, as a base does, so that the mapping's own keys apply last.
func (n *node) inherit(merged []*node, seen map[string]string) error {
	var inherited []entry
	for _, other := range merged {
		if other.kind != mapping {
			return other.errorf("<< merges only mappings, not %v", other)
		}
		for _, e := range other.entries {
			if _, ok := seen[e.Key.Value]; !ok {
				seen[e.Key.Value] = e.Key.At
				inherited = append(inherited, e)
			}
		}
	}
	n.entries = append(inherited, n.entries...)
	return nil
}

func (x *expander) key(syntax, value *yaml.Node, depth int) (input.Text, error) {
	n, err := x.expand(syntax, depth)
	if err != nil {
		return input.Text{}, err
	}
	if n.kind != scalar {
		return input.Text{}, n.errorf("a key must be a name, not %v", n)
	}
	if value.ShortTag() == nullTag {
		hint := spacingHint(n)
		if strings.IndexAny(n.text, "0123456789") == 0 {
			hint = "; write decimals with a point, and thousands without a comma"
		}
		return input.Text{}, n.errorf("%v has no value%s", n, hint)
	}
	return input.Text{Value: n.text, At: n.at}, nil
}

// value expands the first of the remaining children of parent. Inside brackets
// YAML splits max(x, y) at the comma, into further items or into keys without
// values; value joins these again.
func (x *expander) value(parent *yaml.Node, children []*yaml.Node, depth int) (n *node, rest []*yaml.Node, err error) {
	n, err = x.expand(children[0], depth)
	rest = children[1:]
	if err != nil || parent.Style&yaml.FlowStyle == 0 || !isPlain(children[0]) {
		return n, rest, err
	}
	parts := []string{n.text}
	for open := opened(n.text); open > 0; {
		inMapping := parent.Kind == yaml.MappingNode
		if len(rest) == 0 || !isPlain(rest[0]) || inMapping && rest[1].ShortTag() != nullTag {
			return nil, nil, n.errorf("a parenthesis in %v is not closed", n)
		}
		parts = append(parts, rest[0].Value)
		open += opened(rest[0].Value)
		x.bytes += len(rest[0].Value) + len(", ")
		rest = rest[1:]
		if inMapping {
			rest = rest[1:]
		}
	}
	n.text = strings.Join(parts, ", ")
	return n, rest, nil
}

func isPlain(syntax *yaml.Node) bool { return syntax.Kind == yaml.ScalarNode && syntax.Style == 0 }

// opened counts the parentheses that text leaves open.
func opened(text string) int { return strings.Count(text, "(") - strings.Count(text, ")") }

// spacingHint explains a scalar that was meant as a key and its value.
func spacingHint(n *node) string {
	if n.kind == scalar && strings.ContainsAny(n.text, ":=") {
		return "; write key: value, with a space after the colon"
	}
	return ""
}
