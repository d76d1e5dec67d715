package sweep

import "syscall"

// childAttributes make a job stop, with a checkpoint, when the sweep is killed.
// Its own process group spares it a second signal from the terminal.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM, Setpgid: true}
}
