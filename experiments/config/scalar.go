package config

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// bounds are the tags that limit a number.
var bounds = []struct {
	tag, words, keyword string // keyword is that of JSON Schema
	holds               func(x, limit float64) bool
}{
	{"min", "at least", "minimum", func(x, limit float64) bool { return x >= limit }},
	{"above", "above", "exclusiveMinimum", func(x, limit float64) bool { return x > limit }},
	{"max", "at most", "maximum", func(x, limit float64) bool { return x <= limit }},
	{"below", "below", "exclusiveMaximum", func(x, limit float64) bool { return x < limit }},
}

func limitOf(tag reflect.StructTag, name string) (limit float64, ok bool) {
	limit, err := strconv.ParseFloat(tag.Get(name), 64)
	return limit, err == nil
}

// rangeOf words the bounds in a tag.
func rangeOf(tag reflect.StructTag) string {
	var parts []string
	for _, b := range bounds {
		if limit, ok := tag.Lookup(b.tag); ok {
			parts = append(parts, b.words+" "+limit)
		}
	}
	return strings.Join(parts, " and ")
}

func choicesOf(tag reflect.StructTag) []string {
	return strings.FieldsFunc(tag.Get("enum"), func(r rune) bool { return r == ',' })
}

func decodeScalar(v reflect.Value, n *node, p place) error {
	switch {
	case n.kind == edit:
		return n.errorf("%s is a single value, and has no part %q", p.path, n.head())
	case n.kind != scalar && v.Type() == textType:
		return n.errorf("%s must be a single value, not %v; quote a formula that holds a colon, or starts with a bracket or a minus and a space", p.path, n)
	case n.kind != scalar:
		return n.errorf("%s must be a single value, not %v", p.path, n)
	case v.CanInt() || v.CanFloat():
		return decodeNumber(v, n, p)
	case v.Kind() == reflect.Bool:
		word := strings.ToLower(n.text)
		if word != "true" && word != "false" {
			return n.errorf("%s must be true or false, not %v", p.path, n)
		}
		v.SetBool(word == "true")
		return nil
	}
	switch choices := choicesOf(p.tag); {
	case n.text == "" && p.optional:
		v.SetZero()
	case n.text == "":
		return n.errorf("%s must not be empty", p.path)
	case len(choices) > 0 && !slices.Contains(choices, n.text):
		return n.errorf("%s cannot be %v%s", p.path, n, input.Suggest(n.text, choices))
	case v.Type() == textType:
		v.Set(reflect.ValueOf(input.Text{Value: n.text, At: n.at}))
	default:
		v.SetString(n.text)
	}
	return nil
}

func decodeNumber(v reflect.Value, n *node, p place) error {
	x, err := strconv.ParseFloat(n.text, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) && strings.Contains(n.text, ","):
		return n.errorf("%s must be a number without commas, not %v", p.path, n)
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
		return n.errorf("%s must be a finite number, not %v", p.path, n)
	case v.CanInt() && x != math.Trunc(x):
		return n.errorf("%s must be a whole number, not %s", p.path, n.text)
	case x == 0 && p.optional:
		v.SetZero()
		return nil
	}
	for _, b := range bounds {
		if limit, ok := limitOf(p.tag, b.tag); ok && !b.holds(x, limit) {
			return n.errorf("%s must be %s, not %s", p.path, rangeOf(p.tag), n.text)
		}
	}
	if v.CanFloat() {
		v.SetFloat(x)
		return nil
	}
	whole, err := strconv.ParseInt(strings.ReplaceAll(n.text, "_", ""), 10, 64)
	if err != nil && math.Abs(x) <= 1<<53 { // written as 1e5, and exact
		whole, err = int64(x), nil
	}
	if err != nil || v.OverflowInt(whole) {
		return n.errorf("%s is too large: %s", p.path, n.text)
	}
	v.SetInt(whole)
	return nil
}
