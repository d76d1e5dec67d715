package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/flow"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/sampler"
	"github.com/aas-pinn/aas/models/weighting"
)

const methodKey = "method"

// method is the settings of a sampler, a flow, a network, a weighting or an optimizer: a pointer to a struct.
type method = registry.Method

// methodsOf returns the alternatives for an interface type, with their defaults.
func methodsOf(t reflect.Type) []method {
	switch t {
	case reflect.TypeFor[sampler.Options]():
		return registry.Plain(sampler.Methods())
	case reflect.TypeFor[network.Method]():
		return registry.Plain(network.Methods())
	case reflect.TypeFor[flow.Method]():
		return registry.Plain(flow.Methods())
	case reflect.TypeFor[weighting.Options]():
		return registry.Plain(weighting.Methods())
	case reflect.TypeFor[optim.Options]():
		return registry.Plain(optim.Methods())
	}
	return nil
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

// method decodes one. A change of method keeps the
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

// ownersOf returns the names of the methods that have an option.
func ownersOf(option string, all []method) (names []string) {
	for _, m := range all {
		if _, has := findField(settingsOf(m).Type(), option); has {
			names = append(names, m.Name())
		}
	}
	return names
}

// refuseForeign refuses an option that m lacks and other methods have.
func refuseForeign(option input.Text, m method, all []method) error {
	if owners := ownersOf(option.Value, all); len(owners) > 0 && !slices.Contains(owners, m.Name()) {
		return option.Errorf("%q is not an option of %s; it belongs to %s", option.Value, m.Name(), strings.Join(owners, ", "))
	}
	return nil
}
