package report

import (
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/plots"
)

// Figures draws one run into its folder figures, in some of plots.Formats or, if none is
// named, in all and with its animations. It leaves out figures for which the run has no data.
func Figures(run *rundir.Run, formats ...string) error {
	animate := len(formats) == 0
	if animate {
		formats = plots.Formats
	}
	for _, format := range formats {
		if !slices.Contains(plots.Formats, format) {
			return input.Errorf("", "unknown figure format %q%s", format, input.Suggest(format, plots.Formats))
		}
	}
	metrics, metricsErr := run.Metrics()
	all, animations, solutionErr := drawSolution(run, 0, animate)
	dir := filepath.Join(run.Path, figureFolder)
	group := painters()
	for _, f := range append(all, figures.History(metrics, run.Result.Stages)...) {
		group.Go(func() error { return saveFigure(f.Figure, filepath.Join(dir, f.Name), formats) })
	}
	for _, a := range animations {
		group.Go(func() error { return saveAnimation(a.Frames, filepath.Join(dir, a.Name+".gif")) })
	}
	return errors.Join(group.Wait(), figures.UnlessAbsent(metricsErr), solutionErr)
}

// drawSolution returns what it can draw of a run's solution.
func drawSolution(run *rundir.Run, threads int, animate bool) (all []figures.Figure, animations []figures.Animation, err error) {
	subject, err := figures.Open(run, threads)
	if err != nil {
		return nil, nil, figures.UnlessAbsent(err)
	}
	defer subject.Close()
	all = subject.Figures()
	if animate {
		animations = subject.Animations()
	}
	return all, animations, subject.Err()
}

// painters returns a group that draws few enough figures at once to stay light on memory.
func painters() *errgroup.Group {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	return &group
}

func saveFigure(f plots.Figure, stem string, formats []string) error {
	for _, format := range formats {
		if err := save(stem+"."+format, func(w io.Writer) error { return f.Write(w, format) }); err != nil {
			return err
		}
	}
	return nil
}

func saveAnimation(frames []plots.Panel, path string) error {
	return save(path, func(w io.Writer) error { return plots.Animate(w, frames) })
}
