// Package configs embeds the configs that ship with aas, the data files they
// read, and the studies that combine them.
package configs

//go:generate go run ../experiments/internal/references

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// Files holds this folder and its subfolders.
//
//go:embed *
var Files embed.FS

const (
	// Extension turns the name of a config into its path in Files.
	Extension = ".yaml"
	// Studies is the folder of Files that holds studies, which are not run configs.
	Studies = "studies"
)

// Entry describes an embedded config.
type Entry struct {
	Name        string // such as "peak" or "ablations/beta"
	Description string // the first comment line
}

// List returns the run configs by name, those in subfolders last.
func List() []Entry {
	var entries []Entry
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(Files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if path == Studies {
			return fs.SkipDir
		}
		if name, ok := strings.CutSuffix(path, Extension); ok {
			text, _ := Files.ReadFile(path)
			entries = append(entries, Entry{name, firstComment(string(text))})
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b Entry) int {
		if deeper := strings.Count(a.Name, "/") - strings.Count(b.Name, "/"); deeper != 0 {
			return deeper
		}
		return strings.Compare(a.Name, b.Name)
	})
	return entries
}

// ListStudies returns the studies.
func ListStudies() (entries []Entry) {
	files, _ := Files.ReadDir(Studies) // reading embedded files cannot fail
	for _, file := range files {
		text, _ := Files.ReadFile(Studies + "/" + file.Name())
		entries = append(entries, Entry{strings.TrimSuffix(file.Name(), Extension), firstComment(string(text))})
	}
	return entries
}

// Names returns the names of the entries of List.
func Names() []string {
	var names []string
	for _, entry := range List() {
		names = append(names, entry.Name)
	}
	return names
}

// Read returns the text of the embedded file name + Extension. If there is
// none, the error is an *input.Error that suggests the nearest name.
func Read(name string) ([]byte, error) {
	text, err := Files.ReadFile(name + Extension)
	if err != nil {
		return nil, input.Errorf("", "no built-in config is named %q%s", name, input.Suggest(name, Names()))
	}
	return text, nil
}

func firstComment(text string) string {
	for line := range strings.Lines(text) {
		if comment, ok := strings.CutPrefix(line, "#"); ok {
			return strings.TrimSpace(comment)
		}
	}
	return ""
}
