package rundir

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestALeaseExcludesOthersUntilItLapses(t *testing.T) {
	dir := t.TempDir()
	must(takeLease(dir)) // by a process that is then killed
	if _, err := takeLease(dir); err == nil || !InUse(dir) {
		t.Error("a fresh lease was taken again, or does not count as use")
	}
	past := time.Now().Add(-2 * leaseTerm)
	check(os.Chtimes(filepath.Join(dir, leaseFile), past, past))
	check(must(takeLease(dir)).Close())
	equal(t, InUse(dir), false)
}
