package config

import (
	"fmt"
	"reflect"

	"github.com/aas-pinn/aas/models/input"
)

// encode returns the node that gives v when it is decoded onto start.
func encode(v, start reflect.Value) *node {
	if v.Type() == coordinateType && v.FieldByName("Size").IsZero() {
		return encode(v.FieldByName("Range"), start.FieldByName("Range"))
	}
	if data, ok := v.Interface().(input.Data); ok && len(data.Columns) == 0 {
		return &node{text: data.Value, at: data.At}
	}
	switch formOf(v.Type()) {
	case listForm:
		n := &node{kind: list}
		for i := range v.Len() {
			n.items = append(n.items, encode(v.Index(i), itemOrZero(start, i)))
		}
		return n
	case mapForm:
		n := &node{kind: mapping}
		for i := range v.Len() {
			key, value := mapEntry(v, i)
			n.entries = append(n.entries, entry{Key: key, Value: encode(value, reflect.Zero(value.Type()))})
		}
		return n
	case structForm:
		return encodeFields(&node{kind: mapping}, v, start)
	case methodForm:
		return encodeMethod(v, start)
	case pointerForm:
		return encode(pointee(v), pointee(start))
	}
	switch value := v.Interface().(type) {
	case input.Text:
		return &node{text: value.Value, at: value.At}
	case Value:
		if n, err := parseValue(string(value), ""); err == nil {
			return n
		}
	}
	return &node{text: fmt.Sprint(v)}
}

// encodeFields adds the fields of v to n. It leaves out those that are unset,
// unless they have to undo a default.
func encodeFields(n *node, v, start reflect.Value) *node {
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.index)
		initial := start.FieldByIndex(f.index)
		if f.inline {
			n.entries = append(n.entries, encodeMethod(value, initial).entries...)
			continue
		}
		form := formOf(f.typ)
		zeroIsUnset := f.optional || f.typ == textType || f.typ.Kind() == reflect.String || form != scalarForm && form != structForm
		if !zeroIsUnset || !isEmpty(value) || !isEmpty(initial) {
			n.entries.Set(f.name, encode(value, initial))
		}
	}
	return n
}

func encodeMethod(v, start reflect.Value) *node {
	n := &node{kind: mapping}
	m, ok := v.Interface().(method)
	if !ok {
		return n
	}
	n.entries.Set(methodKey, &node{text: m.Name()})
	initial := startOf(start, m.Name())
	if reflect.TypeOf(initial) != reflect.TypeOf(m) { // a Go program's own, not registered
		initial = m
	}
	return encodeFields(n, settingsOf(m), settingsOf(initial))
}
