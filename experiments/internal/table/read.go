package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// parseText reads UTF-8 text, which it overwrites.
//
// Cells are separated by tabs, semicolons, commas, bars or spaces. Unless
// commas separate them, a comma may be the decimal mark. The header may follow
// title lines and may be commented out. Its names may differ in case, carry a
// unit, and come in any order, among others. A row of units may follow it.
// Blank rows and lines that start with #, % or // are skipped.
func (w wanted) parseText(data []byte) (Table, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return Table{}, input.Errorf(w.path, "this is not a text file; save it as CSV in UTF-8")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		replace(data, '\r', '\n')
	}
	if w.names == nil {
		w.names = allNames(data)
		w.required = len(w.names)
	}
	h, err := w.findHeader(data)
	if err != nil {
		return Table{}, err
	}
	return w.readRows(h, data[h.end:])
}

func (w wanted) errorf(line int, format string, args ...any) error {
	return input.Errorf(fmt.Sprintf("%s:%d", w.path, line), format, args...)
}

func (w wanted) readRows(h header, body []byte) (Table, error) {
	lines := blankComments(body)
	var t Table
	for _, c := range h.columns {
		t.Names = append(t.Names, c.name)
		t.Columns = append(t.Columns, make([]float64, 0, min(lines, len(body)/len(h.cells)+1)))
	}
	rows := newReader(body, h.separator)
	named := filled(h.cells)
	var numbers numbers
	for {
		cells, err := rows.Read()
		if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return Table{}, w.errorf(h.line+e.StartLine, "%v", e.Err)
		}
		if err != nil {
			break
		}
		line, _ := rows.FieldPos(0)
		line += h.line
		if h.separator == ' ' {
			cells = cells[:filled(cells)]
		}
		blank := filled(cells) == 0
		units := t.Rows() == 0 && !slices.ContainsFunc(cells, isNoUnit)
		if blank || units {
			continue
		}
		if filled(cells) > len(h.cells) || len(cells) < named {
			return Table{}, w.errorf(line, "the header on line %d has %d cells, but this row has %d", h.line, named, len(cells))
		}
		for k, c := range h.columns {
			v, err := numbers.read(cells[c.cell], line)
			if err == nil && k < w.required && math.IsNaN(v) {
				err = errors.New("the value is missing")
			}
			if err != nil {
				return Table{}, w.errorf(line, "column %s: %v", c.name, err)
			}
			t.Columns[k] = append(t.Columns[k], v)
		}
	}
	if c := numbers.comma; c.line > 0 && !numbers.commaIsDecimal && h.separator != ';' {
		return Table{}, w.errorf(c.line, "the comma in %q may mark decimals or thousands; write a decimal point and no thousands mark", c.text)
	}
	if t.Rows() == 0 {
		return Table{}, w.errorf(h.line, "there are no rows below the header")
	}
	return t, nil
}

var startOfNumber = regexp.MustCompile(`^\s*([-+−]?[\d.,]+([^/]|$)|#|(?i:nan?|n/a|[-+]?inf)\s*$)`)

// isNoUnit tells whether a cell is a number, or is meant as one.
func isNoUnit(cell string) bool { return startOfNumber.MatchString(cell) }

// newReader splits text into cells. A space as separator is any white space.
func newReader(text []byte, separator rune) *csv.Reader {
	if separator == ' ' {
		replace(text, '\t', ' ')
	}
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = separator
	r.TrimLeadingSpace = separator != '\t'
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	return r
}

// filled counts cells up to the last that is not blank.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && strings.TrimSpace(cells[n-1]) == "" {
		n--
	}
	return n
}

func replace(text []byte, old, with byte) {
	for i, b := range text {
		if b == old {
			text[i] = with
		}
	}
}

// blankComments overwrites comment lines with spaces, and counts all lines.
func blankComments(text []byte) (lines int) {
	for line := range bytes.Lines(text) {
		lines++
		if _, ok := uncomment(line); ok {
			for i := range bytes.TrimSuffix(line, []byte("\n")) {
				line[i] = ' '
			}
		}
	}
	return lines
}

// uncomment returns line without the marks that make it a comment, if it is one.
func uncomment(line []byte) (text []byte, isComment bool) {
	text = bytes.TrimLeft(line, " ")
	if len(text) > 0 && (text[0] == '%' || text[0] == '#' && !spreadsheetError.Match(text) || bytes.HasPrefix(text, []byte("//"))) {
		return bytes.TrimLeft(text, "#%/"), true
	}
	return line, false
}
