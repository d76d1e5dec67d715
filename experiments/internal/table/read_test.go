package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/models/input"
)

var query = Query{Required: []string{"x", "t"}, Optional: []string{"v", "T"}}

func save(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// spellings all hold the same table.
var spellings = map[string]string{
	"plain":           "x,t,T\n0.5,1,-2\n1.5,2,\n",
	"order and case":  " T , X,t\n-2, 0.5 ,1\n\n,,\nNaN,1.5,2",
	"semicolons":      "sep=;\r\nx;t;T;\r\n0,5;1;−2;\r\n1,500;2;#N/A;\r\n",
	"tabs and CR":     "T\tx\tt\r-2\t0,5\t1\r\t1,5\t2\r",
	"spaces":          "  x   t\tT \n 5D-1  1  -2 \n% remark\n 1.5\t2 nan\n",
	"quotes":          "\xef\xbb\xbf\"x\",\"t\",\"T\",note\n\"0,5\",1,-2,\"a,\nb\"\n\"1,5\",2,,\n",
	"UTF-16":          "\xff\xfe" + strings.Join(strings.Split("x,t,T\n0.5,1,-2\n1.5,2,\n", ""), "\x00") + "\x00",
	"titles":          "T at x and t , run 7\n# 5\" pipe\n\nx,t,T\n# x t in SI units\n0.5,1,-2\n1.5,2,NA\n",
	"savetxt":         "# x t T\n5.0e-01 1.0e+00 -2.0e+00\n1.5e+00 2.0e+00 nan\n",
	"savetxt, mixed":  "# x,t,T\n0.5 1 -2\n1.5 2 nan\n",
	"index and units": ",x [m],t (s),T(K)\n0,0.5,1,-2\n1,1.5,2,\n",
	"COMSOL":          "% Model: a.mph\n% Nodes: 2\n% x      t      T (W/(m*K)) @ k=0.5, n=2\n0.5   1   -2   \n1.5   2   NaN\n",
	"spaced units":    "x [m]  t [s]  T [K]\n0.5 1 -2\n1.5 2 nan\n",
	"slashed units":   "x/m,t/s,T/K\n0.5,1,-2\n1.5,2,\n",
	"row of units":    "x,t,T\nm,1/s,-\n0.5,1,-2\n1.5,2,\n",
	"remark below":    "# x t T\n# sampled along t = x\n0.5 1 -2\n1.5 2 nan\n",
	"not a comment":   "T,x,t\n-2,0.5,1\n#N/A,1.5,2\n",
}

func TestReadSpellings(t *testing.T) {
	for name, text := range spellings {
		got, err := query.Read(save(t, text))
		if err != nil || fmt.Sprint(got) != "{[x t T] [[0.5 1.5] [1 2] [-2 NaN]]}" {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

var faults = map[string]string{
	"":                        "a.csv: the file is empty",
	"PK\x03\x04\x00":          "a.csv: this is not a text file",
	"1,2\n":                   "a.csv:1: there is no header",
	"title\nx,T\n1,2\n":       `a.csv:2: the header has no column "t"`,
	"x,t,x\n1,2,3\n":          `a.csv:1: it is not clear which column is "x"`,
	"a,b\n1,2\n":              `a.csv:1: the header has no column "x"`,
	"# x (m) t T\n1 2 3 4\n":  "a.csv:2: the header on line 1 has 3 cells, but this row has 4",
	"x,t\n":                   "a.csv:1: there are no rows",
	"1,2\nx,t\n3,4\n":         "a.csv:1: this row of numbers lies above",
	"x,t\n1,2\n\n0,5,1\n":     "a.csv:4: the header on line 1 has 2 cells, but this row has 3",
	"x t T\n1 2 3\n1 2 \n":    "a.csv:3: the header on line 1 has 3 cells, but this row has 2",
	"x,t\r\n1,2\r\n3,\r\n":    "a.csv:3: column t: the value is missing",
	"x,t,T\n1,2,inf\n":        `a.csv:2: column T: "inf" is not a finite number`,
	"x,t\n1,2\n#REF!,2\n":     `a.csv:3: column x: "#REF!" is not`,
	"x;t\n1.234;1\n0,5;2\n":   `a.csv:3: column x: "1.234" on line 2 has a point`,
	"x,t\n\"1,234\",1\n":      `a.csv:2: the comma in "1,234" may mark`,
	"x,t,n\n1,2,\"a\n3,4,b\n": "a.csv:2: extraneous or missing",
}

func TestReadRefuses(t *testing.T) {
	huge := save(t, "")
	if err := os.Truncate(huge, MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	paths := map[string]string{huge: "a.csv: the file is larger", huge + ".absent": "a.csv.absent: "}
	for text, want := range faults {
		paths[save(t, text)] = want
	}
	for path, want := range paths {
		_, err := query.Read(path)
		if _, ok := errors.AsType[*input.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// Whatever is accepted has finite coordinates and survives being written.
func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := query.Parse("a.csv", []byte(text))
		if _, ok := errors.AsType[*input.Error](err); ok {
			return
		}
		if err != nil || got.Rows() == 0 || math.IsNaN(got.Column("x")[0]) {
			t.Fatalf("got %v, %v", got, err)
		}
		var out bytes.Buffer
		if err := got.WriteCSV(&out); err != nil {
			t.Fatal(err)
		}
		if again, err := query.Parse("b.csv", out.Bytes()); err != nil || fmt.Sprint(again) != fmt.Sprint(got) {
			t.Fatalf("%v came back as %v, %v", got, again, err)
		}
	})
}

func BenchmarkReadMillionRows(b *testing.B) {
	path := save(b, "x,t,T\n"+strings.Repeat("-0.472870621,0.444778528,0.9163394512345678\n", 1e6))
	for b.Loop() {
		if _, err := query.Read(path); err != nil {
			b.Fatal(err)
		}
	}
}

func TestHeadings(t *testing.T) {
	const text = "\"T\",\"Points:0\",\"Points:1\"\n-2,0.5,1\n"
	for want, pairs := range map[string][]string{
		"{[x t T] [[0.5] [1] [-2]]}": {"x", "Points:0", "t", "Points:1"},
		`has no column "V"`:          {"x", "Points:0", "t", "Points:1", "v", "V"},
		`"y" is no coordinate`:       {"y", "Points:1"},
	} {
		q := query
		for pair := range slices.Chunk(pairs, 2) {
			q.Headings.Set(pair[0], pair[1])
		}
		if got := fmt.Sprint(q.Parse("a.csv", []byte(text))); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzEveryColumn(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Query{}.Parse("a.csv", data)
		if _, located := errors.AsType[*input.Error](err); !located && (err != nil || got.Rows() == 0 || len(got.Columns) < 2) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
