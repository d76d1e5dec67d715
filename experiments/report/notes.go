package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/internal/numeric"
)

// tally counts the seeds that are not simply done, in brackets.
func (c *cell) tally() string {
	var counts []string
	for _, status := range []rundir.Status{rundir.Failed, rundir.Unreliable, rundir.Running, queued, rundir.Interrupted, missing, unreadable} {
		if n := c.count(status); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, status))
		}
	}
	if counts == nil {
		return ""
	}
	return "(" + strings.Join(counts, ", ") + ")"
}

// outcome says which row has the lowest median, and which differ from the reference by the paired test.
func (s *study) outcome(cells []*cell) []string {
	if len(cells) < 2 {
		return nil
	}
	best := ranked(cells)[0]
	against := s.reference(cells)
	switch {
	case !numeric.Finite(best.scores().median):
		return []string{fmt.Sprintf("On %s, no row has a median to compare.", best.column)}
	case !slices.ContainsFunc(cells, (*cell).trusted):
		return []string{fmt.Sprintf("On %s, no run is reliable, so the rows are not ranked.", best.column)}
	}
	byVerdict := map[string][]string{}
	for _, c := range cells {
		if c != against {
			verdict := compare(c, against).verdict()
			byVerdict[verdict] = append(byVerdict[verdict], c.row)
		}
	}
	sentence := fmt.Sprintf("On %s, %s has the lowest median.", best.column, best.row)
	if ahead := byVerdict[better]; ahead != nil {
		sentence += fmt.Sprintf(" %s is beaten by %s.", against.row, listed(ahead))
	}
	if behind := byVerdict[worse]; behind != nil {
		sentence += fmt.Sprintf(" %s beats %s.", against.row, listed(behind))
	}
	if open := len(cells) - 1 - len(byVerdict[better]) - len(byVerdict[worse]); open > 0 {
		sentence += fmt.Sprintf(" The paired test against %s leaves %s undecided.", against.row, plural(open, "row"))
	}
	return []string{sentence}
}

func (s *study) allNotes() []string {
	var troubles []string
	for _, c := range s.all() {
		troubles = append(troubles, c.troubles()...)
	}
	if len(troubles) > 0 {
		troubles = append(troubles, "A failed seed ranks as the worst, an unreliable one by its error, and one without a result not at all.")
	}
	return slices.Concat(troubles, s.stepsRun(), s.corrections(), s.notes)
}

// grouped collects names under texts, in the order in which the texts first come.
type grouped struct {
	texts []string
	names map[string][]string
}

func (g *grouped) add(text, name string) {
	if g.names == nil {
		g.names = map[string][]string{}
	}
	if g.names[text] == nil {
		g.texts = append(g.texts, text)
	}
	g.names[text] = append(g.names[text], name)
}

// troubles names the seeds that have gone wrong, in a sentence for each cause.
func (c *cell) troubles() (sentences []string) {
	if c.count(rundir.Unreliable) == len(c.trials) { // the tally says it all
		return nil
	}
	var seeds grouped
	for _, t := range c.trials {
		if !slices.Contains([]rundir.Status{rundir.Done, rundir.Running, queued}, t.status) {
			seeds.add(t.trouble(), strconv.Itoa(t.seed))
		}
	}
	for _, cause := range seeds.texts {
		sentences = append(sentences, fmt.Sprintf("%s on %s, seed %s: %s.", c.row, c.column, strings.Join(seeds.names[cause], ", "), cause))
	}
	return sentences
}

// stepsRun gives, for each problem, the steps that the median seed of each row really took.
func (s *study) stepsRun() (sentences []string) {
	var problems grouped
	for _, problem := range s.columns {
		var rows grouped
		for _, c := range s.column(problem) {
			if t, ok := c.typical(); ok && t.status.Finished() {
				rows.add(stepsOf(t.run.Result), c.row)
			}
		}
		parts := slices.Clone(rows.texts)
		for i, steps := range parts {
			if len(parts) > 1 {
				parts[i] = steps + " for " + listed(rows.names[steps])
			}
		}
		if len(parts) > 0 {
			problems.add(strings.Join(parts, "; "), problem)
		}
	}
	for _, steps := range problems.texts {
		sentences = append(sentences, fmt.Sprintf("Steps run on %s: %s.", listed(problems.names[steps]), steps))
	}
	return sentences
}

// stepsOf adds up the steps of each method.
func stepsOf(r rundir.Result) string {
	if len(r.Stages) == 0 {
		return strconv.Itoa(r.Steps)
	}
	var methods []string
	steps := map[string]int{}
	for _, stage := range r.Stages {
		if !slices.Contains(methods, stage.Method) {
			methods = append(methods, stage.Method)
		}
		steps[stage.Method] += stage.Steps
	}
	for i, method := range methods {
		methods[i] = fmt.Sprintf("%d %s", steps[method], method)
	}
	return strings.Join(methods, " + ")
}

// corrections warns that some errors are not those of a network alone.
func (s *study) corrections() []string {
	var problems []string
	for _, problem := range s.columns {
		if slices.ContainsFunc(trialsOf(s.column(problem)), func(t trial) bool { return t.run != nil && t.run.Result.Correction > 0 }) {
			problems = append(problems, problem)
		}
	}
	if problems == nil {
		return nil
	}
	return []string{fmt.Sprintf("On %s, solutions include a spline correction. To compare networks alone, set correction: none.", listed(problems))}
}
