package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/aas-pinn/aas/experiments/train"
)

// meter shows progress on standard error: one line that is redrawn on a
// terminal, and elsewhere a plain line now and then. It uses no colour.
type meter struct {
	name     string
	quiet    bool
	width    int // of the terminal, or 0
	drawn    int
	lastLine time.Time
}

func newMeter(name string, quiet bool) *meter {
	m := &meter{name: name, quiet: quiet}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		m.width = width
	}
	return m
}

func (m *meter) show(p train.Progress) {
	const plainEvery, barWidth = 10 * time.Second, 12
	if m.quiet || m.width == 0 && time.Since(m.lastLine) < plainEvery {
		return
	}
	line := fmt.Sprintf("%s %d/%d  %.0fs  loss %.1e", p.Optimizer, p.InStage, p.OfStage, p.Seconds, p.Loss)
	if p.Errors != nil {
		line += fmt.Sprintf("  rel_l2 %.1e", p.Errors.RelL2)
	}
	if m.lastLine = time.Now(); m.width == 0 {
		fmt.Fprintf(os.Stderr, "%s: %s\n", m.name, line)
		return
	}
	done := barWidth * ((p.Stage-1)*p.OfStage + p.InStage) / (p.Stages * p.OfStage)
	line = fmt.Sprintf("%s [%-*s] %s", m.name, barWidth, strings.Repeat("=", done), line)
	m.drawn = m.width - 1
	fmt.Fprintf(os.Stderr, "\r%-*.*s", m.drawn, m.drawn, line)
}

func (m *meter) clear() {
	if m.drawn > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", m.drawn, "")
		m.drawn = 0
	}
}

func (m *meter) say(message string) {
	m.clear()
	fmt.Fprintln(os.Stderr, message)
}
