package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// WriteCSV writes a header and the rows, each number in the fewest digits that
// read back exactly.
func (t Table) WriteCSV(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	names := make([]string, len(t.Names))
	for k, name := range t.Names {
		names[k] = input.Cell(name)
	}
	if err := csv.NewWriter(out).WriteAll([][]string{names}); err != nil {
		return err
	}
	var row []byte
	for i := range t.Rows() {
		row = row[:0]
		for _, column := range t.Columns {
			row = append(strconv.AppendFloat(row, column[i], 'g', -1, 64), ',')
		}
		row[len(row)-1] = '\n'
		if _, err := out.Write(row); err != nil {
			return err
		}
	}
	return out.Flush()
}

// ReadAll reads what WriteCSV wrote, NaN and infinities included.
func ReadAll(r io.Reader) (Table, error) {
	rows := csv.NewReader(r)
	rows.ReuseRecord = true
	cells, err := rows.Read()
	if errors.Is(err, io.EOF) {
		return Table{}, errors.New("the table has no header")
	} else if err != nil {
		return Table{}, err
	}
	t := Table{Columns: make([][]float64, len(cells))}
	for _, cell := range cells {
		t.Names = append(t.Names, strings.TrimPrefix(cell, "'"))
	}
	for {
		cells, err = rows.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return Table{}, err
		}
		for k, cell := range cells {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				line, _ := rows.FieldPos(k)
				return Table{}, fmt.Errorf("line %d: %.40q is not a number", line, cell)
			}
			t.Columns[k] = append(t.Columns[k], v)
		}
	}
}
