package rundir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/aas-pinn/aas/models/input"
)

const lockFile = ".lock"

// claim creates the folder if need be and locks it, provided that it is empty
// or holds the file marker. The system frees the lock when the process ends.
func claim(path, marker, kind string) (io.Closer, error) {
	if err := checkFolder(path, marker, kind); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot create the %s directory: %w", kind, err)
	}
	lock, err := takeLock(path)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, input.Errorf(path, "another process is writing to this %s directory; wait for it or choose another --out", kind)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock the %s directory: %w", kind, err)
	}
	// Another process may have come and gone since the first look.
	if err := checkFolder(path, marker, kind); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func checkFolder(path, marker, kind string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return input.Errorf(path, "this is a file, not a %s directory; choose another --out", kind)
	}
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	visible := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if visible >= 0 && !exists(path, marker) {
		return input.Errorf(path, "the folder holds %s and is not a %s directory; choose a new or empty one with --out", entries[visible].Name(), kind)
	}
	return nil
}

// takeLock waits a moment, since a reader holds the lock while it looks whether the run is alive.
func takeLock(folder string) (io.Closer, error) {
	const patience, retry = 300 * time.Millisecond, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// NFS gives an exclusive lock only on a file that is open for writing.
	lock := flock.New(filepath.Join(folder, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(ctx, retry)
	if noLocks(err) {
		return takeLease(folder)
	}
	return lock, err
}

// noLocks tells whether an error says that the file system has none.
func noLocks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK)
}

// InUse tells whether a process is writing to the folder.
func InUse(folder string) bool {
	lock := flock.New(filepath.Join(folder, lockFile), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if err != nil {
		return leased(folder)
	}
	_ = lock.Close() // it was only read
	return !free || leased(folder)
}
