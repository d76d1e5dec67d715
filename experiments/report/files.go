package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

// ledger is how a report knows its own files from those of others.
type ledger struct {
	Format int                 `json:"format"`
	Files  map[string][]string `json:"files"` // the SHA-256 sums that each may have
}

const (
	ledgerName   = ".report.json"
	ledgerFormat = 1
)

// save writes a file, and its folder if need be.
func save(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}

// newDraft makes a folder in out where the report grows until it is whole.
func newDraft(out string) (string, error) {
	if info, err := os.Stat(out); err == nil && !info.IsDir() {
		return "", input.Errorf(out, "is a file, and a report needs a folder")
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(out, ".draft-")
}

// publish moves the draft's files to out and removes what is left of an earlier
// report. It changes nothing if a file in the way is not as a report left it.
func publish(draft, out string) error {
	known, err := readLedger(filepath.Join(out, ledgerName))
	if err != nil {
		return err
	}
	written, err := ledgerOf(draft)
	if err != nil {
		return err
	}
	for name, sums := range written.Files {
		known.Files[name] = append(known.Files[name], sums...)
	}
	stale, err := known.staleIn(out, written)
	if err != nil {
		return err
	}

	// While files move, the ledger vouches for the old and the new.
	if err := known.store(draft, out); err != nil {
		return err
	}
	for name := range written.Files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(out, name)), 0o777); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(draft, name), filepath.Join(out, name)); err != nil {
			return err
		}
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return written.store(draft, out)
}

// ledgerOf returns the checksum of each file in a folder.
func ledgerOf(dir string) (ledger, error) {
	l := ledger{ledgerFormat, map[string][]string{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		sum, err := checksum(filepath.Join(dir, name))
		l.Files[name] = []string{sum}
		return err
	})
	return l, err
}

// staleIn returns the files in out that an earlier report wrote and the next one lacks.
// It is an error if the next one would replace a file that is the user's.
func (l ledger) staleIn(out string, next ledger) (stale []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(l.Files)) {
		path := filepath.Join(out, name)
		sum, err := checksum(path)
		ours := err == nil && slices.Contains(l.Files[name], sum)
		replaced := next.Files[name] != nil
		switch {
		case replaced && !ours && !errors.Is(err, fs.ErrNotExist):
			return nil, input.Errorf(path, "was not written by a report, or was changed since; move it, or write the report to another folder")
		case !replaced && ours:
			stale = append(stale, path)
		}
	}
	return stale, nil
}

func readLedger(path string) (ledger, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger{ledgerFormat, map[string][]string{}}, nil
	}
	if err != nil {
		return ledger{}, err
	}
	var l ledger
	if json.Unmarshal(content, &l) != nil || l.Format != ledgerFormat || l.Files == nil {
		return l, input.Errorf(path, "is not a list of report files in format %d; write the report to another folder", ledgerFormat)
	}
	maps.DeleteFunc(l.Files, func(name string, _ []string) bool { return !filepath.IsLocal(name) })
	return l, nil
}

func (l ledger) store(draft, out string) error {
	path := filepath.Join(draft, ledgerName)
	if err := save(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(l) }); err != nil {
		return err
	}
	return os.Rename(path, filepath.Join(out, ledgerName))
}

func checksum(path string) (string, error) {
	content, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
}

// names hands out names that differ from each other.
type names map[string]bool

func (taken names) claim(name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	taken[free] = true
	return free
}
