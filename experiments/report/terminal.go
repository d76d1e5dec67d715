package report

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	terminalWidth = 100
	widestColumn  = terminalWidth/2 - 1
	headerLines   = 3 // two of text, and a rule
)

// plainText returns the main table of each section with its notes.
func plainText(sections []section) string {
	var lines []string
	for _, s := range sections {
		title := clipped(oneLine(s.Title), terminalWidth)
		lines = append(lines, title, strings.Repeat("=", utf8.RuneCountInString(title)))
		lines = append(lines, wrapped(s.Preface)...)
		lines = append(lines, "", s.Headline.Caption, "")
		lines = append(lines, s.Headline.blocks()...)
		for _, remark := range slices.Concat(s.Headline.Remarks, s.Notes) {
			lines = append(lines, wrapped(remark)...)
		}
		lines = append(lines, "")
	}
	return strings.Join(lines, "\n")
}

// blocks lays a sheet out within the terminal: without its ranges if need be, and then in several parts.
func (t sheet) blocks() (lines []string) {
	const gap = 2
	columns := t.columns(true)
	if total := utf8.RuneCountInString(strings.Join(row(columns, 0), "  ")); total > terminalWidth {
		columns = t.columns(false)
	}
	width := func(column []string) int { return utf8.RuneCountInString(column[0]) }
	for rest := columns[1:]; len(rest) > 0; {
		count := 1
		used := width(columns[0]) + gap + width(rest[0])
		for count < len(rest) && used+gap+width(rest[count]) <= terminalWidth {
			count, used = count+1, used+gap+width(rest[count])
		}
		block := slices.Concat(columns[:1], rest[:count])
		for i := range columns[0] {
			texts := row(block, i)
			if label := t.longLabel(i); label != "" {
				lines = append(lines, wrapped(label)...)
				texts[0] = strings.Repeat(" ", width(columns[0]))
			}
			lines = append(lines, strings.TrimRight(strings.Join(texts, "  "), " "))
		}
		lines, rest = append(lines, ""), rest[count:]
	}
	return lines
}

// longLabel returns the label on a line of the table if its column is too narrow for it. It then stands
// above its figures, since clipping could remove all that tells it from the other rows.
func (t sheet) longLabel(line int) string {
	if line < headerLines {
		return ""
	}
	label := oneLine(t.Rows[line-headerLines][0].String())
	if utf8.RuneCountInString(label) <= widestColumn {
		return ""
	}
	return label
}

// columns returns each column as lines of one width: two of the header, a rule, and the rows.
func (t sheet) columns(ranges bool) (columns [][]string) {
	for k, heading := range t.Header {
		column := []string{heading.Text, heading.Aside, ""}
		for _, entries := range t.Rows {
			e := entries[k]
			if !ranges {
				e.Range = ""
			}
			column = append(column, e.String())
		}
		for i, text := range column {
			column[i] = clipped(oneLine(text), widestColumn)
		}
		columns = append(columns, padded(column, headerLines-1))
	}
	return columns
}

func row(columns [][]string, i int) (texts []string) {
	for _, column := range columns {
		texts = append(texts, column[i])
	}
	return texts
}

// padded gives texts one width, and makes one of them a rule.
func padded(column []string, rule int) []string {
	width := 0
	for _, text := range column {
		width = max(width, utf8.RuneCountInString(text))
	}
	for i, text := range column {
		column[i] = text + strings.Repeat(" ", width-utf8.RuneCountInString(text))
	}
	column[rule] = strings.Repeat("-", width)
	return column
}

func (e entry) String() string { return spaced(e.Text, e.Range, e.Aside) }

// clipped leaves out the middle of a long text, since labels often differ at their ends.
func clipped(text string, width int) string {
	letters := []rune(text)
	if len(letters) <= width {
		return text
	}
	head := width / 2
	return string(letters[:head]) + "…" + string(letters[len(letters)-(width-head-1):])
}

// wrapped breaks a paragraph between words, and indents its later lines.
func wrapped(text string) (lines []string) {
	const indent = "  "
	for _, word := range strings.Fields(oneLine(text)) {
		word = clipped(word, terminalWidth-len(indent))
		switch last := len(lines) - 1; {
		case last < 0:
			lines = []string{word}
		case utf8.RuneCountInString(lines[last]+" "+word) <= terminalWidth:
			lines[last] += " " + word
		default:
			lines = append(lines, indent+word)
		}
	}
	return lines
}
