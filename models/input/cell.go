package input

import "strings"

// Cell returns a user's text as a CSV cell that a spreadsheet will not take for
// a formula: after an apostrophe, if need be. Quoting is left to the CSV writer.
func Cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n'") == 0 {
		return "'" + text
	}
	return text
}
