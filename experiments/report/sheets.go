package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/internal/numeric"
)

// sheet is a table in words, ready for any format.
type sheet struct {
	Caption string
	Header  []entry
	Rows    [][]entry
	Remarks []string
}

// entry is what stands in one place of a sheet.
type entry struct {
	Text   string
	Range  string // over the seeds, which a narrow table leaves out
	Aside  string // a mark, or in the header a second line
	Number bool
	Best   bool
}

func words(texts ...string) (entries []entry) {
	for _, text := range texts {
		entries = append(entries, entry{Text: text})
	}
	return entries
}

func number(text string) entry { return entry{Text: text, Number: true} }

const (
	nothing  = "–"
	missMark = "†"
)

func (s *study) section() section {
	details := []sheet{s.comparisonSheet(), s.costSheet(), s.measureSheet()}
	return section{
		Title: s.title, Preface: s.preface, Headline: s.headlineSheet(), Notes: s.allNotes(),
		Details: slices.DeleteFunc(details, func(t sheet) bool { return len(t.Rows) == 0 }),
	}
}

// across starts a sheet with the rows of the study.
func (s *study) across(caption string) sheet {
	t := sheet{Caption: caption, Header: words("method")}
	for _, row := range s.rows {
		t.Rows = append(t.Rows, words(row))
	}
	return t
}

// extend adds a column to a sheet from across, with an entry for each cell of a problem.
func (s *study) extend(t *sheet, problem, heading string, of func(*cell) entry) {
	t.Header = append(t.Header, entry{Text: problem, Aside: heading})
	for i, row := range s.rows {
		e := number(nothing)
		if c := s.cell(row, problem); c != nil {
			e = of(c)
		}
		t.Rows[i] = append(t.Rows[i], e)
	}
}

func (s *study) headlineSheet() sheet {
	most := 0
	for _, c := range s.all() {
		most = max(most, len(c.trials))
	}
	t := s.across("One seed")
	if most > 1 {
		t.Caption = fmt.Sprintf("Median over %d seeds", most)
	}
	for _, name := range s.columns {
		cells := s.column(name)
		least := ranked(cells)[0].scores().median
		s.extend(&t, name, cells[0].headline.label, func(c *cell) entry {
			e := c.scores().entry(c.headline.format)
			e.Best = len(cells) > 1 && numeric.Finite(least) && c.scores().median == least
			e.Aside = c.tally()
			if c.missesPaper() {
				e.Aside = spaced(missMark, e.Aside)
			}
			return e
		})
		if slices.ContainsFunc(cells, func(c *cell) bool { return c.published > 0 }) {
			s.extend(&t, name, "paper", func(c *cell) entry { return number(scientific(cmp.Or(c.published, math.NaN()))) })
		}
		t.Remarks = append(t.Remarks, s.outcome(cells)...)
	}
	if slices.ContainsFunc(s.all(), (*cell).missesPaper) {
		t.Remarks = append(t.Remarks, missMark+" The median misses the paper's figure.")
	}
	return t
}

func (s *study) costSheet() sheet {
	t := s.across("Cost: median [least, greatest] over the seeds that ran to the end")
	for _, name := range s.columns {
		s.extend(&t, name, "seconds", func(c *cell) entry { return c.cost(seconds).entry(rounded) })
		s.extend(&t, name, "evaluations", func(c *cell) entry { return number(scientific(c.cost(evaluations).median)) })
		s.extend(&t, name, "seeds", func(c *cell) entry { return number(fmt.Sprintf("%d/%d", c.cost(seconds).seeds, len(c.trials))) })
	}
	return t
}

// measures returns the names of the sets of points on which the cell's errors were taken.
func (c *cell) measures() (names []string) {
	for _, t := range c.trials {
		if !t.status.Finished() {
			continue
		}
		for _, m := range t.run.Result.Measures {
			if !slices.Contains(names, m.Name) {
				names = append(names, m.Name)
			}
		}
	}
	return names
}

func (s *study) measureSheet() sheet {
	t := sheet{
		Caption: "All measures at the end: median [least, greatest] over seeds",
		Header:  words("problem", "points", "method"),
	}
	for _, m := range errorMetrics {
		t.Header = append(t.Header, entry{Text: m.Label})
	}
	for _, problem := range s.columns {
		var names []string
		byName := map[string][][]entry{}
		for _, c := range s.column(problem) {
			for _, name := range c.measures() {
				row := words(problem, name, c.row)
				for _, m := range errorMetrics {
					row = append(row, over(c.trials, func(t trial) float64 { return t.measure(name, m) }).entry(scientific))
				}
				if byName[name] == nil {
					names = append(names, name)
				}
				byName[name] = append(byName[name], row)
			}
		}
		for _, name := range names {
			t.Rows = append(t.Rows, byName[name]...)
		}
	}
	return t
}

func (s *study) comparisonSheet() sheet {
	const fewSeeds = 6
	t := sheet{
		Caption: "Paired comparisons: a method's figure over the reference's, seed by seed",
		Header:  words("problem", "method", "reference", "ratio [95% interval]", "lower on", "method is"),
		Remarks: []string{"The ratio is a geometric mean. Its interval is Student's t on the log ratios, not corrected for the number of comparisons."},
	}
	few := false
	for _, c := range s.comparisons() {
		ratio := number(rounded(c.ratio))
		if !math.IsNaN(c.low) {
			ratio.Range = "[" + rounded(c.low) + ", " + rounded(c.high) + "]"
			few = few || c.pairs-c.unrated < fewSeeds
		}
		lower := fmt.Sprintf("%d of %d", c.lower, c.pairs)
		t.Rows = append(t.Rows, slices.Concat(words(c.cell.column, c.cell.row, c.against.row), []entry{ratio}, words(lower, c.verdict())))
	}
	if few {
		t.Remarks = append(t.Remarks, "With fewer than six seeds it rests on the log ratios being normal, which so few cannot show.")
	}
	return t
}

func (s spread) entry(format func(float64) string) entry {
	e := number(format(s.median))
	if s.seeds > 1 && !math.IsInf(s.least, 1) {
		e.Range = fmt.Sprintf("[%s, %s]", format(s.least), format(s.most))
	}
	return e
}
