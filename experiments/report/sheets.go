package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/internal/numeric"
)

// sheet is a table in words, ready for any format.
type sheet struct {
	Caption string
	Header  []string
	Rows    [][]string
	Remarks []string
}

const (
	nothing  = "–"
	missMark = "†"
)

func (s *study) sheets() []sheet {
	details := []sheet{s.costSheet(), s.measureSheet(), s.comparisonSheet()}
	return append([]sheet{s.errorSheet()}, slices.DeleteFunc(details, func(t sheet) bool { return len(t.Rows) == 0 })...)
}

// across starts a sheet with the rows of the study.
func (s *study) across(caption string) sheet {
	t := sheet{Caption: caption, Header: []string{"method"}}
	for _, row := range s.rows {
		t.Rows = append(t.Rows, []string{row})
	}
	return t
}

// extend adds a column to a sheet from across, with an entry for each cell of a problem.
func (s *study) extend(t *sheet, heading, problem string, entry func(*cell) string) {
	t.Header = append(t.Header, heading)
	for i, row := range s.rows {
		text := nothing
		if c := s.cell(row, problem); c != nil {
			text = entry(c)
		}
		t.Rows[i] = append(t.Rows[i], text)
	}
}

func (s *study) errorSheet() sheet {
	t := s.across("Error: median [least, greatest] over seeds")
	for _, name := range s.columns {
		s.extend(&t, name+": "+s.column(name)[0].metric.label, name, (*cell).errorEntry)
		if slices.ContainsFunc(s.column(name), func(c *cell) bool { return c.published > 0 }) {
			s.extend(&t, "paper", name, func(c *cell) string {
				if c.published == 0 {
					return nothing
				}
				return scientific(c.published)
			})
		}
		t.Remarks = append(t.Remarks, outcome(s.column(name))...)
	}
	if slices.ContainsFunc(s.all(), (*cell).missesPaper) {
		t.Remarks = append(t.Remarks, missMark+" The median misses the paper's figure.")
	}
	var troubles []string
	for _, c := range s.all() {
		troubles = append(troubles, c.troubles()...)
	}
	if len(troubles) > 0 {
		t.Remarks = append(t.Remarks, "A failed seed ranks as the worst, an unreliable one by its error, and one without a result not at all.")
	}
	t.Remarks = slices.Concat(t.Remarks, troubles, s.notes)
	return t
}

func (c *cell) errorEntry() string {
	entry := c.errors().format(scientific)
	if c.missesPaper() {
		entry += " " + missMark
	}
	return entry + c.tally()
}

