package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Types with a notation of their own.
var (
	textType       = reflect.TypeFor[input.Text]()
	valueType      = reflect.TypeFor[Value]()
	seedsType      = reflect.TypeFor[Seeds]()
	coordinateType = reflect.TypeFor[pde.Coordinate]()
	dataType       = reflect.TypeFor[input.Data]()
	gridType       = reflect.TypeFor[input.Map[[]Value]]()
)

// form is the way a Go type is written in YAML.
type form int

const (
	scalarForm  form = iota // numbers, booleans, strings and input.Text
	listForm                // slices and arrays
	mapForm                 // input.Map
	structForm              // fixed keys
	methodForm              // an interface with a registry
	pointerForm             // an optional value
)

func formOf(t reflect.Type) form {
	switch kind := t.Kind(); {
	case kind == reflect.Slice && t.PkgPath() == textType.PkgPath():
		return mapForm
	case kind == reflect.Slice || kind == reflect.Array:
		return listForm
	case kind == reflect.Struct && t != textType:
		return structForm
	case kind == reflect.Interface:
		return methodForm
	case kind == reflect.Pointer:
		return pointerForm
	}
	return scalarForm
}

// mapElement returns T for an input.Map[T].
func mapElement(t reflect.Type) reflect.Type { return t.Elem().Field(1).Type }

// mapEntry returns the parts of the i-th entry of an input.Map.
func mapEntry(m reflect.Value, i int) (key input.Text, value reflect.Value) {
	return m.Index(i).Field(0).Interface().(input.Text), m.Index(i).Field(1)
}

// acceptsOne tells whether one item may stand for a whole list of type t.
func acceptsOne(t reflect.Type) bool { return t.Kind() == reflect.Slice && t.Elem() == textType }

// field is a key of a struct.
type field struct {
	name     string
	index    []int
	typ      reflect.Type
	tag      reflect.StructTag
	optional bool // omitempty
	inline   bool // a method whose options stand beside the struct's own keys
}

// fieldsOf lists the keys of a struct, with those of inline structs in their place.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		name, option, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case option == "inline" && name == "":
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case name != "" && name != "-":
			fields = append(fields, field{name, f.Index, f.Type, f.Tag, option == "omitempty", option == "inline"})
		}
	}
	return fields
}

func findField(t reflect.Type, name string) (field, bool) {
	for _, f := range fieldsOf(t) {
		if f.name == name {
			return f, true
		}
	}
	return field{}, false
}

// inlineMethod returns the field of a struct that holds one, if there is any.
func inlineMethod(t reflect.Type) (field, bool) {
	f, ok := findField(t, methodKey)
	return f, ok && f.inline
}

// place is where a value goes: its dotted path and the rules that hold there.
type place struct {
	path     string
	tag      reflect.StructTag
	optional bool
}

func (p place) element(key string) place {
	return place{path: strings.TrimPrefix(p.path+"."+key, "."), tag: p.tag, optional: p.tag.Get("empty") == "ok"}
}

func (p place) field(f field) place { return place{p.element(f.name).path, f.tag, f.optional} }

// isEmpty is IsZero, but also true of a slice without elements.
func isEmpty(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

// itemOrZero returns an element of a list, or the zero value past its end.
func itemOrZero(list reflect.Value, i int) reflect.Value {
	if i < list.Len() {
		return list.Index(i)
	}
	return reflect.Zero(list.Type().Elem())
}

// pointee returns what a pointer points to, or the zero value for nil.
func pointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		return reflect.Zero(pointer.Type().Elem())
	}
	return pointer.Elem()
}
