package sweep

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// FromConfig plans every point of the config's grid with every one of its seeds.
// Without sweep.seeds, the seed is the config's own.
func FromConfig(c *config.Config) (*Plan, error) {
	seeds := c.Sweep.Seeds
	if len(seeds) == 0 {
		seeds = []int{c.Seed}
	}
	points, err := gridPoints(c, len(seeds))
	if err != nil {
		return nil, err
	}
	var cells []Job
	for _, sets := range points {
		cell := Job{Job: rundir.Job{Table: c.Name, Row: c.Sampler.Name(), Column: c.Name}, Config: c}
		if len(sets) > 0 {
			cell.Row = strings.Join(sets, ", ")
			cell.Dir = folderOf(strings.Join(sets, ","))
			cell.Config, err = c.With(sets...)
			if err != nil {
				return nil, cell.explain(err)
			}
		}
		cells = append(cells, cell)
	}
	unnamed := differences(cells, c.Sweep.Grid.Keys())
	p := &Plan{Name: c.Name, cells: cells}
	if notes := differenceNotes(cells, unnamed); notes != nil {
		p.Notes = map[string][]string{c.Name: notes}
	}
	showDifferences(cells, unnamed)
	return p, p.repeat(seeds)
}

// gridPoints lists the overrides of each point, the last key changing fastest.
func gridPoints(c *config.Config, seeds int) ([][]string, error) {
	if seeds > MaxJobs {
		return nil, tooLarge(c.Name)
	}
	points := [][]string{nil}
	for _, axis := range c.Sweep.Grid {
		switch section, _, _ := strings.Cut(axis.Key.Value, "."); {
		case section == "seed" || section == "sweep":
			return nil, axis.Key.Errorf("the grid cannot vary %s; seeds go in sweep.seeds", axis.Key.Value)
		case len(axis.Value) == 0:
			return nil, axis.Key.Errorf("the grid has no values for %s", axis.Key.Value)
		case len(axis.Value) > MaxJobs/(seeds*len(points)):
			return nil, tooLarge(axis.Key.At)
		}
		var longer [][]string
		for _, point := range points {
			for _, value := range axis.Value {
				longer = append(longer, append(slices.Clip(point), axis.Key.Value+"="+string(value)))
			}
		}
		points = longer
	}
	return points, nil
}

// folderOf depends on the label alone, so a grid can grow. Where the slug loses
// something, a hash keeps labels apart.
func folderOf(label string) string {
	if s := slug(label); s != label {
		return s + "-" + digest(label)
	}
	return label
}

func digest(text string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text))) }
