package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/pde"
)

// setting is a key with its default.
type setting struct {
	place
	initial reflect.Value
}

// settingsIn lists the keys in v at any depth, but not those of methods.
func settingsIn(v reflect.Value, p place) []setting {
	switch t := v.Type(); formOf(t) {
	case listForm:
		return settingsIn(reflect.Zero(t.Elem()), p.element("N"))
	case mapForm:
		return settingsIn(reflect.Zero(mapElement(t)), p.element("NAME"))
	case pointerForm:
		return settingsIn(pointee(v), p)
	case structForm:
		var all []setting
		for _, f := range fieldsOf(t) {
			s := setting{p.field(f), v.FieldByIndex(f.index)}
			all = append(append(all, s), settingsIn(s.initial, s.place)...)
		}
		return all
	}
	return nil
}

// methodsIn returns the settings of each method that s can hold, and their path.
func (s setting) methodsIn() (methods []method, p place) {
	slot, p := s.initial, s.place
	p.path = strings.TrimSuffix(p.path, "."+methodKey)
	if formOf(slot.Type()) == listForm {
		slot, p = itemOrZero(slot, 0), p.element("N")
	}
	for _, m := range methodsOf(slot.Type()) {
		methods = append(methods, startOf(slot, m.Name()))
	}
	return methods, p
}

// pathsEndingIn returns the places in a file of type root where key is known.
func pathsEndingIn(root reflect.Type, key string) []string {
	var paths []string
	for _, s := range settingsIn(reflect.Zero(root), place{}) {
		candidates := []setting{s}
		methods, p := s.methodsIn()
		for _, m := range methods {
			candidates = append(candidates, settingsIn(settingsOf(m), p)...)
		}
		for _, c := range candidates {
			if strings.HasSuffix("."+c.path, "."+key) && !slices.Contains(paths, c.path) {
				paths = append(paths, c.path)
			}
		}
	}
	return paths
}

// Reference returns Markdown tables of every key with its default, range and meaning.
func Reference() string {
	var problem, rest []setting
	for _, s := range settingsIn(reflect.ValueOf(Config{Options: defaults(pde.Spec{}, false)}), place{}) {
		if section, _, _ := strings.Cut(s.path, "."); section == problemKey {
			problem = append(problem, s)
		} else {
			rest = append(rest, s)
		}
	}
	base := setting{place{path: baseKey, tag: `doc:"` + baseDoc + `"`}, reflect.ValueOf("")}
	out := "## The problem\n\n" + table(problem) + "\n## The other keys\n\n" + table(slices.Insert(rest, 0, base))
	for _, s := range rest {
		methods, _ := s.methodsIn()
		if len(methods) > 0 {
			out += fmt.Sprintf("\n## Methods of `%s`\n", strings.TrimSuffix(s.path, "."+methodKey))
		}
		for _, m := range methods {
			out += fmt.Sprintf("\n### `method: %s`\n\n%s\n", m.Name(), m.Doc())
			if options := settingsIn(settingsOf(m), place{}); len(options) > 0 {
				out += "\n" + table(options)
			}
		}
	}
	return out
}

func table(settings []setting) string {
	out := "| Key | Default | Values | Meaning |\n|---|---|---|---|\n"
	for _, s := range settings {
		values := rangeOf(s.tag)
		if choices := choicesOf(s.tag); len(choices) > 0 {
			values = "`" + strings.Join(choices, "`, `") + "`"
		}
		out += fmt.Sprintf("| `%s` | %s | %s | %s |\n", s.path, s.defaultText(), values, escapeMarkdown.Replace(s.tag.Get("doc")))
	}
	return out
}

var escapeMarkdown = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)

func (s setting) defaultText() string {
	v := s.initial
	if methods, _ := s.methodsIn(); len(methods) > 0 {
		n := encode(v, v)
		var names []string
		for _, stage := range append(n.items, n) {
			if name := stage.get(methodKey); name != nil {
				names = append(names, "`"+name.text+"`")
			}
		}
		return strings.Join(names, ", then ")
	}
	form := formOf(v.Type())
	required := strings.Contains(s.path, "NAME")
	showsZero := !s.optional && !required && (v.CanInt() || v.CanFloat()) || v.Kind() == reflect.Bool
	if form == structForm || isEmpty(v) && !showsZero {
		return ""
	}
	return "`" + encode(v, v).line() + "`"
}
