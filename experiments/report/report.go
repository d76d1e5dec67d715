// Package report turns stored runs into tables and figures, without training.
package report

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/aas-pinn/aas/experiments/internal/figures"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// Layout says how rows are compared and shown. What it leaves unset comes from the study's file.
type Layout = rundir.Layout

// section is all that the report says about one study, in the order of its fields.
type section struct {
	Title    string
	Preface  string
	Headline sheet
	Lead     *picture // nil if there are no curves
	Notes    []string
	Details  []sheet
	Gallery  []*gallery // one for each problem

	stem string // of its files
}

const figureFolder, tableFolder = "figures", "tables"

// Write reports on the studies, runs and folders of runs in dirs. It prints
// the main tables to terminal and writes all to the folder out as report.md,
// report.tex, report.html and CSV files, with the figures in out/figures.
// It replaces an earlier report there, and refuses to replace anything else.
func Write(ctx context.Context, out string, dirs []string, layout Layout, terminal io.Writer) (err error) {
	studies, err := collect(dirs, layout)
	if err != nil {
		return err
	}
	sections := make([]section, len(studies))
	stems := names{}
	for i, s := range studies {
		sections[i] = s.section()
		sections[i].stem = stems.claim(cmp.Or(figures.Slug(s.title), "table"))
	}
	if _, err := io.WriteString(terminal, plainText(sections)); err != nil {
		return err
	}

	draft, err := newDraft(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	pictures := filepath.Join(draft, figureFolder)
	if err := drawStudies(ctx, pictures, studies, sections); err != nil {
		return err
	}
	files := map[string]func(io.Writer) error{
		"report.md":       text(markdown(sections)),
		"report.tex":      text(latex(sections)),
		"report.html":     func(w io.Writer) error { return writePage(w, sections, pictures) },
		"summary.csv":     records(studies, summaryHeader, (*study).summaryRecords),
		"runs.csv":        records(studies, runsHeader, (*study).runRecords),
		"comparisons.csv": records(studies, comparisonsHeader, (*study).comparisonRecords),
	}
	for _, s := range sections {
		files[filepath.Join(tableFolder, s.stem+".tex")] = text(s.Headline.tabular(false))
	}
	for name, write := range files {
		if err := save(filepath.Join(draft, name), write); err != nil {
			return err
		}
	}
	return publish(draft, out)
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}
