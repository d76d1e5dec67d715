package cli

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"
)

func briefRun(dir string) []string {
	return []string{"run", "heat", "--out", dir, "--no-figures", "--set", "optimizers=[{method: adam, steps: 1}]"}
}

func TestAFullDiskUnderStandardOutputIsAFailure(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("needs /dev/full")
	}
	t.Cleanup(func() { _ = full.Close() })
	for _, args := range [][]string{briefRun(t.TempDir()), {"list"}, {"init", "heat"}, {"check", "heat"}, {"--help"}} {
		cmd := exec.Command("aas", args...)
		cmd.Stdout = full
		if code := status(t, cmd.Run()); code != exitFailed {
			t.Errorf("%v ended with %d", args, code)
		}
	}
}

func TestASignalEndsACommandThatIsWaiting(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	dir := t.TempDir()
	if err := exec.Command("aas", briefRun(dir)...).Run(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("aas", "predict", dir, "--points", "-")
	_, _ = cmd.StdinPipe() // which stays open
	warnings, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(warnings).Scan()
	_ = cmd.Process.Signal(syscall.SIGTERM)
	if code := status(t, cmd.Wait()); code != exitInterrupted {
		t.Errorf("it ended with %d", code)
	}
}

// NFS refuses an exclusive lock on a file that is open only for reading, and some file systems have no locks.
func TestLocksOnClusterFileSystems(t *testing.T) {
	if exec.Command("strace", "-o", os.DevNull, "true").Run() != nil {
		t.Skip("needs strace")
	}
	for _, fault := range []string{"ENOSYS", "ENOLCK"} {
		dir, trace := t.TempDir(), filepath.Join(t.TempDir(), "trace")
		args := []string{"-f", "-o", trace, "-e", "trace=flock,openat", "-e", "inject=flock:error=" + fault, "aas"}
		if out, err := exec.Command("strace", append(args, briefRun(dir)...)...).CombinedOutput(); err != nil {
			t.Errorf("with %s: %v: %s", fault, err, out)
		}
		calls, _ := os.ReadFile(trace)
		if !regexp.MustCompile(`\.lock", O_RDWR`).Match(calls) || !regexp.MustCompile(`\.lease", O_WRONLY\|O_CREAT\|O_EXCL`).Match(calls) {
			t.Errorf("with %s, the lock was not opened for writing, or no lease was taken", fault)
		}
	}
}
