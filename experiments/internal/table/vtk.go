package table

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

var vtkEscapes = strings.NewReplacer("%", "%25", " ", "%20", "\t", "%09", "\n", "%0A", "\r", "%0D")

// vtkName escapes what would end a name in a VTK file. Its readers take 255 bytes, so a long name ends in its column's number instead.
func vtkName(name string, column int) string {
	const longest = 200
	var escaped strings.Builder
	for _, letter := range name {
		if escaped.Len() >= longest {
			return fmt.Sprintf("%s...%d", &escaped, column+1)
		}
		escaped.WriteString(vtkEscapes.Replace(string(letter)))
	}
	return escaped.String()
}

// vtkSection is lines of text followed by binary data.
type vtkSection struct {
	text string
	data any // a slice for binary.Write
}

// WriteVTK writes a binary legacy VTK file. The first columns are the
// coordinates, at most three, and the others become fields. For a grid, whose
// first coordinate runs fastest, grid gives the points along each axis. For
// scattered points it is nil.
func (t Table) WriteVTK(w io.Writer, coordinates int, grid []int) error {
	if coordinates > 3 {
		return input.Errorf("", "VTK holds at most 3 coordinates, not %d; write CSV or NPZ instead", coordinates)
	}
	n := t.Rows()
	points := make([]float64, 3*n)
	for k, column := range t.Columns[:coordinates] {
		for i, v := range column {
			points[3*i+k] = v
		}
	}
	dataset := "UNSTRUCTURED_GRID"
	cells := []vtkSection(nil)
	if grid == nil {
		cells = vtkVertices(n)
	} else if err := t.checkGrid(grid); err != nil {
		return err
	} else {
		size := [3]int{1, 1, 1}
		copy(size[:], grid)
		dataset = fmt.Sprintf("STRUCTURED_GRID\nDIMENSIONS %d %d %d", size[0], size[1], size[2])
	}
	start := fmt.Sprintf("# vtk DataFile Version 3.0\naas\nBINARY\nDATASET %s\nPOINTS %d double", dataset, n)
	sections := append([]vtkSection{{start, points}}, cells...)
	opening := fmt.Sprintf("POINT_DATA %d\nFIELD fields %d\n", n, len(t.Names)-coordinates)
	for k := coordinates; k < len(t.Names); k++ {
		sections = append(sections, vtkSection{fmt.Sprintf("%s%s 1 %d double", opening, vtkName(t.Names[k], k), n), t.Columns[k]})
		opening = ""
	}
	for _, s := range sections {
		block, err := binary.Append([]byte(s.text+"\n"), binary.BigEndian, s.data)
		if err != nil {
			return err
		}
		if _, err := w.Write(append(block, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// vtkVertices makes each of n points a cell, so that viewers show it.
func vtkVertices(n int) []vtkSection {
	const vertex = 1
	cells := make([]int32, 0, 2*n)
	types := make([]int32, n)
	for i := range types {
		cells = append(cells, 1, int32(i))
		types[i] = vertex
	}
	return []vtkSection{{fmt.Sprintf("CELLS %d %d", n, 2*n), cells}, {fmt.Sprintf("CELL_TYPES %d", n), types}}
}
