package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/experiments"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/input"
)

type prediction struct {
	common
	points, on, out   string
	grid              count
	formulas, columns []string
}

func predictCommand() *cobra.Command {
	var p prediction
	cmd := p.computing(&cobra.Command{
		Use:   "predict DIR (--points FILE.csv | --grid N | --on NAME)",
		Short: "Evaluate a stored solution, its derivatives and its residual",
		Example: `  aas predict runs/peak --points probes.csv --formula u_x --formula residual
  aas predict runs/peak --grid 256 --out peak.vtk`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return abandonable(cmd.Context(), func() error { return p.run(dirs[0]) })
		},
	})
	cmd.Flags().StringVar(&p.points, "points", "", "a table with a column for each coordinate, or - for standard input")
	cmd.Flags().StringSliceVar(&p.columns, "columns", nil, "the headings of the coordinates in that table: `x=Points:0,y=Points:1`")
	cmd.Flags().Var(&p.grid, "grid", "points along each coordinate; values outside the domain are NaN")
	cmd.Flags().StringVar(&p.on, "on", "", "a face, shape, part or boundary: its points with their normals; --grid says how many")
	cmd.Flags().StringArrayVar(&p.formulas, "formula", nil, "one more column, such as u_x, lap(u) or residual (repeatable)")
	cmd.Flags().StringVar(&p.out, "out", "", "a .csv, .npz or .vtk file (default: CSV on standard output)")
	return cmd
}

func (p *prediction) run(dir string) error {
	if (p.points == "") == (p.grid == 0 && p.on == "") {
		return input.Errorf("", "give either --points FILE or --grid N or --on NAME")
	}
	s, err := experiments.Load(dir, p.Options)
	if err != nil {
		return err
	}
	defer s.Close()
	write, err := p.writer(s.Domain.Dim())
	if err != nil {
		return err
	}
	warnUnlessDone("this run", s.Result)
	t, err := p.evaluate(s)
	if err != nil {
		return err
	}
	if p.out == "" {
		return write(t, os.Stdout)
	}
	return writeWhole(p.out, func(w io.Writer) error { return write(t, w) })
}

func warnUnlessDone(name string, r rundir.Result) {
	if r.Status != rundir.Done {
		fmt.Fprintln(os.Stderr, strings.Join(append([]string{"warning: " + name + " is " + string(r.Status)}, r.Reasons...), "\n  "))
	}
}

// writeWhole replaces a file only once all of it is made.
func writeWhole(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return rundir.WriteFile(path, content.Bytes())
}

func (p *prediction) evaluate(s *experiments.Solution) (table.Table, error) {
	const onSurface = 256
	if p.on != "" {
		return s.PredictOn(p.on, cmp.Or(int(p.grid), onSurface), p.formulas...)
	}
	if p.grid > 0 {
		return s.PredictGrid(int(p.grid), p.formulas...)
	}
	query := table.Query{Required: s.Domain.Names}
	for _, pair := range p.columns {
		name, heading, ok := strings.Cut(pair, "=")
		if !ok {
			return table.Table{}, input.Errorf("--columns", "write NAME=HEADING, as in x=Points:0,y=Points:1")
		}
		query.Headings = append(query.Headings, input.Entry[string]{Key: input.Text{Value: name, At: "--columns"}, Value: heading})
	}
	t, err := query.Read(p.points)
	if err == nil {
		t, err = s.Predict(t.Columns, p.formulas...)
	}
	if outside := s.Outside(t); len(outside) > 0 {
		fmt.Fprintf(os.Stderr, "warning: %d points lie outside the domain, the first at %s\n", len(outside), s.Domain.Describe(t.Columns, outside[0]))
	}
	return t, err
}

// writer chooses the format by the name of the output.
func (p *prediction) writer(dim int) (func(table.Table, io.Writer) error, error) {
	var shape []int
	if p.grid > 0 && p.on == "" {
		shape = slices.Repeat([]int{int(p.grid)}, dim)
	}
	in, _ := os.Stat(p.points)
	switch out, _ := os.Stat(p.out); {
	case os.SameFile(in, out):
		return nil, input.Errorf("--out", "%s is the file of points, and would be overwritten", p.out)
	case p.out == "":
		return table.Table.WriteCSV, nil
	}
	switch strings.ToLower(filepath.Ext(p.out)) {
	case ".csv":
		return table.Table.WriteCSV, nil
	case ".npz":
		return func(t table.Table, w io.Writer) error { return t.WriteNPZ(w, shape) }, nil
	case ".vtk":
		if dim > 3 {
			return nil, input.Errorf("--out", "VTK holds up to 3 coordinates, and the problem has %d; use .npz or .csv", dim)
		}
		return func(t table.Table, w io.Writer) error { return t.WriteVTK(w, dim, shape) }, nil
	}
	return nil, input.Errorf("--out", "%s must end in .csv, .npz or .vtk", p.out)
}
