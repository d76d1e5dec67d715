package config

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// validate calls the Validate methods in v, the innermost first.
func (d *decoder) validate(v reflect.Value, p place) error {
	switch formOf(v.Type()) {
	case methodForm, pointerForm:
		if !v.IsNil() {
			return d.validate(v.Elem(), p)
		}
	case listForm:
		for i := range v.Len() {
			if err := d.validate(v.Index(i), p.element(strconv.Itoa(i))); err != nil {
				return err
			}
		}
	case mapForm:
		for i := range v.Len() {
			key, value := mapEntry(v, i)
			if err := d.validate(value, p.element(key.Value)); err != nil {
				return err
			}
		}
	case structForm:
		for _, f := range fieldsOf(v.Type()) {
			if err := d.validate(v.FieldByIndex(f.index), p.field(f)); err != nil {
				return err
			}
		}
		if section, ok := v.Addr().Interface().(interface{ Validate() error }); ok {
			return d.blame(section.Validate(), p.path)
		}
	}
	return nil
}

// blame locates err at the section path, unless it has a location already.
func (d *decoder) blame(err error, path string) error {
	if located, ok := errors.AsType[*input.Error](err); err == nil || ok && located.At != "" {
		return err
	}
	if path == "" {
		return input.Errorf(d.locate(path), "%v", err)
	}
	return input.Errorf(d.locate(path), "%s: %v", path, err)
}

// locate returns where path, or else the nearest section around it, was written.
func (d *decoder) locate(path string) string {
	for {
		if at, ok := d.at[path]; ok {
			return at
		}
		path = path[:max(0, strings.LastIndex(path, "."))]
	}
}
