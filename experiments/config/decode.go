package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// decoder lays nodes over Go values, one layer after another.
type decoder struct {
	root     reflect.Type
	at       map[string]string           // where each path was last written
	options  map[string]input.Map[*node] // what was written for the method at each path
	original map[string]reflect.Value    // each list of methods before any layer
	lenient  bool                        // skip unknown keys
}

func newDecoder(root reflect.Type, at string) *decoder {
	return &decoder{
		root:     root,
		at:       map[string]string{"": at},
		options:  map[string]input.Map[*node]{},
		original: map[string]reflect.Value{},
	}
}

func (d *decoder) decode(v reflect.Value, n *node, p place) error {
	d.at[p.path] = n.at
	switch t := v.Type(); {
	case t == valueType && n.kind != edit:
		v.SetString(n.line())
		return nil
	case t == seedsType && n.kind == scalar:
		return countSeeds(v, n, p)
	case t == textType && n.kind == mapping && p.tag.Get("regions") == "ok":
		return decodeByRegion(v, n, p)
	case t == dataType && n.kind == scalar:
		v.SetZero()
		return decodeScalar(v.FieldByName("Text"), n, p)
	case t == coordinateType:
		return d.coordinate(v, n, p)
	}
	switch formOf(v.Type()) {
	case listForm:
		return d.list(v, n, p)
	case mapForm:
		return d.orderedMap(v, n, p)
	case structForm:
		return d.section(v, n, p)
	case methodForm:
		return d.method(v, n, p)
	case pointerForm:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return d.decode(v.Elem(), n, place{path: p.path, tag: p.tag})
	}
	return decodeScalar(v, n, p)
}

// entriesOf returns the keys that a mapping or an edit gives to a struct.
func entriesOf(n *node, p place) (input.Map[*node], error) {
	switch n.kind {
	case mapping:
		return n.entries, nil
	case edit:
		return input.Map[*node]{n.descend(n.head())}, nil
	}
	return nil, n.errorf("%s must be a mapping of keys to values, not %v%s", p.path, n, spacingHint(n))
}

func (d *decoder) section(v reflect.Value, n *node, p place) error {
	entries, err := entriesOf(n, p)
	if err != nil {
		return err
	}
	if f, ok := v.Type().FieldByName("At"); ok && f.Tag.Get("yaml") == "-" {
		if at := v.FieldByIndex(f.Index); n.kind != edit || at.IsZero() {
			at.SetString(n.at)
		}
	}
	return d.fields(v, entries, p)
}

