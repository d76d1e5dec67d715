package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// oneLine replaces line breaks and a terminal's control codes by spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

// aligned returns the header, a rule and the rows, escaped and padded to equal widths.
func (t sheet) aligned(escape func(string) string) [][]string {
	lines := slices.Concat([][]string{t.Header, make([]string, len(t.Header))}, t.Rows)
	widths := make([]int, len(t.Header))
	for i := range lines {
		lines[i] = slices.Clone(lines[i])
		for k, entry := range lines[i] {
			lines[i][k] = escape(entry)
			widths[k] = max(widths[k], utf8.RuneCountInString(lines[i][k]))
		}
	}
	for k, width := range widths {
		lines[1][k] = strings.Repeat("-", width)
		for _, line := range lines {
			line[k] += strings.Repeat(" ", width-utf8.RuneCountInString(line[k]))
		}
	}
	return lines
}

func plainText(sections []section) string {
	var lines []string
	for _, s := range sections {
		lines = append(lines, oneLine(s.Title), strings.Repeat("=", utf8.RuneCountInString(s.Title)), "")
		for _, t := range s.Sheets {
			lines = append(lines, t.Caption, "")
			for _, row := range t.aligned(oneLine) {
				lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
			}
			lines = append(lines, "")
			for _, remark := range t.Remarks {
				lines = append(lines, oneLine(remark))
			}
			if len(t.Remarks) > 0 {
				lines = append(lines, "")
			}
		}
	}
	return strings.Join(lines, "\n")
}

var (
	markdownSign = regexp.MustCompile("[\\\\`*_<>&|$~#]|^[-+]|\\]\\(|\\]:")
	listNumber   = regexp.MustCompile(`^(\d+)([.)] )`)
)

func escapeMarkdown(text string) string {
	text = markdownSign.ReplaceAllString(strings.TrimSpace(oneLine(text)), `\$0`)
	return listNumber.ReplaceAllString(text, `$1\$2`)
}

func markdown(sections []section) string {
	var lines []string
	for _, s := range sections {
		lines = append(lines, "## "+escapeMarkdown(s.Title), "")
		for _, t := range s.Sheets {
			lines = append(lines, "**"+t.Caption+"**", "")
			for _, row := range t.aligned(escapeMarkdown) {
				lines = append(lines, "| "+strings.Join(row, " | ")+" |")
			}
			lines = append(lines, "")
			for _, remark := range t.Remarks {
				lines = append(lines, "- "+escapeMarkdown(remark))
			}
			lines = append(lines, "")
		}
		for _, g := range s.Gallery {
			lines = append(lines, "### "+escapeMarkdown(g.Problem), "")
			for _, p := range g.Pictures {
				lines = append(lines, "![]("+figureFolder+"/"+p.File+")", "", escapeMarkdown(p.Caption), "")
			}
			for _, fault := range g.Faults {
				lines = append(lines, escapeMarkdown(fault), "")
			}
		}
	}
	return strings.Join(lines, "\n")
}
