package rundir

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A lease stands in for a lock on a file system without any. It is a file whose time its holder
// keeps fresh. That of a killed process lapses, where the system would have freed a lock at once.
const (
	leaseFile    = ".lease"
	leaseRenewal = 5 * time.Second
	leaseTerm    = time.Minute // allows for clocks that differ and for cached attributes
)

type lease struct {
	path  string
	ended chan struct{}
}

// takeLease fails with context.DeadlineExceeded, as takeLock does, if another process holds it.
func takeLease(folder string) (io.Closer, error) {
	path := filepath.Join(folder, leaseFile)
	if !leased(folder) {
		_ = os.Remove(path) // there may be none
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, context.DeadlineExceeded
	}
	if err != nil {
		return nil, err
	}
	l := &lease{path, make(chan struct{})}
	go l.renew()
	return l, file.Close()
}

func leased(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, leaseFile))
	return err == nil && time.Since(info.ModTime()) < leaseTerm
}

func (l *lease) renew() {
	for {
		select {
		case <-l.ended:
			return
		case now := <-time.After(leaseRenewal):
			_ = os.Chtimes(l.path, now, now) // the next try may succeed
		}
	}
}

func (l *lease) Close() error {
	close(l.ended)
	return os.Remove(l.path)
}
