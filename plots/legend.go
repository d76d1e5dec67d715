package plots

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const sampleLength = 20

// legend lists the labelled curves below the panels, where it covers nothing.
type legend struct {
	entries       []Series
	columns, rows int
	width         vg.Length
}

func newLegend(frames []frame, room vg.Length) legend {
	var l legend
	var entryWidth vg.Length
	for _, f := range frames {
		for _, s := range f.series {
			if s.Style == Muted {
				s.Label = "others"
			}
			s.Label = shorten(s.Label, tickFont, room-sampleLength-3*gap)
			same := func(e Series) bool { return e.Label == s.Label && e.Style == s.Style }
			if s.Label != "" && !slices.ContainsFunc(l.entries, same) {
				l.entries = append(l.entries, s)
				entryWidth = max(entryWidth, sampleLength+3*gap+textWidth(s.Label, tickFont))
			}
		}
	}
	if n := len(l.entries); n > 0 {
		l.columns = min(max(int(room/entryWidth), 1), n)
		l.rows = (n + l.columns - 1) / l.columns
		l.columns = (n + l.rows - 1) / l.rows
		l.width = vg.Length(l.columns) * entryWidth
	}
	return l
}

func (l legend) height() vg.Length {
	if l.rows == 0 {
		return 0
	}
	return vg.Length(l.rows)*lineHeight + gap
}

// draw centres the legend at the bottom of c.
func (l legend) draw(c draw.Canvas) {
	for i, e := range l.entries {
		x := c.Center().X - l.width/2 + l.width*vg.Length(i%l.columns)/vg.Length(l.columns) + gap
		y := l.height() - vg.Length(i/l.columns+1)*lineHeight + 2
		if e.Marks {
			c.DrawGlyphNoClip(mark, vg.Point{X: x + sampleLength/2, Y: y + 2.7})
		} else {
			c.StrokeLine2(e.Style.line(), x, y+2.7, x+sampleLength, y+2.7)
		}
		write(c, tickFont, vg.Point{X: x + sampleLength + gap, Y: y}, e.Label)
	}
}
