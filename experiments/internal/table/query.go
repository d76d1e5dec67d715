package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aas-pinn/aas/models/input"
)

// MaxBytes is the size of the largest file that is read, and of all that an archive unpacks to.
const MaxBytes = 512 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)

// Query is the columns that are wanted from a file. Without any required one, it is all of them.
type Query struct {
	Required, Optional []string
	Headings           input.Map[string] // of those that the file calls otherwise
}

// Read is Parse for a file, or for standard input if the path is "-".
func (q Query) Read(path string) (Table, error) {
	data, err := load(path)
	if path == "-" {
		path = "standard input"
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if err != nil {
		return Table{}, input.Errorf(path, "%v", err)
	}
	return q.Parse(path, data)
}

// Parse reads a NumPy archive, if the path ends in .npz, or else text as people and programs save it.
// It returns the required columns in order, then the optional ones that the file has, under the caller's
// names. An optional cell that is empty or NaN is NaN; all other values are finite. Every error is an *input.Error.
func (q Query) Parse(path string, data []byte) (t Table, err error) {
	if q.Required == nil {
		q.Required = q.Headings.Keys()
	}
	names := slices.Concat(q.Required, q.Optional)
	w := wanted{path, slices.Clone(names), len(q.Required)}
	for _, e := range q.Headings {
		k := slices.Index(names, e.Key.Value)
		if k < 0 {
			return t, e.Key.Errorf("%q is no coordinate or unknown%s", e.Key.Value, input.Suggest(e.Key.Value, names))
		}
		w.names[k] = e.Value
	}
	if IsNPZ(path) {
		t, err = w.parseNPZ(data)
	} else if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		t, err = w.parseText(data)
	}
	if err != nil || names == nil {
		return t, err
	}
	for _, e := range q.Headings {
		if !slices.Contains(t.Names, e.Value) {
			return t, e.Key.Errorf("%s has no column %q", path, e.Value)
		}
	}
	for k, heading := range t.Names {
		t.Names[k] = names[slices.Index(w.names, heading)]
	}
	return t, nil
}

// IsNPZ tells whether a path names a NumPy archive.
func IsNPZ(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

func load(path string) (data []byte, err error) {
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // it was only read
	}
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1)) // a pipe has no size
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	return data, err
}

// wanted is the headings that are looked for in a file; none for all that it has.
type wanted struct {
	path     string
	names    []string
	required int // how many of the first names must be there
}

// remedy ends a message about a column that is not found.
const remedy = "; if it has another heading, say so under columns, as in {file: a.csv, columns: {x: Points:0}}, or with predict --columns"
