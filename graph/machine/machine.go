// Package machine is the processor as the executors and optimizers see it: a
// set of kernels and a pool of threads.
package machine

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/aas-pinn/aas/graph/internal/kernel"
)

// Machine runs tasks on its threads. One goroutine uses it at a time.
type Machine struct {
	kernel.Set
	*pool
}

// KernelSets names the kernel sets that this processor can run, fastest first.
func KernelSets() (names []string) {
	for _, set := range kernel.Sets() {
		names = append(names, set.Single.Name)
	}
	return names
}

// New starts a machine. Zero threads means all that the process may use, and no
// name means the fastest kernels.
func New(threads int, kernels string) (*Machine, error) {
	if available := runtime.GOMAXPROCS(0); threads <= 0 || threads > available {
		threads = available
	}
	for _, set := range kernel.Sets() {
		if kernels == "" || kernels == set.Single.Name {
			return &Machine{set, newPool(threads)}, nil
		}
	}
	return nil, fmt.Errorf("this processor has no %q kernels; it has %s", kernels, strings.Join(KernelSets(), ", "))
}

// Kernels names the kernel set in use.
func (m *Machine) Kernels() string { return m.Single.Name }
