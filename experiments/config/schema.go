package config

import (
	"encoding/json"
	"maps"
	"reflect"

	"github.com/aas-pinn/aas/models/pde"
)

const baseDoc = "A config to start from: a file, or the name of a built-in one."

// object is a JSON object.
type object = map[string]any

// Schema returns a JSON Schema of config files, for editors.
func Schema() []byte {
	root := schemaOf(reflect.ValueOf(Config{Options: defaults(pde.Spec{}, false)}), place{})
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "aas config"
	root["properties"].(object)[baseKey] = object{"type": "string", "description": baseDoc}
	root["anyOf"] = []object{{"required": []string{problemKey}}, {"required": []string{baseKey}}}
	text, _ := json.MarshalIndent(root, "", "  ") // holds only strings, finite numbers and booleans
	return append(text, '\n')
}

// schemaOf describes the type of v, which holds the defaults.
func schemaOf(v reflect.Value, p place) object {
	t := v.Type()
	inner := func(t reflect.Type) object { return schemaOf(reflect.Zero(t), place{tag: p.tag}) }
	switch formOf(t) {
	case listForm:
		s := object{"type": "array", "items": inner(t.Elem())}
		switch {
		case t.Kind() == reflect.Array:
			s["minItems"], s["maxItems"] = t.Len(), t.Len()
		case !p.optional:
			s["minItems"] = 1
		}
		if acceptsOne(t) {
			return anyOf(s, inner(t.Elem()))
		}
		if t == seedsType {
			return anyOf(s, scalarSchema(t.Elem(), seedCount))
		}
		return s
	case mapForm:
		if p.tag.Get("regions") == "ok" {
			one := inner(textType)
			return object{"type": "object", "additionalProperties": anyOf(one, object{"type": "object", "additionalProperties": one})}
		}
		return object{"type": "object", "additionalProperties": inner(mapElement(t))}
	case structForm:
		if t == dataType {
			return anyOf(inner(textType), sectionSchema(v))
		}
		if t == coordinateType {
			return anyOf(inner(v.FieldByName("Range").Type()), sectionSchema(v))
		}
		return sectionSchema(v)
	case methodForm:
		return methodSchema(v, nil)
	case pointerForm:
		return schemaOf(pointee(v), place{tag: p.tag})
	}
	s := scalarSchema(t, p.tag)
	if t != textType && !v.IsZero() {
		s["default"] = v.Interface()
	}
	return s
}

func anyOf(alternatives ...object) object { return object{"anyOf": alternatives} }

func sectionSchema(v reflect.Value) object {
	if f, ok := inlineMethod(v.Type()); ok {
		return methodSchema(v.FieldByIndex(f.index), propertiesOf(v))
	}
	return closed(propertiesOf(v))
}

func closed(properties object) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func propertiesOf(v reflect.Value) object {
	properties := object{}
	for _, f := range fieldsOf(v.Type()) {
		s := schemaOf(v.FieldByIndex(f.index), place{}.field(f))
		s["description"] = f.tag.Get("doc")
		properties[f.name] = s
	}
	return properties
}

// methodSchema never requires the method's name, since a base may have given it.
func methodSchema(slot reflect.Value, shared object) object {
	var alternatives []object
	for _, m := range methodsOf(slot.Type()) {
		properties := propertiesOf(settingsOf(startOf(slot, m.Name())))
		maps.Copy(properties, shared)
		properties[methodKey] = object{"const": m.Name(), "description": m.Doc()}
		s := closed(properties)
		s["title"] = m.Name()
		alternatives = append(alternatives, s)
	}
	return anyOf(alternatives...)
}

func scalarSchema(t reflect.Type, tag reflect.StructTag) object {
	s := object{"type": "string"}
	switch zero := reflect.Zero(t); {
	case t == valueType:
		return object{}
	case t == textType:
		s["type"] = []string{"string", "number"}
	case zero.CanInt():
		s["type"] = "integer"
	case zero.CanFloat():
		s["type"] = "number"
	case t.Kind() == reflect.Bool:
		s["type"] = "boolean"
	}
	for _, b := range bounds {
		if limit, ok := limitOf(tag, b.tag); ok {
			s[b.keyword] = limit
		}
	}
	if choices := choicesOf(tag); len(choices) > 0 {
		s["enum"] = choices
	}
	return s
}
