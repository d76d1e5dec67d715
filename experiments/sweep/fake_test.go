package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/rundir"
	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/input"
)

// TestMain lets the test binary stand in for "aas run" and for "aas sweep".
func TestMain(m *testing.M) {
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == "run":
		os.Exit(fakeRun(args[1], args[3], args[4:]))
	case len(args) > 0 && args[0] == "sweep":
		must(planOf("seeds: 1").Run(context.Background(), args[1], Options{Executable: self, Args: args[2:]}))
	default:
		os.Exit(m.Run())
	}
}

var self = must(os.Executable())

// fakeRun crashes at width 13. Otherwise it counts its attempts in a checkpoint
// and lasts as long as the file that its last flag names exists.
func fakeRun(file, out string, flags []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	c := must(config.Load(file))
	if c.Network.Width == 13 {
		fmt.Fprintln(os.Stderr, "starting\nunlucky width")
		return 1
	}
	d := must(rundir.Open(out, c))
	defer func() { check(d.Close()) }()
	saved, _, err := d.LoadCheckpoint()
	check(err)
	attempts := append(saved["attempts"], 1)
	fmt.Fprintln(os.Stderr, "started")
	result := rundir.Result{Status: rundir.Done, Seed: c.Seed, Steps: len(attempts), Stops: flags, Evaluations: c.Network.Width}
	for ; ; time.Sleep(5 * time.Millisecond) {
		if ctx.Err() != nil {
			result.Status = rundir.Interrupted
			check(d.SaveCheckpoint(state.Snapshot{"attempts": attempts}), d.SaveResult(result))
			return 130
		}
		if _, err := os.Stat(flags[len(flags)-1]); err != nil {
			check(d.SaveResult(result))
			return 0
		}
	}
}

// awkward is a file name full of characters that shells and Slurm act on.
const awkward = "a <&%j_ $HOME '= `x` b"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

func configOf(sweep string, sets ...string) *config.Config {
	return must(config.Parse("rod.yaml", []byte(`problem:
  coordinates: {x: [0, 1]}
  equations: [u_xx = 0]
  conditions: {boundary: u = x}
sweep: {`+sweep+"}"), sets...))
}

func planOf(sweep string, sets ...string) *Plan { return must(FromConfig(configOf(sweep, sets...))) }

// hold creates a file that keeps fake runs going until it is removed.
func hold(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "it's $held & on")
	check(os.WriteFile(path, nil, 0o666))
	return path
}

func starts(dir string, job Job) int {
	log, _ := os.ReadFile(filepath.Join(job.in(dir), logFile))
	return strings.Count(string(log), "started")
}

func resultOf(dir string, job Job) rundir.Result {
	run, err := rundir.Read(job.in(dir))
	if err != nil {
		return rundir.Result{}
	}
	return run.Result
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	if _, ok := errors.AsType[*input.Error](err); !ok {
		t.Fatalf("got %v, want an input error", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}
