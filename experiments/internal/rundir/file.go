package rundir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aas-pinn/aas/models/input"
)

// WriteFile replaces the file at path with data, wholly or not at all. The
// caller holds the lock on the folder.
func WriteFile(path string, data []byte) error {
	return replace(path, "", func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// replace writes and syncs a hidden draft, then renames it to path. If backup
// is not empty, the old file moves there. The draft's name is fixed, so killed
// writers leave no growing litter.
func replace(path, backup string, write func(io.Writer) error) (err error) {
	folder := filepath.Dir(path)
	draft := filepath.Join(folder, "."+filepath.Base(path)+".tmp")
	defer func() {
		if err != nil {
			_ = os.Remove(draft)
			err = fmt.Errorf("cannot save %s: %w", path, err)
		}
	}()
	f, err := os.Create(draft)
	if err != nil {
		return err
	}
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	if backup != "" {
		if err := os.Rename(path, backup); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	// Not every system can sync a folder. There a power cut may bring back the old file, whole.
	if f, err := os.Open(folder); err == nil {
		_ = errors.Join(f.Sync(), f.Close())
	}
	return nil
}

func writeJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(text, '\n'))
}

// readJSON reads an object whose key "format" is one that this release knows.
func readJSON[T any](path string) (value T, err error) {
	text, err := readFile(path)
	if err != nil {
		return value, err
	}
	var head struct{ Format int }
	if err := json.Unmarshal(text, &head); err != nil {
		return value, damaged(path, err)
	}
	if err := checkFormat(path, head.Format); err != nil {
		return value, err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, damaged(path, err)
	}
	return value, nil
}

func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refusal{input.Errorf(path, "no such file"), fs.ErrNotExist}
	}
	return data, err
}

// refusal is an *input.Error that errors.Is also matches with kind.
type refusal struct {
	error
	kind error
}

func (r refusal) Unwrap() []error { return []error{r.error, r.kind} }

var errNewer = errors.New("newer format")

func checkFormat(path string, format int) error {
	switch {
	case format > Format:
		return refusal{input.Errorf(path, "written in format %d by a newer aas; this one reads up to format %d", format, Format), errNewer}
	case format < 1:
		return damaged(path, errors.New("it has no format version"))
	}
	return nil
}

func damaged(path string, cause error) error {
	return input.Errorf(path, "the file is damaged: %v", cause)
}

func exists(folder, name string) bool {
	_, err := os.Stat(filepath.Join(folder, name))
	return err == nil
}
