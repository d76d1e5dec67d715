package table

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// WriteNPZ writes a NumPy archive with an array for each column. For a grid,
// whose first coordinate runs fastest, shape gives the points along each axis,
// and a[i, j] is the value at (x[i], y[j]). For scattered points it is nil.
func (t Table) WriteNPZ(w io.Writer, shape []int) error {
	if shape == nil {
		shape = []int{t.Rows()}
	}
	if err := t.checkGrid(shape); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	for k, name := range t.Names {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := file.Write(npyHeader(shape)); err != nil {
			return err
		}
		if err := binary.Write(file, binary.LittleEndian, t.Columns[k]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// npyHeader starts a version 1.0 file, padded to a multiple of 64 bytes.
func npyHeader(shape []int) []byte {
	const magic = "\x93NUMPY\x01\x00"
	text := "{'descr': '<f8', 'fortran_order': True, 'shape': ("
	for _, n := range shape {
		text += fmt.Sprint(n, ", ")
	}
	text += ")}"
	text += strings.Repeat(" ", 63-(len(magic)+2+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}

func (t Table) checkGrid(shape []int) error {
	points := 1
	for _, n := range shape {
		points *= n
	}
	if points != t.Rows() {
		return fmt.Errorf("a grid of shape %v does not have %d points", shape, t.Rows())
	}
	return nil
}
