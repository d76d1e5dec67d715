package report

import (
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/models/input"
)

// The columns of each CSV file after table, problem, method and metric.
const (
	summaryHeader     = "median,least,greatest,published,misses_published,seconds,evaluations,seeds,failed,unreliable,without_result"
	runsHeader        = "seed,status,error,seconds,evaluations,points,mse,rel_l2,max,reasons,directory"
	comparisonsHeader = "reference,ratio,low,high,pairs,lower,without_ratio,verdict"
)

// records returns the writer of one CSV file for all the studies.
func records(studies []*study, header string, of func(*study) [][]string) func(io.Writer) error {
	all := [][]string{strings.Split("table,problem,method,metric,"+header, ",")}
	for _, s := range studies {
		all = append(all, of(s)...)
	}
	return func(w io.Writer) error { return csv.NewWriter(w).WriteAll(all) }
}

func (s *study) record(c *cell, fields ...string) []string {
	record := append([]string{s.title, c.column, c.row, c.headline.key}, fields...)
	for i, field := range record {
		record[i] = input.Cell(field)
	}
	return record
}

// exact writes all digits; inf for a failure, and nothing for no result.
func exact(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "+Inf", "inf", 1)
}

func (s *study) summaryRecords() (all [][]string) {
	for _, c := range s.all() {
		e := c.scores()
		published := ""
		misses := ""
		if c.published > 0 {
			published = exact(c.published)
			misses = strconv.FormatBool(c.missesPaper())
		}
		all = append(all, s.record(c, exact(e.median), exact(e.least), exact(e.most), published, misses,
			exact(c.cost(seconds).median), exact(c.cost(evaluations).median), strconv.Itoa(len(c.trials)),
			strconv.Itoa(c.count(rundir.Failed)), strconv.Itoa(c.count(rundir.Unreliable)), strconv.Itoa(len(c.trials)-e.seeds)))
	}
	return all
}

// runRecords has a record for each seed and each set of points.
func (s *study) runRecords() (all [][]string) {
	for _, c := range s.all() {
		measures := c.measures()
		if measures == nil {
			measures = []string{""}
		}
		for _, t := range c.trials {
			time, count := "", ""
			if t.run != nil {
				time = exact(t.run.Result.Seconds)
				count = strconv.Itoa(t.run.Result.Evaluations)
			}
			for _, name := range measures {
				all = append(all, s.record(c, strconv.Itoa(t.seed), string(t.status), exact(c.headline.of(t)), time, count,
					name, exact(t.measure(name, mse)), exact(t.measure(name, relL2)), exact(t.measure(name, maxError)),
					strings.Join(t.reasons, "; "), filepath.ToSlash(t.dir)))
			}
		}
	}
	return all
}

func (s *study) comparisonRecords() (all [][]string) {
	for _, c := range s.comparisons() {
		all = append(all, s.record(c.cell, c.against.row, exact(c.ratio), exact(c.low), exact(c.high),
			strconv.Itoa(c.pairs), strconv.Itoa(c.lower), strconv.Itoa(c.unrated), c.verdict()))
	}
	return all
}
