package report

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLongLabelsStayWholeInTheTerminal(t *testing.T) {
	table := sheet{Header: words("method", "error")}
	for _, method := range []string{"aas", "rad"} {
		label := "problem.coordinates.x.size=2, sampler.method=" + method + " (and 3 defaults; see the notes)"
		table.Rows = append(table.Rows, words(label, "error of "+method))
	}
	lines := table.blocks()
	for i, entries := range table.Rows {
		label, figures := lines[headerLines+2*i], lines[headerLines+2*i+1]
		if label != entries[0].Text || strings.TrimSpace(figures) != entries[1].Text {
			t.Errorf("row %d is %q over %q", i, label, figures)
		}
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > terminalWidth {
			t.Errorf("too wide: %q", line)
		}
	}
}
