// Package registry keeps the methods of one kind, such as samplers, by name.
package registry

import (
	"maps"
	"slices"
)

// Method is the settings of one method. Each is a pointer to a struct.
type Method interface {
	// Name is the value of method in a config.
	Name() string
	// Doc describes the method in one line.
	Doc() string
}

// Of maps the name of each method to a function that returns its default settings.
type Of[M Method] map[string]func() M

// Add registers a method under its name.
func (r Of[M]) Add(defaults func() M) { r[defaults().Name()] = defaults }

// Default returns the default settings of a method, which must exist.
func (r Of[M]) Default(name string) M { return r[name]() }

// Plain returns methods without what their kind adds.
func Plain[M Method](methods []M) []Method {
	plain := make([]Method, len(methods))
	for i, m := range methods {
		plain[i] = m
	}
	return plain
}

// All returns every method with its default settings, by name.
func (r Of[M]) All() []M {
	var all []M
	for _, name := range slices.Sorted(maps.Keys(r)) {
		all = append(all, r.Default(name))
	}
	return all
}
