package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
)

// differences returns, for each cell, its values of the settings in which the cells differ though no path
// names them: defaults that follow from another setting. Naming a method names its options too.
func differences(cells []Job, named []string) [][]string {
	named = append(slices.Clone(named), "seed", "published")
	for _, path := range named {
		if section, ok := strings.CutSuffix(path, ".method"); ok {
			named = append(named, section)
		}
	}
	settings := make([][]string, len(cells))
	count := map[string]int{}
	for i, cell := range cells {
		for _, e := range cell.Config.Settings() {
			if !config.Within(e.Key.Value, named...) {
				setting := e.Key.Value + "=" + e.Value
				settings[i] = append(settings[i], setting)
				count[setting]++
			}
		}
	}
	for i := range settings {
		settings[i] = slices.DeleteFunc(settings[i], func(setting string) bool { return count[setting] == len(cells) })
		settings[i] = withoutOptions(settings[i])
	}
	return settings
}

// withoutOptions leaves out the options of a method that is itself among the settings.
func withoutOptions(settings []string) []string {
	var sections []string
	for _, setting := range settings {
		if section, _, ok := strings.Cut(setting, ".method="); ok {
			sections = append(sections, section)
		}
	}
	return slices.DeleteFunc(settings, func(setting string) bool {
		path, _, _ := strings.Cut(setting, "=")
		return config.Within(path, sections...) && !strings.HasSuffix(path, ".method")
	})
}

// differenceNotes spells out the differences of one problem's cells, in a note for each group of rows.
func differenceNotes(cells []Job, differences [][]string) (notes []string) {
	rows := map[string][]string{}
	var texts []string
	for i, cell := range cells {
		text := strings.Join(differences[i], ", ")
		if rows[text] == nil && text != "" {
			texts = append(texts, text)
		}
		rows[text] = append(rows[text], cell.Row)
	}
	for _, text := range texts {
		notes = append(notes, fmt.Sprintf("On %s, defaults differ between the rows. They give %s: %s.", cells[0].Column, strings.Join(rows[text], "; "), text))
	}
	return notes
}

// showDifferences adds to the label of each point of a grid the settings that follow from it, or their number.
func showDifferences(cells []Job, differences [][]string) {
	const mostShown = 2
	for i, settings := range differences {
		switch {
		case len(settings) > mostShown:
			cells[i].Row += fmt.Sprintf(" (and %d defaults; see the notes)", len(settings))
		case len(settings) > 0:
			cells[i].Row += " (" + strings.Join(settings, ", ") + ")"
		}
	}
}
