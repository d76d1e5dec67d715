//go:build !linux

package sweep

import "syscall"

// childAttributes leave a job in the sweep's process group, so that it ends with the terminal.
func childAttributes() *syscall.SysProcAttr { return nil }
