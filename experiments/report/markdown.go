package report

import (
	"regexp"
	"strings"
)

var (
	markdownSign = regexp.MustCompile("[\\\\`*_<>&|$~#]|^[-+]|\\]\\(|\\]:")
	listNumber   = regexp.MustCompile(`^(\d+)([.)] )`)
)

func escapeMarkdown(text string) string {
	text = markdownSign.ReplaceAllString(strings.TrimSpace(oneLine(text)), `\$0`)
	return listNumber.ReplaceAllString(text, `$1\$2`)
}

func markdown(sections []section) string {
	var blocks []string
	add := func(block ...string) {
		if text := strings.Join(block, "\n"); text != "" {
			blocks = append(blocks, text)
		}
	}
	addSheet := func(t sheet) {
		add("**" + t.Caption + "**")
		add(t.markdown()...)
		add(bullets(t.Remarks)...)
	}
	addPicture := func(p picture) {
		add("![](" + figureFolder + "/" + p.File + ")")
		add(escapeMarkdown(p.Caption))
	}
	for _, s := range sections {
		add("## " + escapeMarkdown(s.Title))
		add(escapeMarkdown(s.Preface))
		addSheet(s.Headline)
		if s.Lead != nil {
			addPicture(*s.Lead)
		}
		add(bullets(s.Notes)...)
		for _, t := range s.Details {
			addSheet(t)
		}
		for _, g := range s.Gallery {
			add("### " + escapeMarkdown(g.Problem))
			for _, p := range g.Pictures {
				addPicture(p)
			}
			add(bullets(g.Faults)...)
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func bullets(remarks []string) (lines []string) {
	for _, remark := range remarks {
		lines = append(lines, "- "+escapeMarkdown(remark))
	}
	return lines
}

func (t sheet) markdown() (lines []string) {
	var columns [][]string
	for k, heading := range t.Header {
		if heading.Text != "" && heading.Aside != "" {
			heading.Text += ":"
		}
		column := []string{escapeMarkdown(heading.String()), ""}
		for _, entries := range t.Rows {
			e := entries[k]
			e.Text = escapeMarkdown(e.Text)
			if e.Best {
				e.Text = "**" + e.Text + "**"
			}
			column = append(column, e.String())
		}
		columns = append(columns, padded(column, 1))
	}
	for i := range columns[0] {
		lines = append(lines, "| "+strings.Join(row(columns, i), " | ")+" |")
	}
	return lines
}
