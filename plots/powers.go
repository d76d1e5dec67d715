package plots

import (
	"strconv"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var exponentFont = font.From(tickFont, 6.3)

// power returns the tick label of 10^k.
func power(k int) string { return "10^" + strconv.Itoa(k) }

// powers is the text handler of tick labels, which raises what follows a ^.
// The font lacks some of Unicode's raised digits, and the raised minus.
type powers struct{ text.Handler }

func (h powers) Box(label string, f font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Handler.Box(label, f)
	return tickWidth(label), height, depth
}

func (h powers) Draw(c vg.Canvas, label string, style text.Style, at vg.Point) {
	at.X += vg.Length(style.XAlign) * tickWidth(label)
	at.Y += vg.Length(style.YAlign)*style.Height(label) - style.FontExtents().Ascent + style.Font.Size - 1.5
	writeTick(c, at, label)
}

func tickWidth(label string) vg.Length {
	base, exponent, _ := strings.Cut(label, "^")
	return textWidth(base, tickFont) + textWidth(exponent, exponentFont)
}

func writeTick(c vg.Canvas, at vg.Point, label string) {
	base, exponent, raised := strings.Cut(label, "^")
	write(c, tickFont, at, base)
	if raised {
		write(c, exponentFont, at.Add(vg.Point{X: textWidth(base, tickFont), Y: 3.2}), exponent)
	}
}
