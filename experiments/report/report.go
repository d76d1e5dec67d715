// Package report turns stored runs into tables and figures, without training.
package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/aas-pinn/aas/plots"
)

// section is all that the report says about one study.
type section struct {
	Title   string
	Sheets  []sheet
	Gallery []*gallery // one for each problem
}

// Write reports on the studies, runs and folders of runs in dirs. It prints
// the tables to terminal and writes them to the folder out as report.md,
// report.tex, report.html and CSV files, with the figures in out/figures.
// It replaces an earlier report there, and refuses to replace anything else.
func Write(out string, dirs []string, terminal io.Writer) (err error) {
	studies, err := collect(dirs)
	if err != nil {
		return err
	}
	sections := make([]section, len(studies))
	for i, s := range studies {
		sections[i] = section{Title: s.title, Sheets: s.sheets()}
	}
	if _, err := io.WriteString(terminal, plainText(sections)); err != nil {
		return err
	}

	draft, err := newDraft(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	figures := filepath.Join(draft, figureFolder)
	if err := drawStudies(figures, studies, sections); err != nil {
		return err
	}
	for name, write := range map[string]func(io.Writer) error{
		"report.md":       text(markdown(sections)),
		"report.tex":      text(latex(sections)),
		"report.html":     func(w io.Writer) error { return writePage(w, sections, figures) },
		"summary.csv":     records(studies, summaryHeader, (*study).summaryRecords),
		"runs.csv":        records(studies, runsHeader, (*study).runRecords),
		"comparisons.csv": records(studies, comparisonsHeader, (*study).comparisonRecords),
	} {
		if err := save(filepath.Join(draft, name), write); err != nil {
			return err
		}
	}
	return publish(draft, out)
}

// figure is a plots.Figure with the stem of its file names.
type figure struct {
	name, caption string
	plots.Figure
}

const figureFolder = "figures"

func (f figure) save(stem string, formats []string) error {
	for _, format := range formats {
		if err := save(stem+"."+format, func(w io.Writer) error { return f.Write(w, format) }); err != nil {
			return err
		}
	}
	return nil
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}
