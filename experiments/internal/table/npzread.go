package table

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// array is one of a NumPy archive, without its axes of length 1.
type array struct {
	shape   []int
	fortran bool // the first axis runs fastest
	values  []float64
}

// parseNPZ takes arrays of one shape as columns. Otherwise the required ones that are vectors must be the axes of the others.
func (w wanted) parseNPZ(data []byte) (Table, error) {
	t, arrays, err := w.readArrays(data)
	if err == nil {
		t.Columns, err = align(t.Names, arrays)
	}
	if err != nil {
		return Table{}, input.Errorf(w.path, "%v", err)
	}
	for k, column := range t.Columns {
		optional := w.names != nil && k >= w.required
		if i := slices.IndexFunc(column, func(v float64) bool { return math.IsInf(v, 0) || math.IsNaN(v) && !optional }); i >= 0 {
			return Table{}, input.Errorf(w.path, "the array %s holds %g", t.Names[k], column[i])
		}
	}
	return t, nil
}

func (w wanted) readArrays(data []byte) (t Table, arrays []array, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return t, nil, fmt.Errorf("this is not a NumPy archive: %w", err)
	}
	var held []string
	for _, file := range archive.File {
		held = append(held, strings.TrimSuffix(file.Name, ".npy"))
	}
	if w.names == nil {
		w.names = held
	}
	room := uint64(MaxBytes)
	for k, name := range w.names {
		i := slices.Index(held, name)
		switch {
		case i < 0 && k < w.required:
			return t, nil, fmt.Errorf("there is no array %q; there are %.200q%s", name, strings.Join(held, ", "), remedy)
		case i < 0:
			continue
		case archive.File[i].UncompressedSize64 > room:
			return t, nil, errTooLarge
		}
		room -= archive.File[i].UncompressedSize64
		a, err := readArray(archive.File[i])
		if err != nil {
			return t, nil, fmt.Errorf("the array %s: %w", name, err)
		}
		t.Names = append(t.Names, name)
		arrays = append(arrays, a)
	}
	if arrays == nil {
		return t, nil, errors.New("the archive is empty")
	}
	return t, arrays, nil
}

var npyStart = regexp.MustCompile(`^(?s).NUMPY.{4,6}?\{'descr': '(.*?)', 'fortran_order': (True|False), 'shape': \(([\d, ]*)\),? ?\} *\n`)

var npyTypes = map[string]func([]byte) float64{
	"<f8": func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) },
	"<f4": func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) },
	"<i8": func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) },
	"<i4": func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) },
}

func readArray(file *zip.File) (a array, err error) {
	r, err := file.Open()
	if err != nil {
		return a, err
	}
	data, err := io.ReadAll(r) // the reader stops at the stated size
	if err != nil {
		return a, err
	}
	start := npyStart.FindSubmatch(data[:min(len(data), 1024)])
	if start == nil || npyTypes[string(start[1])] == nil {
		return a, errors.New("it does not hold plain real numbers; save it with astype(float)")
	}
	decode := npyTypes[string(start[1])]
	size := int(start[1][2] - '0')
	data = data[len(start[0]):]
	a.fortran = string(start[2]) == "True"
	count := 1.0
	for word := range strings.FieldsFuncSeq(string(start[3]), func(r rune) bool { return r == ',' || r == ' ' }) {
		n, _ := strconv.Atoi(word) // too large a number becomes the largest
		count *= float64(n)
		if n != 1 {
			a.shape = append(a.shape, n)
		}
	}
	if count == 0 || count*float64(size) != float64(len(data)) {
		return a, fmt.Errorf("it is empty, or its shape %v does not fit its %d bytes", a.shape, len(data))
	}
	for number := range slices.Chunk(data, size) {
		a.values = append(a.values, decode(number))
	}
	return a, nil
}

// align spreads arrays over the shape of the largest. A vector lies along the one axis that has its length, and a number holds everywhere.
func align(names []string, arrays []array) (columns [][]float64, err error) {
	largest := slices.MaxFunc(arrays, func(a, b array) int { return len(a.values) - len(b.values) })
	if len(arrays)*len(largest.values) > MaxBytes/4 {
		return nil, errTooLarge
	}
	for k, a := range arrays {
		strides := make([]int, len(largest.shape))
		switch {
		case a.shape == nil:
		case slices.Equal(a.shape, largest.shape):
			strides = a.strides()
		case len(a.shape) > 1 || !slices.Contains(largest.shape, a.shape[0]):
			return nil, fmt.Errorf("the array %s has the shape %v, which does not fit %v", names[k], a.shape, largest.shape)
		default:
			axis := slices.Index(largest.shape, a.shape[0])
			if slices.Contains(largest.shape[axis+1:], a.shape[0]) {
				return nil, fmt.Errorf("%s fits two axes of the shape %v; save the coordinates as numpy.meshgrid gives them", names[k], largest.shape)
			}
			strides[axis] = 1
		}
		columns = append(columns, a.spread(largest, strides))
	}
	return columns, nil
}

func (a array) strides() []int {
	strides, step := make([]int, len(a.shape)), 1
	for i := range a.shape {
		axis := len(a.shape) - 1 - i
		if a.fortran {
			axis = i
		}
		strides[axis] = step
		step *= a.shape[axis]
	}
	return strides
}

// spread returns a value for each of another array, in that one's order.
func (a array) spread(over array, strides []int) []float64 {
	column := make([]float64, len(over.values))
	steps := over.strides()
	for i := range column {
		at := 0
		for axis, n := range over.shape {
			at += i / steps[axis] % n * strides[axis]
		}
		column[i] = a.values[at]
	}
	return column
}
