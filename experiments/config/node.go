package config

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/aas-pinn/aas/models/input"
)

type kind int

const (
	scalar kind = iota
	list
	mapping
	edit // the rest of the path of an override in text, and its value in items[0]
)

// node is a YAML value with aliases and merge keys expanded. It is never null.
type node struct {
	kind     kind
	at       string
	text     string
	items    []*node
	entries  input.Map[*node]
	override bool // comes from --set or a grid, not from a file
}

type entry = input.Entry[*node]

func (n *node) errorf(format string, args ...any) error { return input.Errorf(n.at, format, args...) }

// get returns the value of key, or nil.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	value, _ := n.entries.Get(key)
	return value
}

func (n *node) without(key string) input.Map[*node] {
	return slices.DeleteFunc(slices.Clone(n.entries), func(e entry) bool { return e.Key.Value == key })
}

// String describes n in a message.
func (n *node) String() string {
	switch n.kind {
	case scalar:
		return fmt.Sprintf("%.60q", n.text)
	case list:
		return fmt.Sprintf("a list of %d", len(n.items))
	}
	return "a mapping"
}

// yaml writes n in block style, and lists of plain words and numbers on one line.
func (n *node) yaml() []byte {
	if n == nil {
		return nil
	}
	return emit(n.syntax(asFloat))
}

// line writes n in flow style.
func (n *node) line() string {
	syntax := n.syntax(func(text string) string { return text })
	syntax.Style |= yaml.FlowStyle
	return strings.TrimSuffix(string(emit(syntax)), "\n")
}

func emit(syntax *yaml.Node) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(syntax); err != nil {
		panic(err) // syntax builds only valid trees, and a Buffer takes any write
	}
	return []byte(escapeSpaces.Replace(out.String()))
}

func (n *node) syntax(spell func(string) string) *yaml.Node {
	switch n.kind {
	case scalar:
		return scalarSyntax(spell(n.text))
	case list:
		out := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range n.items {
			out.Content = append(out.Content, item.syntax(spell))
			if item.kind != scalar || strings.ContainsAny(item.text, "=,") {
				out.Style = 0
			}
		}
		return out
	}
	out := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range n.entries {
		out.Content = append(out.Content, scalarSyntax(e.Key.Value), e.Value.syntax(spell))
	}
	return out
}

var withExponent = regexp.MustCompile(`^([-+]?\d+)(?:\.(\d*))?[eE]([-+]?)(\d+)$`)

// asFloat gives a number with an exponent the point and the sign without which YAML 1.1, as in PyYAML, takes it for text.
func asFloat(text string) string {
	parts := withExponent.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	return parts[1] + "." + cmp.Or(parts[2], "0") + "e" + cmp.Or(parts[3], "+") + parts[4]
}

// scalarSyntax quotes what this package would read differently without quotes.
// The YAML encoder quotes what YAML itself would.
func scalarSyntax(text string) *yaml.Node {
	out := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(text, "\uFFFD")}
	unusual := func(r rune) bool { return (r < ' ' || r > '~') && !unicode.IsLetter(r) }
	if out.ShortTag() == nullTag || text == "<<" || opened(text) != 0 || strings.ContainsFunc(text, unusual) {
		out.Style = yaml.DoubleQuotedStyle
	}
	return out
}
