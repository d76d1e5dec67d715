package plots

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// block is the named columns of numbers behind one series or panel.
type block struct {
	panel, series string
	names         []string
	columns       [][]float64
}

// CSVText puts an apostrophe before text that a spreadsheet would take for a formula.
func CSVText(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// writeData writes one row a point: its panel, its series, and a column for each axis label.
func writeData(w io.Writer, panels []Panel) error {
	var blocks []block
	for _, p := range panels {
		blocks = append(blocks, p.data()...)
	}
	header := []string{"panel", "series"}
	places := make([][]int, len(blocks))
	for i, b := range blocks {
		for _, name := range b.names {
			place := 2
			for place < len(header) && (header[place] != CSVText(name) || slices.Contains(places[i], place)) {
				place++
			}
			if place == len(header) {
				header = append(header, CSVText(name))
			}
			places[i] = append(places[i], place)
		}
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for i, b := range blocks {
		record := make([]string, len(header))
		record[0], record[1] = CSVText(b.panel), CSVText(b.series)
		for row := range b.columns[0] {
			for k, column := range b.columns {
				record[places[i][k]] = strconv.FormatFloat(column[row], 'g', 9, 64)
			}
			if err := out.Write(record); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}
