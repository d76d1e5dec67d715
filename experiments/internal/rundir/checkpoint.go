package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aas-pinn/aas/graph/state"
)

// SaveCheckpoint stores s and keeps the checkpoint before it.
func (d *Dir) SaveCheckpoint(s state.Snapshot) error {
	a := newArchive()
	for name, values := range s {
		a.addCompact(vector(name, values))
	}
	backup := d.file(previousFile)
	if d.badCheckpoint {
		backup = ""
	}
	if err := saveArchive[string](d.file(checkpointFile), backup, a, nil); err != nil {
		return err
	}
	d.badCheckpoint = false
	return nil
}

// DropPrevious removes the checkpoint before the last, which a finished run has no use for.
func (d *Dir) DropPrevious() error {
	if err := os.Remove(d.file(previousFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// LoadCheckpoint returns the newest sound checkpoint, or nil if none was ever
// saved. The warning is not empty if a damaged one had to be passed over.
func (d *Dir) LoadCheckpoint() (s state.Snapshot, warning string, err error) {
	s, newest := loadCheckpoint(d.file(checkpointFile))
	if newest == nil || errors.Is(newest, errNewer) {
		return s, "", newest
	}
	d.badCheckpoint = true
	s, previous := loadCheckpoint(d.file(previousFile))
	absent := errors.Is(newest, fs.ErrNotExist) // also after a kill between the two renames of a save
	switch {
	case absent && (previous == nil || errors.Is(previous, fs.ErrNotExist)):
		return s, "", nil
	case previous == nil:
		return s, fmt.Sprintf("%v; resuming from the checkpoint before it", newest), nil
	}
	return nil, "", fmt.Errorf("no checkpoint can be read; to start afresh, delete %s\n  %w\n  %w", d.Path, newest, previous)
}

func loadCheckpoint(path string) (state.Snapshot, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return decodeCheckpoint(path, data)
}

func decodeCheckpoint(path string, data []byte) (state.Snapshot, error) {
	s := state.Snapshot{}
	err := decodeArchive(path, data, func(a *archive, _ []string) {
		for name := range a.tensors {
			s[name] = a.get(name).Values
		}
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// DropCheckpoint removes that of a finished run, if it has one.
func DropCheckpoint(path string) error { return os.RemoveAll(filepath.Join(path, checkpointFile)) }
