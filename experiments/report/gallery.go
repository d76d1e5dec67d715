package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/aas-pinn/aas/plots"
)

// gallery is the figures of one problem in one study.
type gallery struct {
	Problem  string
	Pictures []picture
	Faults   []string // data that could not be read
}

// picture is a file to show. A figure has its other formats at the same Stem; an animation has none.
type picture struct{ File, Stem, Caption string }

// drawStudies writes the figures to dir and lists them in the sections.
func drawStudies(dir string, studies []*study, sections []section) error {
	styles, stems, group := rowStyles(studies), names{}, painters()
	for i, s := range studies {
		for _, problem := range s.columns {
			g := &gallery{Problem: problem}
			sections[i].Gallery = append(sections[i].Gallery, g)
			stem := stems.claim(cmp.Or(slug(s.title), "table") + "_" + cmp.Or(slug(problem), "problem"))
			group.Go(func() error { return g.draw(dir, stem+"_", s.column(problem), styles) })
		}
	}
	return group.Wait()
}

// rowStyles gives each row one style for all figures, and AAS the first.
func rowStyles(studies []*study) map[string]plots.Style {
	var rows []string
	for _, s := range studies {
		if len(s.rows) == 0 {
			continue
		}
		for _, row := range slices.Concat([]string{reference(s.all()).row}, s.rows) {
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	styles := map[string]plots.Style{}
	for i, row := range rows {
		styles[row] = plots.Style(i)
	}
	return styles
}

func (g *gallery) draw(dir, prefix string, cells []*cell, styles map[string]plots.Style) error {
	figures := g.curveFigures(cells, styles)
	var frames []plots.Panel
	var credit string
	if c, t, ok := showcase(cells); ok {
		solution, snapshots, err := solutionFigures(t.run)
		g.note(err)
		frames, credit = snapshots, fmt.Sprintf(": %s, seed %d", c.row, t.seed)
		for _, f := range solution {
			f.caption += credit
			figures = append(figures, f)
		}
	}
	for _, f := range figures {
		stem := prefix + f.name
		g.Pictures = append(g.Pictures, picture{stem + ".png", stem, f.caption + "."})
		if err := f.save(filepath.Join(dir, stem), plots.Formats); err != nil {
			return err
		}
	}
	if len(frames) < 2 {
		return nil
	}
	file := prefix + "points.gif"
	g.Pictures = append(g.Pictures, picture{File: file, Caption: "The training set as it moves" + credit + "."})
	return save(filepath.Join(dir, file), func(w io.Writer) error { return plots.Animate(w, frames) })
}

func (g *gallery) note(err error) {
	if err = unlessAbsent(err); err != nil {
		g.Faults = append(g.Faults, "Not drawn: "+err.Error())
	}
}

// showcase returns the median seed of the best AAS row, or else of the best row.
func showcase(cells []*cell) (*cell, trial, bool) {
	order := ranked(cells)
	aas := slices.DeleteFunc(slices.Clone(order), func(c *cell) bool { return !c.isAAS() })
	for _, c := range append(aas, order...) {
		solved := slices.DeleteFunc(slices.Clone(c.trials), func(t trial) bool { return !t.status.Finished() })
		slices.SortStableFunc(solved, func(a, b trial) int { return compareErrors(a.headline(c.metric), b.headline(c.metric)) })
		if len(solved) > 0 {
			return c, solved[len(solved)/2], true
		}
	}
	return nil, trial{}, false
}
