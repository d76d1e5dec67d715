package plots

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/aas-pinn/aas/models/input"
)

// block is the named columns of numbers behind one series or panel.
type block struct {
	panel, series string
	names         []string
	columns       [][]float64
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
			for place < len(header) && (header[place] != input.Cell(name) || slices.Contains(places[i], place)) {
				place++
			}
			if place == len(header) {
				header = append(header, input.Cell(name))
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
		record[0] = input.Cell(b.panel)
		record[1] = input.Cell(b.series)
		for row := range b.columns[0] {
			for k, column := range b.columns {
				record[places[i][k]] = strconv.FormatFloat(column[row], 'g', 7, 64)
			}
			if err := out.Write(record); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}
