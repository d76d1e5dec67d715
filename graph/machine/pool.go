package machine

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// patience is how long a thread spins before it sleeps. A training step is
// shorter than the time that it takes to wake a thread.
const patience = 300 * time.Microsecond

// pool hands out numbered tasks. A job ends when its tasks do, so a thread that
// the system has set aside holds nobody up unless it is within a task.
type pool struct {
	task       func(thread, i int)
	sleepers   []sleeper
	closed     atomic.Bool
	_          [kernel.Line]byte
	unclaimed  atomic.Uint64 // the first task in the low half, the end in the high half
	_          [kernel.Line]byte
	unfinished atomic.Int64
}

type sleeper struct {
	asleep atomic.Bool
	alarm  chan struct{}
}

func newPool(threads int) *pool {
	p := &pool{sleepers: make([]sleeper, threads)}
	for thread := range threads {
		p.sleepers[thread].alarm = make(chan struct{}, 1)
		if thread > 0 {
			go p.serve(thread)
		}
	}
	return p
}

// Threads returns the number of threads, the caller's included.
func (p *pool) Threads() int { return len(p.sleepers) }

// Close ends the other threads. Later jobs run on the caller's alone.
func (p *pool) Close() {
	p.closed.Store(true)
	p.wakeHelpers()
}

// Do runs task for each i below n, with denormal numbers flushed to zero.
func (p *pool) Do(n int, task func(thread, i int)) {
	if n == 1 {
		defer unflush(flush())
		task(0, 0)
		return
	}
	p.task = task
	p.unfinished.Store(int64(n))
	p.unclaimed.Store(uint64(n) << 32)
	p.wakeHelpers()
	p.work(0)
	p.sleepers[0].await(func() bool { return p.unfinished.Load() == 0 })
}

func (p *pool) serve(thread int) {
	for !p.closed.Load() {
		p.sleepers[thread].await(func() bool {
			tasks := p.unclaimed.Load()
			return uint32(tasks) < uint32(tasks>>32) || p.closed.Load()
		})
		p.work(thread)
	}
}

// work claims tasks until none is left. Odd threads take them from the end, so
// that a task tends to find its data in the cache where the last job left it.
func (p *pool) work(thread int) {
	defer unflush(flush())
	for {
		tasks := p.unclaimed.Load()
		first, end := int(uint32(tasks)), int(tasks>>32)
		if first >= end {
			return
		}
		i, rest := first, tasks+1
		if thread%2 == 1 {
			i, rest = end-1, tasks-1<<32
		}
		if p.unclaimed.CompareAndSwap(tasks, rest) {
			p.task(thread, i)
			if p.unfinished.Add(-1) == 0 {
				p.sleepers[0].wake()
			}
		}
	}
}

func flush() uint32 {
	runtime.LockOSThread()
	return kernel.FlushDenormals()
}

func unflush(mode uint32) {
	kernel.RestoreMode(mode)
	runtime.UnlockOSThread()
}

func (p *pool) wakeHelpers() {
	for i := 1; i < len(p.sleepers); i++ {
		p.sleepers[i].wake()
	}
}

func (s *sleeper) wake() {
	if s.asleep.Load() {
		select {
		case s.alarm <- struct{}{}:
		default:
		}
	}
}

func (s *sleeper) await(ready func() bool) {
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < patience; {
		if ready() {
			return
		}
	}
	s.asleep.Store(true)
	for !ready() {
		<-s.alarm
	}
	s.asleep.Store(false)
}
