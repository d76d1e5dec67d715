package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"codeberg.org/sbinet/npyio"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCSVRoundTrip(t *testing.T) {
	want := Table{[]string{"x", "-lap(u)", "=max(u, 1)"}, [][]float64{{0.1, 1e-300}, {math.NaN(), 1. / 3}, {math.Inf(-1), 2}}}
	var out bytes.Buffer
	must(t, want.WriteCSV(&out))
	if out.String() != "x,'-lap(u),\"'=max(u, 1)\"\n0.1,NaN,-Inf\n1e-300,0.3333333333333333,2\n" {
		t.Errorf("wrote %q", &out)
	}
	if got, err := ReadAll(&out); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("read %v, %v", got, err)
	}
	for _, damaged := range []string{"", "x,u\n1\n", "x\n1e\n"} {
		if _, err := ReadAll(strings.NewReader(damaged)); err == nil {
			t.Errorf("accepted %q", damaged)
		}
	}
}

func TestNPZ(t *testing.T) {
	table := Table{[]string{"u"}, [][]float64{{1, 2, 3, 4, 5, 6}}}
	var out bytes.Buffer
	must(t, table.WriteNPZ(&out, []int{3, 2}))
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	file, err := archive.Open("u.npy")
	must(t, err)
	array, err := npyio.NewReader(file)
	must(t, err)
	var got []float64
	must(t, array.Read(&got))
	if d := array.Header.Descr; !d.Fortran || !slices.Equal(d.Shape, []int{3, 2}) || !slices.Equal(got, table.Columns[0]) {
		t.Errorf("read %v, %v", d, got)
	}
	if table.WriteNPZ(io.Discard, []int{2, 2}) == nil {
		t.Error("accepted a wrong shape")
	}
}

func TestVTK(t *testing.T) {
	const zero, two, one = "\x00\x00\x00\x00\x00\x00\x00\x00", "\x40\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x01"
	const points, fields = "POINTS 1 double\n" + two + zero + zero + "\n", "POINT_DATA 1\nFIELD fields 1\nu%20+%201 1 1 double\n" + two + "\n"
	table := Table{[]string{"x", "u + 1"}, [][]float64{{2}, {2}}}
	for want, grid := range map[string][]int{
		"STRUCTURED_GRID\nDIMENSIONS 1 1 1\n" + points + fields:                                                    {1},
		"UNSTRUCTURED_GRID\n" + points + "CELLS 1 2\n" + one + zero[:4] + "\nCELL_TYPES 1\n" + one + "\n" + fields: nil,
	} {
		var out bytes.Buffer
		must(t, table.WriteVTK(&out, 1, grid))
		if out.String() != "# vtk DataFile Version 3.0\naas\nBINARY\nDATASET "+want {
			t.Errorf("wrote %q", &out)
		}
	}
	if table.WriteVTK(io.Discard, 4, nil) == nil {
		t.Error("accepted four coordinates")
	}
}

func TestLongVTKNamesFitAndDiffer(t *testing.T) {
	long := strings.Repeat("é + ", 80)
	if a, b := vtkName(long+"x", 2), vtkName(long+"y", 3); a == b || len(a) > 255 || !utf8.ValidString(a) || strings.Contains(a, " ") {
		t.Errorf("the names are %s and %s", a, b)
	}
}
