package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/mat"

	"github.com/aas-pinn/aas/models/input"
)

// archive is written by another implementation of the format.
func archive(t testing.TB, arrays map[string]any) []byte {
	var out bytes.Buffer
	w := npz.NewWriter(&out)
	for name, values := range arrays {
		if err := w.Write(name+".npy", values); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestReadNPZ(t *testing.T) {
	wide, square := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}), mat.NewDense(2, 2, nil)
	for want, arrays := range map[string]map[string]any{
		"[[0.5 1.5] [1 2] [-2 NaN]]":                  {"x": []float32{0.5, 1.5}, "t": []int64{1, 2}, "T": []float64{-2, math.NaN()}, "other": []bool{true}},
		"[[7 8 9 7 8 9] [0 0 0 1 1 1] [1 2 3 4 5 6]]": {"x": []float64{7, 8, 9}, "t": []float64{0, 1}, "T": wide},
		"[[7 8] [3 3]]":                               {"x": []float64{7, 8}, "t": 3.0},
		"fits two axes":                               {"x": []float64{7, 8}, "t": []float64{0, 1}, "T": square},
		"does not fit":                                {"x": []float64{7, 8, 9}, "t": []float64{0, 1}},
		`there is no array "t"`:                       {"x": []float64{1}},
		"plain real numbers":                          {"x": []complex128{1}, "t": []float64{1}},
		"the array t holds NaN":                       {"x": []float64{1}, "t": []float64{math.NaN()}},
	} {
		got, err := query.Parse("a.npz", archive(t, arrays))
		if text := fmt.Sprint(got.Columns, err); !strings.Contains(text, want) {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestNPZReadsWhatIsWritten(t *testing.T) {
	written := Table{Names: []string{"x", "t"}, Columns: [][]float64{{0, 1, 0, 1, 0, 1}, {5, 5, 6, 6, 7, 7}}}
	var out bytes.Buffer
	if err := written.WriteNPZ(&out, []int{2, 3}); err != nil {
		t.Fatal(err)
	}
	if got, err := (Query{}).Parse("a.NPZ", out.Bytes()); err != nil || fmt.Sprint(got) != fmt.Sprint(written) {
		t.Errorf("got %v, %v", got, err)
	}
}

// FuzzNPZ wraps its bytes in a sound archive, whose checksums would otherwise stop every change.
func FuzzNPZ(f *testing.F) {
	f.Add(append(npyHeader([]int{2, 1}), make([]byte, 16)...), append(npyHeader([]int{2, 3}), make([]byte, 48)...))
	f.Fuzz(func(t *testing.T, x, time []byte) {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for name, content := range map[string][]byte{"x.npy": x, "t.npy": time} {
			file, _ := w.Create(name)
			_, _ = file.Write(content)
		}
		_ = w.Close()
		for _, data := range [][]byte{out.Bytes(), x} {
			got, err := query.Parse("a.npz", data)
			if _, located := errors.AsType[*input.Error](err); !located && (err != nil || len(got.Columns[0]) != len(got.Columns[1])) {
				t.Errorf("got %v, %v", got, err)
			}
		}
	})
}