// tally counts the seeds that are not simply done, in brackets after a space.
func (c *cell) tally() string {
	var counts []string
	for _, status := range []rundir.Status{rundir.Failed, rundir.Unreliable, rundir.Interrupted, missing, unreadable} {
		if n := c.count(status); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if counts == nil {
		return ""
	}
	return " (" + strings.Join(counts, ", ") + ")"
}

// troubles names the seeds that are not simply done, in a sentence for each cause.
func (c *cell) troubles() (sentences []string) {
	if c.count(rundir.Unreliable) == len(c.trials) { // the tally says it all
		return nil
	}
	var causes []string
	seeds := map[string][]string{}
	for _, t := range c.trials {
		if cause := t.trouble(); t.status != rundir.Done {
			if seeds[cause] == nil {
				causes = append(causes, cause)
			}
			seeds[cause] = append(seeds[cause], strconv.Itoa(t.seed))
		}
	}
	for _, cause := range causes {
		sentences = append(sentences, fmt.Sprintf("%s on %s, seed %s: %s.", c.row, c.column, strings.Join(seeds[cause], ", "), cause))
	}
	return sentences
}

// outcome says which row wins a column, and which baselines beat AAS.
func outcome(cells []*cell) []string {
	if len(cells) < 2 {
		return nil
	}
	order, aas := ranked(cells), reference(cells)
	best, second := order[0], order[1]
	least, next := best.errors().median, second.errors().median
	if !numeric.Finite(least) {
		return []string{fmt.Sprintf("On %s, no row has a median to compare.", best.column)}
	}
	sentence := fmt.Sprintf("On %s, %s%s has the lowest median %s, %s", best.column, best.row, best.tally(), best.metric.label, scientific(least))
	switch {
	case next == least:
		sentence += ", level with " + second.row
	case numeric.Finite(next / least):
		sentence += fmt.Sprintf("; the next, %s, has %s times that", second.row, rounded(next/least))
	}
	var ahead []string
	for _, c := range order {
		if aas.isAAS() && !c.isAAS() && c.errors().median < aas.errors().median {
			ahead = append(ahead, c.row)
		}
	}
	if ahead != nil {
		sentence += fmt.Sprintf(". %s is beaten by %s", aas.row, strings.Join(ahead, " and by "))
	}
	return []string{sentence + "."}
}

func (s *study) costSheet() sheet {
	t := s.across("Cost: wall time and residual evaluations, median over the seeds that ran to the end")
	for _, name := range s.columns {
		s.extend(&t, name+": seconds", name, func(c *cell) string { return c.cost(seconds).format(rounded) })
		s.extend(&t, "evaluations", name, func(c *cell) string { return scientific(c.cost(evaluations).median) })
		s.extend(&t, "seeds", name, func(c *cell) string { return fmt.Sprintf("%d/%d", c.cost(seconds).seeds, len(c.trials)) })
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
	t := sheet{Caption: "All measures: median [least, greatest] over seeds", Header: []string{"problem", "points", "method"}}
	for _, m := range errorMetrics {
		t.Header = append(t.Header, m.label)
	}
	for _, problem := range s.columns {
		var names []string
		byName := map[string][][]string{}
		for _, c := range s.column(problem) {
			for _, name := range c.measures() {
				row := []string{problem, name, c.row}
				for _, m := range errorMetrics {
					row = append(row, c.over(func(t trial) float64 { return t.measure(name, m) }).format(scientific))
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
	t := sheet{
		Caption: "Paired comparisons: a method's error over the reference's, seed by seed",
		Header:  []string{"problem", "method", "reference", "ratio", "95% interval", "lower on", "method is"},
		Remarks: []string{"The ratio is a geometric mean. Its interval is Student's t on the log ratios, not corrected for the number of comparisons."},
	}
	fewSeeds := false
	for _, c := range s.comparisons() {
		interval := nothing
		if !math.IsNaN(c.low) {
			interval = "[" + rounded(c.low) + ", " + rounded(c.high) + "]"
			fewSeeds = fewSeeds || c.pairs-c.unrated < 6
		}
		t.Rows = append(t.Rows, []string{
			c.cell.column, c.cell.row, c.against.row, rounded(c.ratio), interval, fmt.Sprintf("%d of %d", c.lower, c.pairs), c.verdict(),
		})
	}
	if fewSeeds {
		t.Remarks = append(t.Remarks, "With fewer than six seeds it rests on the log ratios being normal, which so few cannot show.")
	}
	return t
}

func (s spread) format(number func(float64) string) string {
	if s.seeds < 2 || math.IsInf(s.least, 1) {
		return number(s.median)
	}
	return fmt.Sprintf("%s [%s, %s]", number(s.median), number(s.least), number(s.most))
}

// scientific writes three digits and a short exponent.
func scientific(v float64) string {
	switch {
	case math.IsNaN(v):
		return nothing
	case math.IsInf(v, 1):
		return "failed"
	}
	return shortExponent.Replace(strconv.FormatFloat(v, 'e', 2, 64))
}

var shortExponent = strings.NewReplacer("e+00", "", "e+0", "e", "e+", "e", "e-0", "e-")

// rounded writes about three digits, without an exponent where that is short.
func rounded(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "inf"
	case v >= 0.01 && v < 1e5:
		return strconv.FormatFloat(v, 'f', max(2-int(math.Floor(math.Log10(v))), 0), 64)
	}
	return scientific(v)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
