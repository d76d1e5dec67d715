// Calibration plots the estimated error against the true one, for the manual.
//
//	go run ./experiments/internal/calibration FIGURE.png BUILT_ON HELD_OUT
//
// The last two are folders of finished runs whose solutions are known.
package main

import (
	"fmt"
	"image/color"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: calibration FIGURE.png BUILT_ON HELD_OUT")
	}
	p := newPlot()
	for i, group := range []struct {
		label string
		glyph draw.GlyphStyle
	}{
		{"problems it was built on", draw.GlyphStyle{Color: color.RGBA{0, 114, 178, 255}, Radius: 2.5, Shape: draw.RingGlyph{}}},
		{"other problems", draw.GlyphStyle{Color: color.RGBA{213, 94, 0, 255}, Radius: 2.5, Shape: draw.CrossGlyph{}}},
	} {
		points, err := collect(os.Args[2+i])
		if err != nil {
			log.Fatal(err)
		}
		scatter := &plotter.Scatter{XYs: points, GlyphStyle: group.glyph}
		p.Add(scatter)
		p.Legend.Add(group.label, scatter)
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = least, most, least, most
	if err := p.Save(12*vg.Centimeter, 12*vg.Centimeter, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

const least, most = 1e-11, 1e2 // of both axes

// newPlot draws the diagonal, and a factor of 3 to each side.
func newPlot() *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "true error", "estimated error"
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	var ticks plot.ConstantTicks
	for tick := 1e-10; tick < most; tick *= 100 {
		ticks = append(ticks, plot.Tick{Value: tick, Label: fmt.Sprintf("%.0e", tick)})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks, ticks
	p.Legend.YOffs = 10
	for _, factor := range []float64{1.0 / 3, 1, 3} {
		line := &plotter.Line{XYs: plotter.XYs{{X: least, Y: factor * least}, {X: most, Y: factor * most}}}
		line.LineStyle = draw.LineStyle{Color: color.Gray{Y: 150}, Width: 0.5}
		if factor != 1 {
			line.Dashes = []vg.Length{3, 3}
		}
		p.Add(line)
	}
	return p
}

// collect prints a line for each run below a folder, and returns its true and estimated errors.
func collect(folder string) (points plotter.XYs, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "result.json" {
			return err
		}
		run, err := rundir.Read(filepath.Dir(path))
		if err != nil || run.Result.Errors == nil || run.Result.Estimate == nil {
			return err
		}
		truth := run.Result.Errors.RelVariation
		estimate := *run.Result.Estimate
		fmt.Printf("%-50s %-10s true %.1e  estimate %.1e  ratio %.2f\n", run.Path, run.Result.Status, truth, estimate, estimate/truth)
		points = append(points, plotter.XY{X: truth, Y: estimate})
		return nil
	})
	return points, err
}
