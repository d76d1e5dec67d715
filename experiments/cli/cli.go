// Package cli is the aas command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/aas-pinn/aas/models/input"
)

// The exit statuses.
const (
	exitFailed      = 1
	exitWrongInput  = 2
	exitUnreliable  = 3
	exitInterrupted = 130
)

// Main runs the command that the program's arguments name, with every method that has been registered, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	started := false             // errors before that are cobra's, about flags and arguments
	root := &cobra.Command{
		Use:   strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"),
		Short: "Solve PDEs with physics-informed neural networks and adversarial adaptive sampling",
		Long: `Solve PDEs with physics-informed neural networks and adversarial adaptive sampling.

CONFIG is a YAML file, or the name of a built-in one (see aas list).
Exit status: 0 done, 1 the run failed, 2 the input is wrong, 3 an automatic run ended unreliable,
130 interrupted with a checkpoint saved.`,
		Example: `  aas run peak two-peak nonlinear-10d
  aas init heat > mine.yaml && aas check mine.yaml && aas run mine.yaml`,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(runCommand(), checkCommand(), graphCommand(), benchCommand(), predictCommand(), plotCommand(), exportCommand(),
		sweepCommand(), reproduceCommand(), reportCommand(), listCommand(), initCommand(), schemaCommand(), versionCommand())
	root.SetOut(&stdout)
	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, stdout.err)
	_, wrongInput := errors.AsType[*input.Error](err)
	switch {
	case err == nil:
	case errors.Is(err, errAbandoned):
		fail(exitInterrupted, err.Error())
	case errors.Is(err, context.Canceled):
		fail(exitInterrupted, "interrupted; the same command goes on from here")
	case !started && !errors.Is(err, stdout.err):
		fail(exitWrongInput, fmt.Sprintf("%v\nSee %s --help.", err, cmd.CommandPath()))
	case wrongInput:
		fail(exitWrongInput, err.Error())
	case errors.Is(err, errUnreliable):
		fail(exitUnreliable, err.Error())
	default:
		fail(exitFailed, err.Error())
	}
}

var errAbandoned = errors.New("interrupted")

// abandonable does work that has nothing to save, and leaves it behind when the context ends.
func abandonable(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errAbandoned
	}
}

// output is standard output. It remembers its first error, with which the program then fails.
type output struct{ err error }

var stdout output

func (o *output) Write(text []byte) (int, error) {
	n, err := os.Stdout.Write(text)
	o.err = cmp.Or(o.err, err)
	return n, err
}

func (o *output) printf(format string, args ...any) { _, _ = fmt.Fprintf(o, format, args...) }

func fail(status int, message string) {
	fmt.Fprintln(os.Stderr, "aas:", message)
	os.Exit(status)
}
