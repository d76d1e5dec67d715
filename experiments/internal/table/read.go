package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aas-pinn/aas/models/input"
)

// MaxBytes is the size of the largest file that Read accepts.
const MaxBytes = 512 << 20

// Read reads columns of numbers from a text file as people and spreadsheets
// save them. It returns the required columns in order, then those of optional
// that the file has, under the caller's names. An optional cell that is empty
// or NaN is NaN; all other values are finite. Every error is an *input.Error.
//
// Cells are separated by tabs, semicolons, commas, bars or spaces. Unless
// commas separate them, a comma may be the decimal mark. The header may follow
// title lines and may be commented out. Its names may differ in case, carry a
// unit in brackets, and come in any order, among others. Blank rows and lines
// that start with #, % or // are skipped.
func Read(path string, required, optional []string) (Table, error) {
	data, err := load(path)
	if err != nil {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
		return Table{}, input.Errorf(path, "%v", err)
	}
	return Parse(path, data, required, optional)
}

// Parse is Read for the bytes of a file.
func Parse(path string, data []byte, required, optional []string) (Table, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Table{}, input.Errorf(path, "%v", err)
	}
	return parse(path, text, required, optional)
}

// ParseAll is Parse for every column, whatever its name. The header is the last line above the numbers.
func ParseAll(path string, data []byte) (Table, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Table{}, input.Errorf(path, "%v", err)
	}
	var header []byte
	commentedHeader := false
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		plain, commented := uncomment(line)
		numbers, words := countNumbers(plain)
		switch {
		case words == 0:
		case numbers == words && !commented:
			return parse(path, text, namesAbove(header, plain), nil)
		case header == nil || commentedHeader || !commented:
			header, commentedHeader = plain, commented
		}
	}
	return Table{}, input.Errorf(path, "there is no row of numbers")
}

// namesAbove splits a header so that it has as many cells as a row. Failing that, it returns names for a message.
func namesAbove(header, row []byte) []string {
	for _, separator := range separators {
		names, cells := split(header, separator), split(row, separator)
		if n := filled(names); n > 1 && n == filled(cells) {
			return names[:n]
		}
	}
	return []string{"x", "value"}
}

func load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	if info.Size() > MaxBytes {
		return nil, tooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(file, MaxBytes+1))
	if n > MaxBytes { // a pipe has no size
		return nil, tooLarge
	}
	return data.Bytes(), err
}

// parse reads UTF-8 text, which it overwrites.
func parse(path string, data []byte, required, optional []string) (Table, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return Table{}, input.Errorf(path, "this is not a text file; save it as CSV in UTF-8")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		replace(data, '\r', '\n')
	}
	q := query{path, slices.Concat(required, optional), len(required)}
	h, err := q.findHeader(data)
	if err != nil {
		return Table{}, err
	}
	return q.readRows(h, data[h.end:])
}

// query is the columns that are wanted from a file.
type query struct {
	path     string
	names    []string
	required int // how many of the first names must be there
}

func (q query) errorf(line int, format string, args ...any) error {
	return input.Errorf(fmt.Sprintf("%s:%d", q.path, line), format, args...)
}

func (q query) readRows(h header, body []byte) (Table, error) {
	lines := blankComments(body)
	var t Table
	for _, c := range h.columns {
		t.Names = append(t.Names, c.name)
		t.Columns = append(t.Columns, make([]float64, 0, min(lines, len(body)/len(h.cells)+1)))
	}
	rows, named := newReader(body, h.separator), filled(h.cells)
	var numbers numbers
	for {
		cells, err := rows.Read()
		if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return Table{}, q.errorf(h.line+e.StartLine, "%v", e.Err)
		} else if err != nil {
			break
		}
		line, _ := rows.FieldPos(0)
		line += h.line
		if h.separator == ' ' {
			cells = cells[:filled(cells)]
		}
		if n := filled(cells); n == 0 {
			continue
		} else if n > len(h.cells) || len(cells) < named {
			return Table{}, q.errorf(line, "the header on line %d has %d cells, but this row has %d", h.line, named, len(cells))
		}
		for k, c := range h.columns {
			v, err := numbers.read(cells[c.cell], line)
			if err == nil && k < q.required && math.IsNaN(v) {
				err = errors.New("the value is missing")
			}
			if err != nil {
				return Table{}, q.errorf(line, "column %s: %v", c.name, err)
			}
			t.Columns[k] = append(t.Columns[k], v)
		}
	}
	if c := numbers.comma; c.line > 0 && !numbers.commaIsDecimal && h.separator != ';' {
		return Table{}, q.errorf(c.line, "the comma in %q may mark decimals or thousands; write a decimal point and no thousands mark", c.text)
	}
	if t.Rows() == 0 {
		return Table{}, q.errorf(h.line, "there are no rows below the header")
	}
	return t, nil
}

// newReader splits text into cells. A space as separator is any white space.
func newReader(text []byte, separator rune) *csv.Reader {
	if separator == ' ' {
		replace(text, '\t', ' ')
	}
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord, r.ReuseRecord = separator, separator != '\t', -1, true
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
