package plots

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	labelFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
	tickFont  = font.From(labelFont, 8)
	axisLine  = draw.LineStyle{Color: color.Black, Width: 0.5}
	mark      = draw.GlyphStyle{Color: color.Black, Radius: 1.5, Shape: draw.RingGlyph{}}
	noLine    = draw.LineStyle{Color: color.Transparent}
	gridLine  = draw.LineStyle{Color: color.Gray{Y: 230}, Width: 0.4}
)

// okabeIto is the Okabe–Ito palette without its yellow, which is faint on white.
var okabeIto = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {230, 159, 0, 255},
	{204, 121, 167, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

var dashes = [][]vg.Length{
	nil, {5, 2}, {1.3, 1.3}, {5, 1.5, 1.3, 1.5}, {2.5, 1.5}, {9, 2}, {4, 1.3, 1.3, 1.3, 1.3, 1.3}, {1.3, 3},
}

// Style picks the colour and dashes of a curve; 0 to 55 are all different.
type Style int

// Muted is thin and grey, for curves that are only a background to others.
// They share one entry in the legend.
const Muted Style = -1

func (s Style) line() draw.LineStyle {
	if s < 0 {
		return draw.LineStyle{Color: color.Gray{Y: 190}, Width: 0.5}
	}
	return draw.LineStyle{Color: s.tint(255), Width: 1.2, Dashes: dashes[int(s)%len(dashes)]}
}

func (s Style) tint(alpha uint8) color.NRGBA {
	c := okabeIto[max(int(s), 0)%len(okabeIto)]
	c.A = alpha
	return c
}

func face(f font.Font) *font.Face {
	found := font.DefaultCache.Lookup(f, f.Size)
	return &found
}

func textWidth(text string, f font.Font) vg.Length { return face(f).Width(text) }

// write draws text from the left end of its baseline.
func write(c vg.Canvas, f font.Font, at vg.Point, text string) {
	c.SetColor(color.Black)
	c.FillString(*face(f), at, text)
}

// shorten returns text as one printable line, without its middle if it is wider than room.
func shorten(text string, f font.Font, room vg.Length) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
	runes := []rune(text)
	for keep := min(len(runes)/2, 100); keep > 0 && textWidth(text, f) > room; keep-- {
		text = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
	}
	return text
}
