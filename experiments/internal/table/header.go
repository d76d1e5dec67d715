package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// The header must lie within this much of the start of a file.
const (
	headerLines = 1000
	headerBytes = 1 << 20
)

const separators = "\t;,| "

// header is one line, split by one separator, read as the names of columns.
type header struct {
	line, end int // its number, and the offset of the next
	commented bool
	separator rune
	cells     []string
	columns   []column // the wanted ones that it has
	missing   []string // the required ones that it lacks
	repeated  string   // a wanted name that fits two cells, or shares a cell
}

type column struct {
	name string
	cell int
}

// findHeader returns the last line above the numbers that names every required
// column, but never a comment in preference to a plain line.
func (q query) findHeader(data []byte) (header, error) {
	var readings []header // of that line
	var nearest header
	var row []byte
	number, end, numeric := 0, 0, map[int]int{} // a line of only numbers, by their count
	for line := range bytes.Lines(data) {
		if number, end = number+1, end+len(line); number > headerLines || end > headerBytes {
			break
		}
		text, commented := uncomment(line)
		var complete []header
		for _, separator := range separators {
			h := q.match(header{line: number, end: end, commented: commented, separator: separator, cells: split(text, separator)})
			if len(h.missing) == 0 && len(h.columns) > 0 {
				complete = append(complete, h)
			} else if len(h.columns) > len(nearest.columns) {
				nearest = h
			}
		}
		if complete != nil && (readings == nil || readings[0].commented || !commented) {
			readings = complete
		}
		if numbers, words := countNumbers(text); complete == nil && !commented && numbers > 0 {
			if readings != nil {
				row = text
				break
			} else if numbers == words && words > 1 {
				numeric[words] = number
			}
		}
	}
	switch {
	case readings == nil && nearest.line > 0:
		name := nearest.missing[0]
		return header{}, q.errorf(nearest.line, "the header has no column %q; it has %.200q", name, strings.Join(nearest.cells, ", "))
	case readings == nil && len(bytes.TrimSpace(data)) == 0:
		return header{}, input.Errorf(q.path, "the file is empty")
	case readings == nil:
		return header{}, q.errorf(1, "there is no header; start with a line that names the columns, such as %s", strings.Join(q.names, ","))
	}
	h := fit(readings, row)
	if h.repeated != "" {
		return h, q.errorf(h.line, "it is not clear which column is %q; name it once, in exactly that way", h.repeated)
	}
	if line, ok := numeric[len(h.cells)]; ok {
		return h, q.errorf(line, "this row of numbers lies above the header on line %d; move it, or start it with #", h.line)
	}
	return h, nil
}

// fit returns the reading of a header with as many cells as the first row.
// A commented header may use another separator than the rows do.
func fit(readings []header, row []byte) header {
	for _, anySeparator := range []bool{false, readings[0].commented} {
		for _, h := range readings {
			for _, separator := range separators {
				if (anySeparator || separator == h.separator) && len(split(row, separator)) == len(h.cells) {
					h.separator = separator
					return h
				}
			}
		}
	}
	return readings[0]
}

// split returns the trimmed cells of one line, or nil if its quotes are wrong.
func split(line []byte, separator rune) []string {
	cells, err := newReader(bytes.Clone(line), separator).Read()
	if err != nil {
		return nil
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	if separator == ' ' {
		return cells[:filled(cells)]
	}
	return cells
}

func countNumbers(line []byte) (count, words int) {
	for word := range strings.FieldsFuncSeq(string(line), func(r rune) bool { return strings.ContainsRune(separators+"\"\n", r) }) {
		words++
		if _, err := parseFloat(word); err == nil {
			count++
		}
	}
	return count, words
}

var decoration = regexp.MustCompile(`^'|'$|\s*(\(.*\)|\[.*\])$`)

// match finds the wanted columns among the cells of h: first those spelt
// exactly, then in another case, then both again without units.
func (q query) match(h header) header {
	bare := make([]string, len(h.cells))
	for i, cell := range h.cells {
		bare[i] = decoration.ReplaceAllString(cell, "")
	}
	exactly := func(a, b string) bool { return a == b }
	found, taken := map[string]int{}, make([]bool, len(h.cells))
	for _, spelling := range [][]string{h.cells, bare} {
		for _, same := range []func(a, b string) bool{exactly, strings.EqualFold} {
			takenBefore := slices.Clone(taken)
			for _, name := range q.names {
				if _, ok := found[name]; ok {
					continue
				}
				for i, cell := range spelling {
					if takenBefore[i] || !same(cell, name) {
						continue
					}
					if _, again := found[name]; again || taken[i] {
						h.repeated = name
					}
					found[name], taken[i] = i, true
				}
			}
		}
	}
	for k, name := range q.names {
		if cell, ok := found[name]; ok {
			h.columns = append(h.columns, column{name, cell})
		} else if k < q.required {
			h.missing = append(h.missing, name)
		}
	}
	return h
}