func (d *decoder) fields(v reflect.Value, entries input.Map[*node], p place) error {
	if f, ok := inlineMethod(v.Type()); ok {
		ofMethod := func(e entry) bool {
			return e.Key.Value == methodKey || len(ownersOf(e.Key.Value, methodsOf(f.typ))) > 0
		}
		own := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !ofMethod(e) })
		if err := d.method(v.FieldByIndex(f.index), &node{kind: mapping, at: d.at[p.path], entries: own}, p); err != nil {
			return err
		}
		entries = slices.DeleteFunc(slices.Clone(entries), ofMethod)
	}
	for _, e := range entries {
		f, ok := findField(v.Type(), e.Key.Value)
		if !ok && d.lenient {
			continue
		}
		if !ok {
			return d.unknownKey(v.Type(), e.Key, p)
		}
		if err := d.decode(v.FieldByIndex(f.index), e.Value, p.field(f)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) unknownKey(t reflect.Type, key input.Text, p place) error {
	var known []string
	for _, f := range fieldsOf(t) {
		known = append(known, f.name)
	}
	if t == reflect.TypeFor[Config]() && key.Value != baseKey {
		known = append(known, baseKey)
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[method]()) {
		known = append(known, methodKey)
	}
	hint := input.Suggest(key.Value, known)
	if homes := pathsEndingIn(d.root, key.Value); len(homes) > 0 && !strings.Contains(hint, "?") {
		hint = "; it is known as " + strings.Join(homes, " or ")
	}
	if p.path != "" {
		hint = " in " + p.path + hint
	}
	return key.Errorf("unknown key %q%s", key.Value, hint)
}

// list replaces a list, or edits one of its items.
func (d *decoder) list(v reflect.Value, n *node, p place) error {
	t, items := v.Type(), n.items
	ofMethods := formOf(t.Elem()) == methodForm
	if _, seen := d.original[p.path]; ofMethods && !seen {
		d.original[p.path] = reflect.AppendSlice(reflect.Zero(t), v)
	}
	switch {
	case n.kind == edit:
		return d.item(v, n, p)
	case n.kind == scalar && acceptsOne(t):
		items = []*node{n}
	case n.kind != list:
		return n.errorf("%s must be a list, not %v", p.path, n)
	case t.Kind() == reflect.Array && len(items) != t.Len():
		return n.errorf("%s must be a list of %d, not %v", p.path, t.Len(), n)
	case len(items) == 0 && !p.optional:
		return n.errorf("%s must not be an empty list", p.path)
	}
	v.SetZero()
	if t.Kind() == reflect.Slice {
		v.Grow(len(items))
		v.SetLen(len(items))
	}
	for i, item := range items {
		at := p.element(strconv.Itoa(i))
		if ofMethods {
			v.Index(i).Set(itemOrZero(d.original[p.path], i))
			delete(d.options, at.path)
		}
		if err := d.decode(v.Index(i), item, at); err != nil {
			return err
		}
	}
	return nil
}

// item edits one item of a list. The index just past the end adds an item.
func (d *decoder) item(v reflect.Value, n *node, p place) error {
	e := n.descend(n.head())
	i, err := strconv.Atoi(e.Key.Value)
	adds := err == nil && i == v.Len() && v.Kind() == reflect.Slice
	if !adds && (err != nil || i < 0 || i >= v.Len()) {
		return n.errorf("%s is a list of %d, numbered from 0, and has no item %q", p.path, v.Len(), e.Key.Value)
	}
	at := p.element(strconv.Itoa(i))
	if adds {
		v.Set(reflect.Append(v, itemOrZero(v, i)))
		delete(d.options, at.path)
	}
	return d.decode(v.Index(i), e.Value, at)
}

// orderedMap decodes an input.Map. A file adds to the entries of its base and
// replaces the default ones, which were written nowhere.
func (d *decoder) orderedMap(v reflect.Value, n *node, p place) error {
	entries, err := entriesOf(n, p)
	if err != nil {
		return err
	}
	replaces := n.kind == mapping && (n.override || len(entries) == 0 || v.Type() == gridType)
	kept := reflect.New(v.Type()).Elem()
	var keys []string
	position := map[string]int{}
	for i := range v.Len() {
		if key, _ := mapEntry(v, i); !replaces && (n.kind == edit || key.At != "") {
			position[key.Value] = kept.Len()
			keys = append(keys, key.Value)
			kept.Set(reflect.Append(kept, v.Index(i)))
		}
	}
	v.Set(kept)
	if n.kind == edit {
		entries = input.Map[*node]{n.descend(n.mapKey(keys, mapElement(v.Type())))}
	}
	for _, e := range entries {
		i, exists := position[e.Key.Value]
		if !exists {
			i = v.Len()
			v.Set(reflect.Append(v, itemOrZero(v, i)))
		}
		if !exists || e.Value.kind != edit {
			v.Index(i).SetZero()
			v.Index(i).Field(0).Set(reflect.ValueOf(e.Key))
		}
		_, value := mapEntry(v, i)
		if err := d.decode(value, e.Value, p.element(e.Key.Value)); err != nil {
			return err
		}
	}
	return nil
}

// coordinate decodes [min, max] or {size: n, range: [min, max]}.
func (d *decoder) coordinate(v reflect.Value, n *node, p place) error {
	bounds := v.FieldByName("Range")
	if n.kind == list {
		v.SetZero()
	}
	decode, target := d.section, v
	if n.kind == list || n.kind == edit && slices.Contains([]string{"0", "1"}, n.head()) {
		decode, target = d.list, bounds
	}
	if n.kind != scalar {
		if err := decode(target, n, p); err != nil {
			return err
		}
	}
	if n.kind == scalar || bounds.Index(0).IsZero() || bounds.Index(1).IsZero() {
		return n.errorf("%s needs a range: write [min, max] or {size: n, range: [min, max]}", p.path)
	}
	return nil
}

// decodeByRegion turns a mapping from regions to formulas into the formula that says the same.
func decodeByRegion(v reflect.Value, n *node, p place) error {
	var pairs []string
	for _, e := range n.entries {
		var text input.Text
		if err := decodeScalar(reflect.ValueOf(&text).Elem(), e.Value, p.element(e.Key.Value)); err != nil {
			return err
		}
		pairs = append(pairs, e.Key.Value+": "+text.Value)
	}
	v.Set(reflect.ValueOf(input.Text{Value: "{" + strings.Join(pairs, ", ") + "}", At: n.at}))
	return nil
}

func countSeeds(v reflect.Value, n *node, p place) error {
	var count int
	if err := decodeScalar(reflect.ValueOf(&count).Elem(), n, place{path: p.path, tag: seedCount}); err != nil {
		return err
	}
	seeds := make(Seeds, count)
	for i := range seeds {
		seeds[i] = i
	}
	v.Set(reflect.ValueOf(seeds))
	return nil
}
