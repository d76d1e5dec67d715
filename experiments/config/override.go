package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// parseOverrides turns each path=value into a top-level key and an edit below
// it. One that is a point of the sweep's grid is located there.
func parseOverrides(sets []string, sweep Sweep) (input.Map[*node], error) {
	var overrides input.Map[*node]
	for _, set := range methodsFirst(sets) {
		path, text, ok := strings.Cut(set, "=")
		path = strings.TrimSpace(path)
		at := "--set " + path
		if !ok || slices.Contains(strings.Split(path, "."), "") {
			return nil, input.Errorf(at, "write path=value, as in optimizers.0.steps=500")
		}
		for _, axis := range sweep.Grid {
			if axis.Key.Value == path && slices.Contains(axis.Value, Value(text)) {
				at = axis.Key.At
			}
		}
		value, err := parseValue(text, at)
		if err != nil {
			return nil, err
		}
		whole := &node{kind: edit, at: at, text: path, items: []*node{value}}
		overrides = append(overrides, whole.descend(whole.head()))
	}
	return overrides, nil
}

func parseValue(text, at string) (*node, error) {
	value, err := parse([]byte(text), &expander{locate: func(int) string { return at }, override: true})
	if err == nil && value == nil {
		return nil, input.Errorf(at, "a value is missing")
	}
	return value, err
}

// methodsFirst moves each choice of a method before the overrides of its
// options, so that their order on the command line does not matter.
func methodsFirst(sets []string) []string {
	var ordered []string
	for _, set := range sets {
		position := len(ordered)
		if path, _, _ := strings.Cut(set, "="); strings.HasSuffix(path, "."+methodKey) {
			section := strings.TrimSuffix(path, methodKey)
			for i, earlier := range slices.Backward(ordered) {
				if other, _, _ := strings.Cut(earlier, "="); strings.HasPrefix(path+".", other+".") {
					break // it sets the same method, or a whole section around it
				}
				if strings.HasPrefix(earlier, section) {
					position = i
				}
			}
		}
		ordered = slices.Insert(ordered, position, set)
	}
	return ordered
}

// head returns the first step in the path of an edit.
func (n *node) head() string {
	first, _, _ := strings.Cut(n.text, ".")
	return first
}

// descend splits an edit into key, which starts its path, and what is below it.
func (n *node) descend(key string) entry {
	below := n.items[0]
	if rest, ok := strings.CutPrefix(n.text, key+"."); ok {
		below = &node{kind: edit, at: n.at, text: rest, items: n.items}
	}
	return entry{Key: input.Text{Value: key, At: n.at}, Value: below}
}

// mapKey returns the part of an edit's path that is a key of an input.Map.
// Keys may hold dots, as x.min does, so it depends on what the map holds.
func (n *node) mapKey(keys []string, element reflect.Type) string {
	if slices.Contains(keys, n.text) {
		return n.text
	}
	form := formOf(element)
	for _, key := range keys {
		rest, ok := strings.CutPrefix(n.text, key+".")
		if ok && (form == structForm || form == listForm && strings.IndexAny(rest, "0123456789") == 0) {
			return key
		}
	}
	if form == structForm {
		return n.head()
	}
	return n.text
}
