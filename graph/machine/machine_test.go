package machine

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestEveryTaskRunsOnceAlsoAfterThreadsSleep(t *testing.T) {
	m, err := New(0, "")
	if err != nil {
		t.Fatal(err)
	}
	for job := range 300 {
		runs := make([]int, job%17)
		m.Do(len(runs), func(_, i int) {
			if runs[i]++; job%50 == i {
				time.Sleep(2 * patience)
			}
		})
		if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
			t.Fatalf("job %d ran its tasks %v times", job, runs)
		}
		if job == 250 {
			m.Close()
		}
	}
}

func TestThreadsStayWithinTheProcessLimit(t *testing.T) {
	m, err := New(1000, "portable")
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if m.Threads() != runtime.GOMAXPROCS(0) || m.Kernels() != "portable" {
		t.Errorf("%d threads, %s kernels", m.Threads(), m.Kernels())
	}
	if _, err := New(1, "mmx"); err == nil {
		t.Error("unknown kernels were accepted")
	}
}
