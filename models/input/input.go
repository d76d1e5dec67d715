// Package input holds what a user wrote together with where they wrote it, so
// that any layer can refuse it with file, line and cause.
package input

import "fmt"

// Text is a name, a number or a formula as the user wrote it.
type Text struct {
	Value string
	At    string // "peak.yaml:12" or "--set seed"; empty when built in Go
}

// Texts wraps strings that come from a Go program.
func Texts(values ...string) []Text {
	texts := make([]Text, len(values))
	for i, v := range values {
		texts[i].Value = v
	}
	return texts
}

// Errorf returns an Error located at t.
func (t Text) Errorf(format string, args ...any) error { return Errorf(t.At, format, args...) }

// Map is a mapping that keeps the order and the place of its keys.
type Map[T any] []Entry[T]

// Entry is one key of a Map and its value.
type Entry[T any] struct {
	Key   Text
	Value T
}

// Get returns the value stored under key.
func (m Map[T]) Get(key string) (value T, found bool) {
	entry, found := m.Find(key)
	return entry.Value, found
}

// Find returns the entry of a key.
func (m Map[T]) Find(key string) (entry Entry[T], found bool) {
	for _, e := range m {
		if e.Key.Value == key {
			return e, true
		}
	}
	return entry, false
}

// Set stores value under key, after all other keys if it is new.
func (m *Map[T]) Set(key string, value T) {
	for i, e := range *m {
		if e.Key.Value == key {
			(*m)[i].Value = value
			return
		}
	}
	*m = append(*m, Entry[T]{Text{Value: key}, value})
}

// Keys returns the keys in order.
func (m Map[T]) Keys() []string {
	keys := make([]string, len(m))
	for i, e := range m {
		keys[i] = e.Key.Value
	}
	return keys
}

// Error is a fault in the user's input, as opposed to a run that failed.
type Error struct {
	At    string
	Cause string
}

// Errorf returns an Error located at at, which may be empty.
func Errorf(at, format string, args ...any) error {
	return &Error{At: at, Cause: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.At == "" {
		return e.Cause
	}
	return e.At + ": " + e.Cause
}
