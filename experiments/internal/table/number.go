package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	spreadsheetError = regexp.MustCompile(`^#(N/A|(DIV/0|VALUE|REF|NUM|NULL)!|NAME\?)`)
	thousands        = regexp.MustCompile(`^\D?[1-9]\d{0,2},\d{3}$`)
	respell          = strings.NewReplacer("−", "-", "D", "e", "d", "e")
)

// numbers reads the cells of one file, which must agree on the decimal mark.
type numbers struct {
	point, comma   sighting // the first number with each
	commaIsDecimal bool     // some comma cannot have marked thousands
}

type sighting struct {
	text string
	line int
}

// read returns the finite value of a cell, or NaN if it has none.
func (n *numbers) read(cell string, line int) (float64, error) {
	switch cell = strings.TrimSpace(cell); cell {
	case "", "NA", "N/A", "n/a", "#N/A":
		return math.NaN(), nil
	}
	v, err := parseFloat(cell)
	if err != nil || math.IsInf(v, 0) {
		return 0, fmt.Errorf("%.40q is not a finite number; write it like -1234.5 or 1.2e-3, with no unit or thousands mark", cell)
	}
	if n.point.line == 0 && strings.Contains(cell, ".") {
		n.point = sighting{cell, line}
	}
	if !n.commaIsDecimal && strings.Contains(cell, ",") {
		n.commaIsDecimal = !thousands.MatchString(cell)
		if n.comma.line == 0 {
			n.comma = sighting{cell, line}
		}
	}
	if n.point.line > 0 && n.comma.line > 0 {
		return 0, fmt.Errorf("%q on line %d has a point and %q on line %d a comma; use one decimal mark and no thousands mark",
			n.point.text, n.point.line, n.comma.text, n.comma.line)
	}
	return v, nil
}

// parseFloat also takes a decimal comma, a typographic minus and Fortran's 1D-3.
func parseFloat(text string) (float64, error) {
	text = strings.Replace(text, ",", ".", 1)
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return strconv.ParseFloat(respell.Replace(text), 64)
	}
	return v, nil
}
