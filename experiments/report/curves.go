package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/plots"
)

// chart draws the curves of one problem's rows.
type chart struct {
	problem string
	cells   []*cell // the reference first, and the muted last
	styles  map[string]plots.Style
	legends map[string]string
}

// With more than crowd rows, only the best few and the reference are told apart.
const crowd, bestFew = 10, 6

func (s *study) chart(problem string, styles map[string]plots.Style) chart {
	cells := s.column(problem)
	c := chart{problem: problem, cells: []*cell{s.reference(cells)}, styles: map[string]plots.Style{}, legends: legends(s.rows)}
	var muted []*cell
	best := ranked(cells)
	for _, other := range cells {
		c.styles[other.row] = styles[other.row]
		switch {
		case other == c.cells[0]:
		case len(cells) <= crowd || slices.Contains(best[:bestFew], other):
			c.cells = append(c.cells, other)
		default:
			muted = append(muted, other)
			c.styles[other.row] = plots.Muted
		}
	}
	c.cells = append(c.cells, muted...)
	return c
}

var sectionsOfPath = regexp.MustCompile(`(^|[ (])(?:[a-z_0-9]+\.)+([a-z_]+=)`)

// legends shortens sampler.beta=1 to beta=1 and sampler.method=rad to rad, unless two rows would then read alike.
func legends(rows []string) map[string]string {
	short, taken := map[string]string{}, map[string]bool{}
	for _, row := range rows {
		short[row] = strings.ReplaceAll(sectionsOfPath.ReplaceAllString(row, "$1$2"), "method=", "")
		taken[short[row]] = true
	}
	for _, row := range rows {
		if len(taken) < len(rows) {
			short[row] = row
		}
	}
	return short
}

// measure returns the column of the metrics that follows the headline.
func (c chart) measure() figures.Column { return c.cells[0].headline.curved() }

// panel draws the median and the range of each row's curves. It has no series if they are all empty.
func (c chart) panel(title string, x, y figures.Column, of func(trial) curve) plots.Curves {
	p := plots.Curves{Title: title, X: plots.Axis{Label: x.Label}, Y: plots.Axis{Label: y.Label, Log: y != figures.Wasserstein}}
	for _, cell := range c.cells {
		var curves []curve
		for _, t := range cell.trials {
			if t.run != nil {
				curves = append(curves, of(t))
			}
		}
		s := overSeeds(curves)
		s.Label = c.legends[cell.row]
		s.Style = c.styles[cell.row]
		s.Marks = len(s.X) == 1
		if s.Style == plots.Muted {
			s.Low, s.High = nil, nil
		}
		if len(s.X) > 0 {
			p.Series = append(p.Series, s)
		}
	}
	return p
}

func (c chart) against(x, y figures.Column) plots.Curves {
	return c.panel(c.problem, x, y, func(t trial) curve { return t.curve(x, y) })
}

// byStage draws against the step. If all runs have the same few stages, each has a panel, since their steps differ greatly in cost.
func (c chart) byStage(y figures.Column) (panels []plots.Curves) {
	methods := c.sharedStages()
	if len(methods) < 2 {
		return []plots.Curves{c.against(figures.Step, y)}
	}
	var shown [][]float64
	for k, method := range methods {
		x := figures.Column{Label: "step of " + method}
		p := c.panel(c.problem, x, y, func(t trial) curve { return t.curve(figures.Step, y).inStage(t.run.Result.Stages, k) })
		for _, s := range p.Series {
			shown = append(shown, s.Y, s.Low, s.High)
		}
		panels = append(panels, p)
	}
	for k := range panels {
		panels[k].Y.Range = plots.Extent(shown...)
	}
	return panels
}

// sharedStages returns the methods that every finished run took, in order; nil if they differ or are many.
func (c chart) sharedStages() (shared []string) {
	const most = 4
	for _, t := range trialsOf(c.cells) {
		if !t.status.Finished() {
			continue
		}
		var methods []string
		for _, stage := range t.run.Result.Stages {
			methods = append(methods, stage.Method)
		}
		if len(methods) == 0 || len(methods) > most || shared != nil && !slices.Equal(shared, methods) {
			return nil
		}
		shared = methods
	}
	return shared
}

// inStage returns the part of a curve over the steps that lies in the k'th stage, counted from its start.
func (c curve) inStage(stages []rundir.Stage, k int) curve {
	part, start := curve{status: c.status}, 0.0
	if k >= len(stages) {
		return part
	}
	for _, stage := range stages[:k] {
		start += float64(stage.Steps)
	}
	for i, step := range c.x {
		if step >= start && step <= start+float64(stages[k].Steps) {
			part.x = append(part.x, step-start)
			part.y = append(part.y, c.y[i])
		}
	}
	return part
}

func (c chart) figures() (all []figures.Figure) {
	add := func(name string, x, y figures.Column, panels ...plots.Curves) {
		if f, ok := curveFigure(name, x, y, panels); ok {
			all = append(all, f)
		}
	}
	y := c.measure()
	add("error", figures.Step, y, c.byStage(y)...)
	add("time", figures.Seconds, y, c.against(figures.Seconds, y))
	add("evaluations", figures.Evaluations, y, c.against(figures.Evaluations, y))
	add("variance", figures.Step, figures.Variance, c.byStage(figures.Variance)...)
	add("wasserstein", figures.Step, figures.Wasserstein, c.byStage(figures.Wasserstein)...)
	return all
}

// curveFigure holds the panels that have curves, if any do.
func curveFigure(name string, x, y figures.Column, panels []plots.Curves) (f figures.Figure, ok bool) {
	f.Name = name
	f.Caption = fmt.Sprintf("%s against %s: median and range over seeds", strings.ToUpper(y.Label[:1])+y.Label[1:], x.Label)
	for _, p := range panels {
		if p.Series != nil {
			f.Panels = append(f.Panels, p)
		}
	}
	return f, len(f.Panels) > 0
}

// lead draws the error on every problem against the cost that the table compares, or else the time.
func (s *study) lead(styles map[string]plots.Style) (figures.Figure, bool) {
	x := figures.Seconds
	if basis, _, _ := s.layout.Basis(); basis == "evaluations" {
		x = figures.Evaluations
	}
	var panels []plots.Curves
	for _, problem := range s.columns {
		c := s.chart(problem, styles)
		p := c.against(x, c.measure())
		p.X.Range = figures.Limits(s.layout.XLim)
		p.Y.Range = figures.Limits(s.layout.YLim)
		panels = append(panels, p)
	}
	f, ok := curveFigure("lead", x, figures.Column{Label: "error"}, panels)
	f.Size = figures.Size(s.layout.Size)
	return f, ok
}

// overSeeds returns the median of some curves, and the range of those
// that have not failed, at the x of the one that went furthest.
func overSeeds(curves []curve) (s plots.Series) {
	for _, c := range curves {
		if len(c.x) > 0 && (s.X == nil || c.x[len(c.x)-1] > s.X[len(s.X)-1]) {
			s.X = c.x
		}
	}
	values := make([]float64, len(curves))
	for _, x := range s.X {
		for i, c := range curves {
			values[i] = c.at(x)
		}
		s.Y = append(s.Y, spreadOf(values).median)
		if len(curves) > 1 {
			band := spreadOf(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !numeric.Finite(v) }))
			s.Low = append(s.Low, band.least)
			s.High = append(s.High, band.most)
		}
	}
	return s
}
