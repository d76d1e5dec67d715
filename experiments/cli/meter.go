package cli

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/aas-pinn/aas/experiments"
)

// meter shows progress on standard error: one line that is redrawn on a
// terminal, and elsewhere a plain line now and then, and for each estimate. It uses no colour.
type meter struct {
	name     string
	quiet    bool
	width    int // of the terminal, or 0
	drawn    int
	lastLine time.Time
	estimate float64 // in that line
}

func newMeter(name string, quiet bool) *meter {
	m := &meter{name: name, quiet: quiet}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		m.width = width
	}
	return m
}

func (m *meter) show(p experiments.Progress) {
	const plainEvery, barWidth = 10 * time.Second, 12
	news := p.Estimate != m.estimate && !math.IsNaN(p.Estimate)
	if m.quiet || m.width == 0 && !news && time.Since(m.lastLine) < plainEvery {
		return
	}
	line := describe(p)
	m.lastLine, m.estimate = time.Now(), p.Estimate
	if m.width == 0 {
		fmt.Fprintf(os.Stderr, "%s: %s\n", m.name, line)
		return
	}
	done := int(barWidth * min(p.Share, 1))
	line = fmt.Sprintf("%s [%-*s] %s", m.name, barWidth, strings.Repeat("=", done), line)
	m.drawn = m.width - 1
	fmt.Fprintf(os.Stderr, "\r%-*.*s", m.drawn, m.drawn, line)
}

func describe(p experiments.Progress) string {
	line := fmt.Sprintf("%s %d/%d  %.0fs  loss %.1e", p.Optimizer, p.InStage, p.OfStage, p.Seconds, p.Loss)
	if p.OfStage == 0 {
		line = fmt.Sprintf("%s  %.0fs  %.0f%% of the work left", p.Optimizer, p.Seconds, 100*max(0, 1-p.Share))
	}
	if p.Window != "" {
		line = p.Window + "  " + line
	}
	if !math.IsNaN(p.Estimate) {
		line += fmt.Sprintf("  estimate %.1e", p.Estimate)
	}
	if !math.IsNaN(p.Error) {
		line += fmt.Sprintf("  rel_l2 %.1e", p.Error)
	}
	return line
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
