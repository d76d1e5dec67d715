package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/plots"
)

// gallery is the figures of one problem in one study.
type gallery struct {
	Problem  string
	Pictures []picture
	Faults   []string // data that could not be read

	dir, prefix string
	formats     []string
}

// picture is a file to show. A figure has its other formats at the same Stem; an animation has none.
type picture struct{ File, Stem, Caption string }

// drawStudies writes the figures to dir and lists them in the sections.
func drawStudies(ctx context.Context, dir string, studies []*study, sections []section) error {
	styles := rowStyles(studies)
	stems := names{}
	group := painters()
	for i, s := range studies {
		section := &sections[i]
		if f, ok := s.lead(styles); ok {
			section.Lead = &picture{section.stem + ".png", section.stem, f.Caption + "."}
			group.Go(func() error { return saveFigure(f.Figure, filepath.Join(dir, section.stem), plots.Formats) })
		}
		for _, problem := range s.columns {
			stem := stems.claim(section.stem + "_" + cmp.Or(figures.Slug(problem), "problem"))
			g := &gallery{Problem: problem, dir: dir, prefix: stem + "_", formats: plots.Formats}
			if s.preface != "" { // nobody prints a quick study
				g.formats = []string{"png", "svg"}
			}
			section.Gallery = append(section.Gallery, g)
			group.Go(func() error { return g.draw(ctx, s, styles) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// rowStyles gives each row one style for all figures, and the reference the first.
func rowStyles(studies []*study) map[string]plots.Style {
	styles := map[string]plots.Style{}
	for _, s := range studies {
		if len(s.rows) == 0 {
			continue
		}
		for _, row := range slices.Concat([]string{s.reference(s.all()).row}, s.rows) {
			if _, ok := styles[row]; !ok {
				styles[row] = plots.Style(len(styles))
			}
		}
	}
	return styles
}

func (g *gallery) draw(ctx context.Context, s *study, styles map[string]plots.Style) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	cells := s.column(g.Problem)
	for _, t := range trialsOf(cells) {
		_, err := t.metrics()
		g.note(err)
	}
	chart := s.chart(g.Problem, styles)
	if err := g.add(ctx, append(chart.figures(), g.lastPoints(chart)...), nil, "", ""); err != nil {
		return err
	}
	rows := names{}
	for _, c := range s.shown(cells) {
		t, ok := c.typical()
		if !ok {
			continue
		}
		all, animations, err := drawSolution(t.run, 1, true)
		g.note(err)
		infix := ""
		if len(s.layout.Show) > 0 {
			infix = rows.claim(cmp.Or(figures.Slug(c.row), "row")) + "_"
		}
		if err := g.add(ctx, all, animations, infix, fmt.Sprintf(": %s, seed %d", c.row, t.seed)); err != nil {
			return err
		}
	}
	return nil
}

// add writes figures, with more words in their file names and their captions.
func (g *gallery) add(ctx context.Context, all []figures.Figure, animations []figures.Animation, infix, credit string) error {
	for _, f := range all {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		stem := g.prefix + infix + f.Name
		g.Pictures = append(g.Pictures, picture{stem + ".png", stem, f.Caption + credit + "."})
		if err := saveFigure(f.Figure, filepath.Join(g.dir, stem), g.formats); err != nil {
			return err
		}
	}
	for _, a := range animations {
		file := g.prefix + infix + a.Name + ".gif"
		g.Pictures = append(g.Pictures, picture{File: file, Caption: a.Caption + credit + "."})
		if err := saveAnimation(a.Frames, filepath.Join(g.dir, file)); err != nil {
			return err
		}
	}
	return nil
}

// lastPoints draws the rows' last training sets side by side.
func (g *gallery) lastPoints(chart chart) []figures.Figure {
	f := figures.Figure{Name: "last-points", Caption: "The last training set of each row's median seed"}
	for _, c := range chart.cells {
		t, ok := c.typical()
		if !ok || chart.styles[c.row] == plots.Muted || len(chart.cells) == 1 {
			continue
		}
		subject, err := figures.Open(t.run, 1)
		g.note(err)
		if err != nil {
			continue
		}
		if panel := subject.LastPoints(chart.legends[c.row]); panel != nil {
			f.Panels = append(f.Panels, panel)
		}
		subject.Close()
	}
	if f.Panels == nil {
		return nil
	}
	return []figures.Figure{f}
}

func (g *gallery) note(err error) {
	if err = figures.UnlessAbsent(err); err != nil && !slices.Contains(g.Faults, "Not drawn: "+err.Error()) {
		g.Faults = append(g.Faults, "Not drawn: "+err.Error())
	}
}

// shown returns the cells whose solutions are drawn: those that the layout names, else the reference, or the best that has one.
func (s *study) shown(cells []*cell) []*cell {
	if len(s.layout.Show) > 0 {
		return slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return !slices.Contains(s.layout.Show, c.row) })
	}
	order := ranked(cells)
	aas := slices.DeleteFunc(slices.Clone(order), func(c *cell) bool { return !c.isAAS() })
	if s.layout.Reference != "" {
		aas = []*cell{s.reference(cells)}
	}
	for _, c := range append(aas, order...) {
		if _, ok := c.typical(); ok {
			return []*cell{c}
		}
	}
	return nil
}
