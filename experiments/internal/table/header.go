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

// findHeader returns the best of the lines above the numbers that name every required column.
func (w wanted) findHeader(data []byte) (header, error) {
	var readings []header
	var nearest header
	var row []byte
	number, end, numeric := 0, 0, map[int]int{} // a line of only numbers, by their count
	for line := range bytes.Lines(data) {
		number, end = number+1, end+len(line)
		if number > headerLines || end > headerBytes {
			break
		}
		text, commented := uncomment(line)
		numbers, words := countNumbers(text)
		before := len(readings)
		for _, separator := range separators {
			h := w.match(header{line: number, end: end, commented: commented, separator: separator, cells: headings(text, separator)})
			switch {
			case len(h.missing) == 0 && len(h.columns) > 0:
				readings = append(readings, h)
			case len(h.columns) > len(nearest.columns), len(nearest.columns) == 0 && numbers == 0 && len(h.cells) > 1 && nearest.line < number:
				nearest = h
			}
		}
		if len(readings) > before || commented || numbers == 0 {
			continue
		}
		if readings != nil {
			row = text
			break
		}
		if numbers == words && words > 1 {
			numeric[words] = number
		}
	}
	switch {
	case readings == nil && nearest.line > 0:
		return header{}, w.errorf(nearest.line, "the header has no column %q; it has %.200q%s", nearest.missing[0], strings.Join(nearest.cells, ", "), remedy)
	case readings == nil && len(bytes.TrimSpace(data)) == 0:
		return header{}, input.Errorf(w.path, "the file is empty")
	case readings == nil:
		return header{}, w.errorf(1, "there is no header; start with a line that names the columns, such as %s", strings.Join(w.names, ","))
	}
	h := best(readings, row)
	if h.repeated != "" {
		return h, w.errorf(h.line, "it is not clear which column is %q; name it once in exactly that way, or give its whole heading under columns", h.repeated)
	}
	if line, ok := numeric[len(h.cells)]; ok {
		return h, w.errorf(line, "this row of numbers lies above the header on line %d; move it, or start it with #", h.line)
	}
	return h, nil
}

// best prefers a plain line to a comment, then a reading with as many cells as the
// first row, then one with the row's own separator, and then the later line.
func best(readings []header, row []byte) (chosen header) {
	highest := -1
	for _, h := range readings {
		rank := 0
		if !h.commented {
			rank = 3
		}
		fits := func(separator rune) bool { return len(split(row, separator)) == len(h.cells) }
		if other := strings.IndexFunc(separators, fits); fits(h.separator) {
			rank += 2
		} else if h.commented && other >= 0 {
			rank, h.separator = 1, rune(separators[other])
		}
		if rank > highest || rank == highest && h.line > chosen.line {
			chosen, highest = h, rank
		}
	}
	return chosen
}

// allNames returns the cells of the last line of words above the numbers that has as many as a row. Failing that, names for a message.
func allNames(data []byte) []string {
	var above [][]byte
	for line := range bytes.Lines(data[:min(len(data), headerBytes)]) {
		text, commented := uncomment(line)
		if numbers, words := countNumbers(text); commented || numbers < words || words == 0 {
			above = append(above, text)
			continue
		}
		for _, candidate := range slices.Backward(above) {
			for _, separator := range separators {
				names := headings(candidate, separator)
				if n := filled(names); n > 1 && n == filled(split(text, separator)) {
					return names[:n]
				}
			}
		}
		break
	}
	return []string{"x", "value"}
}

// spacedHeading is a name with its unit in brackets and what COMSOL adds after @, as in "u (K) @ t=0.5".
var spacedHeading = regexp.MustCompile(`[^\s(\[]*(\s*(\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]))+(\s+@\s*\S+(\s\S+=\S+)*)?|\S+(\s+@\s*\S+(\s\S+=\S+)*)?`)

// headings is split for a header, in which spaces do not part a name from its unit.
func headings(line []byte, separator rune) []string {
	if separator == ' ' && !bytes.ContainsRune(line, '"') {
		cells := spacedHeading.FindAllString(string(bytes.TrimSpace(line)), -1)
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		return cells
	}
	return split(line, separator)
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

var decoration = regexp.MustCompile(`^'|'$|\s*(\(.*\)|\[.*\]|/[^,;|\t]+)?(\s+@.*)?$`)

// match finds the wanted columns among the cells of h: first those spelt
// exactly, then in another case, then both again without units.
func (w wanted) match(h header) header {
	bare := make([]string, len(h.cells))
	for i, cell := range h.cells {
		bare[i] = decoration.ReplaceAllString(cell, "")
	}
	exactly := func(a, b string) bool { return a == b }
	found := map[string]int{}
	taken := make([]bool, len(h.cells))
	for _, spelling := range [][]string{h.cells, bare} {
		for _, same := range []func(a, b string) bool{exactly, strings.EqualFold} {
			takenBefore := slices.Clone(taken)
			for _, name := range w.names {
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
	for k, name := range w.names {
		if cell, ok := found[name]; ok {
			h.columns = append(h.columns, column{name, cell})
		} else if k < w.required {
			h.missing = append(h.missing, name)
		}
	}
	return h
}
