// Package state saves and restores everything that a resumed run needs.
//
// A stateful type has one method, Persist, that names each of its fields. The
// same method serves both directions, so the two cannot drift apart.
package state

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Snapshot is saved state: arrays by name.
type Snapshot map[string][]float64

// Persister is a type with state.
type Persister interface{ Persist(Store) }

// Store moves fields into a Snapshot or out of it.
type Store struct {
	snapshot Snapshot
	prefix   string
	failure  *error // nil while saving
	shares   bool   // the snapshot holds the arrays themselves
}

// Save copies the state of p.
func Save(p Persister) Snapshot {
	s := Snapshot{}
	p.Persist(Store{snapshot: s})
	return s
}

// Peek is Save without the copies, which a large matrix cannot afford. The snapshot is good until p changes.
func Peek(p Persister) Snapshot {
	s := Snapshot{}
	p.Persist(Store{snapshot: s, shares: true})
	return s
}

// Restore puts a saved state into p, which was built from the same options.
func Restore(p Persister, s Snapshot) (err error) {
	p.Persist(Store{snapshot: s, failure: &err})
	return err
}

// In returns a Store for the fields of a part.
func (s Store) In(part string) Store {
	s.prefix += part + "."
	return s
}

// Restoring tells whether fields are being read from the Snapshot.
func (s Store) Restoring() bool { return s.failure != nil }

// Fail makes Restore return err, unless that is nil.
func (s Store) Fail(err error) {
	if err != nil {
		*s.failure = err
	}
}

// Fixed persists an array whose length never changes.
func (s Store) Fixed(name string, field []float64) {
	values := field
	s.Growing(name, &values)
	if len(values) != len(field) {
		*s.failure = fmt.Errorf("saved %s%s has %d values, not %d", s.prefix, name, len(values), len(field))
		return
	}
	copy(field, values)
}

// Growing persists an array of any length.
func (s Store) Growing(name string, field *[]float64) {
	saved, found := s.snapshot[s.prefix+name]
	switch {
	case s.shares:
		s.snapshot[s.prefix+name] = *field
	case !s.Restoring():
		s.snapshot[s.prefix+name] = slices.Clone(*field)
	case found:
		*field = slices.Clone(saved)
	default:
		*s.failure = fmt.Errorf("saved state has no %s%s", s.prefix, name)
	}
}

// Float persists a number.
func (s Store) Float(name string, field *float64) {
	values := []float64{*field}
	s.Fixed(name, values)
	*field = values[0]
}

// Int persists a count.
func (s Store) Int(name string, field *int) {
	value := float64(*field)
	s.Float(name, &value)
	*field = int(value)
}

// Bool persists a flag.
func (s Store) Bool(name string, field *bool) {
	value := 0
	if *field {
		value = 1
	}
	s.Int(name, &value)
	*field = value != 0
}

// Text persists a string.
func (s Store) Text(name string, field *string) {
	var codes []float64
	for _, r := range *field {
		codes = append(codes, float64(r))
	}
	s.Growing(name, &codes)
	runes := make([]rune, len(codes))
	for i, code := range codes {
		runes[i] = rune(code)
	}
	*field = string(runes)
}

// Lines persists strings that are not empty and hold no line break.
func (s Store) Lines(name string, field *[]string) {
	text := strings.Join(*field, "\n")
	s.Text(name, &text)
	*field = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// List persists a list of any length, each of its elements with a function.
func List[L ~[]T, T any](s Store, list *L, persist func(Store, *T)) {
	count := len(*list)
	s.Int("count", &count)
	if s.Restoring() {
		if count < 0 || count > len(s.snapshot) {
			s.Fail(fmt.Errorf("saved %scount is %d", s.prefix, count))
			return
		}
		*list = nil
		*list = slices.Grow(*list, count)[:count]
	}
	for i := range *list {
		persist(s.In(strconv.Itoa(i)), &(*list)[i])
	}
}
