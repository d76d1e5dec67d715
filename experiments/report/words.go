package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// scientific writes three digits and a short exponent.
func scientific(v float64) string {
	switch {
	case math.IsNaN(v):
		return nothing
	case math.IsInf(v, 1):
		return "failed"
	}
	return shortExponent.Replace(strconv.FormatFloat(v, 'e', 2, 64))
}

var shortExponent = strings.NewReplacer("e+00", "", "e+0", "e", "e+", "e", "e-0", "e-")

// rounded writes about three digits, without an exponent where that is short.
func rounded(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "inf"
	case v >= 0.01 && v < 1e5:
		return strconv.FormatFloat(v, 'f', max(2-int(math.Floor(math.Log10(v))), 0), 64)
	}
	return scientific(v)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// listed joins names as a sentence does.
func listed(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// spaced joins the parts that are not empty.
func spaced(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// oneLine replaces line breaks and a terminal's control codes by spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
