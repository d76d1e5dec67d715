package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/sampler"
)

const methodKey = "method"

// method is the settings of a sampler or an optimizer: a pointer to a struct.
type method = registry.Method

// methodsOf returns the alternatives for an interface type, with their defaults.
func methodsOf(t reflect.Type) []method {
	var all []method
	switch t {
	case reflect.TypeFor[sampler.Options]():
		for _, m := range sampler.Methods() {
			all = append(all, m)
		}
	case reflect.TypeFor[optim.Options]():
		for _, m := range optim.Methods() {
			all = append(all, m)
		}
	}
	return all
}

// named returns the method called name, or nil.
func named[M method](methods []M, name string) (none M) {
	for _, m := range methods {
		if m.Name() == name {
			return m
		}
	}
	return none
}

func namesOf(methods []method) []string {
	var names []string
	for _, m := range methods {
		names = append(names, m.Name())
	}
	return names
}

func settingsOf(m method) reflect.Value { return reflect.ValueOf(m).Elem() }

// startOf returns a copy of the settings from which the method called name
// starts in the interface value slot, or nil if there is no such method.
func startOf(slot reflect.Value, name string) method {
	present, _ := slot.Interface().(method)
	if present != nil && present.Name() == name {
		duplicate := reflect.New(settingsOf(present).Type())
		duplicate.Elem().Set(settingsOf(present))
		return duplicate.Interface().(method)
	}
	fresh := named(methodsOf(slot.Type()), name)
	if next, ok := fresh.(sampler.Options); ok && present != nil {
		next.Common().Points = present.(sampler.Options).Common().Points
	}
	return fresh
}

// method decodes a sampler or an optimizer. A change of method keeps the
// options that earlier layers wrote, as far as the new method has them.
func (d *decoder) method(v reflect.Value, n *node, p place) error {
	all := methodsOf(v.Type())
	if n.kind == scalar {
		return n.errorf("%s must be a mapping such as {method: %s}, not %v", p.path, all[0].Name(), n)
	}
	entries, err := entriesOf(n, p)
	if err != nil {
		return err
	}
	present, _ := v.Interface().(method)
	choice, chosen := entries.Get(methodKey)
	switch {
	case chosen && choice.kind != scalar:
		return choice.errorf("%s.method must be a name, not %v", p.path, choice)
	case !chosen && present == nil:
		return n.errorf("%s needs a method; the choices are %s", p.path, strings.Join(namesOf(all), ", "))
	case !chosen:
		choice = &node{text: present.Name()}
	}
	m := startOf(v, choice.text)
	if m == nil {
		return choice.errorf("unknown method %v in %s%s", choice, p.path, input.Suggest(choice.text, namesOf(all)))
	}
	v.Set(reflect.ValueOf(m))
	if present != nil && present.Name() != m.Name() {
		replay := *d
		replay.lenient = true
		if err := replay.fields(settingsOf(m), d.options[p.path], p); err != nil {
			return err
		}
	}
	options := (&node{entries: entries}).without(methodKey)
	for _, e := range options {
		if err := refuseForeign(e.Key, m, all); err != nil {
			return err
		}
	}
	d.options[p.path] = append(d.options[p.path], options...)
	return d.fields(settingsOf(m), options, p)
}

// refuseForeign refuses an option that m lacks and other methods have.
func refuseForeign(option input.Text, m method, all []method) error {
	lacks := func(m method) bool {
		_, ok := findField(settingsOf(m).Type(), option.Value)
		return !ok
	}
	if owners := slices.DeleteFunc(slices.Clone(all), lacks); lacks(m) && len(owners) > 0 {
		return option.Errorf("%q is not an option of %s; it belongs to %s", option.Value, m.Name(), strings.Join(namesOf(owners), ", "))
	}
	return nil
}
