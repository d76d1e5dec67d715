package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/aas-pinn/aas/internal/numeric"
)

// Throughout, an error of +Inf is a failed seed, which ranks as the worst, and
// NaN is a seed without a result, which has no rank.

// spread summarises the seeds; it is NaN if none has a result.
type spread struct {
	median, least, most float64
	seeds               int
}

func spreadOf(values []float64) spread {
	values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	n := len(values)
	if n == 0 {
		return spread{math.NaN(), math.NaN(), math.NaN(), 0}
	}
	return spread{(values[(n-1)/2] + values[n/2]) / 2, values[0], values[n-1], n}
}

// compareErrors orders errors from the lowest, with NaN last.
func compareErrors(a, b float64) int { return cmp.Compare(-b, -a) }

// comparison sets a cell against the reference, seed by seed.
type comparison struct {
	cell, against    *cell
	pairs            int     // seeds on which both have a result
	lower            int     // pairs in which the cell's error is the lower
	unrated          int     // pairs without a ratio, through a failure or an error of zero
	ratio, low, high float64 // geometric mean of the ratios and its 95% interval, or NaN
}

func compare(c, against *cell) comparison {
	result := comparison{cell: c, against: against, ratio: math.NaN(), low: math.NaN(), high: math.NaN()}
	partners := map[int]float64{}
	for _, t := range against.trials {
		partners[t.seed] = against.headline.of(t)
	}
	var logs []float64
	for _, t := range c.trials {
		ours := c.headline.of(t)
		theirs, paired := partners[t.seed]
		if !paired || math.IsNaN(ours) || math.IsNaN(theirs) {
			continue
		}
		delete(partners, t.seed) // a repeat of a seed is no new evidence
		result.pairs++
		if ours < theirs {
			result.lower++
		}
		if l := math.Log(ours / theirs); numeric.Finite(l) {
			logs = append(logs, l)
		}
	}
	result.unrated = result.pairs - len(logs)
	if len(logs) > 0 {
		result.ratio = math.Exp(stat.Mean(logs, nil))
	}
	if n := float64(len(logs)); n > 1 {
		t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
		factor := math.Exp(t * stat.StdErr(stat.StdDev(logs, nil), n))
		result.low, result.high = result.ratio/factor, result.ratio*factor
	}
	return result
}

const better, worse = "better", "worse"

// verdict names no winner that has no reliable run.
func (c comparison) verdict() string {
	switch {
	case c.pairs == 0:
		return "no seed in common"
	case c.unrated > 0:
		return "undecided: " + plural(c.unrated, "seed") + " without a ratio"
	case c.pairs == 1:
		return "undecided: one seed"
	case c.high < 1 && c.cell.trusted():
		return better
	case c.low > 1 && c.against.trusted():
		return worse
	case c.high < 1 || c.low > 1:
		return "undecided: unreliable"
	}
	return "undecided"
}

func (s *study) comparisons() (all []comparison) {
	for _, name := range s.columns {
		cells := s.column(name)
		against := s.reference(cells)
		for _, c := range cells {
			if c != against {
				all = append(all, compare(c, against))
			}
		}
	}
	return all
}
