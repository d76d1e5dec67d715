package plots

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func encode(t testing.TB, format string, panels ...Panel) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	if err := (Figure{Panels: panels, Columns: 3}).Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return &out
}

func TestAwkwardDataIsDrawn(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, v := range [][]float64{
		nil, {3}, {0, 0}, {2, 2}, {nan, nan}, {1, nan, 0, -1, inf, 5}, {1e-320, 1e299}, {-1e308, 1e308}, {1, 1 + 1e-15},
	} {
		series := []Series{{Label: "s", X: v, Y: v, Low: v, High: v}}
		panels := []Panel{
			Curves{Series: series}, Curves{X: Axis{Log: true}, Y: Axis{Log: true}, Series: series},
			Scatter{X: v, Y: v}, Histogram{Values: v},
		}
		for _, colouring := range []Colouring{Linear, Diverging, Logarithmic} {
			panels = append(panels, Map{X: []float64{0, 1, 2, 3, 4, 5}[:len(v)], Y: []float64{0}, Values: v, Colours: Colours{Colouring: colouring}})
		}
		encode(t, "pdf", panels[0], panels[3])
		for line := range strings.Lines(encode(t, "svg", panels...).String()) {
			line, _, _ = strings.Cut(line, "base64")
			if strings.Contains(line, "NaN") || strings.Contains(line, "Inf") {
				t.Fatalf("%v: %s", v, line)
			}
		}
	}
}

func TestTickLabels(t *testing.T) {
	for want, s := range map[string]scale{
		"10^−3 10^−2 10^−1 10^0":        fitScale(true, []float64{0, 9e-4, 2}),
		"0.30 0.32 0.34 0.36 0.38 0.40": fitScale(true, []float64{0.3, 0.4}),
		"10^−10 10^−5 10^0 10^5":        fitScale(true, []float64{1e-12, 1e6}),
		"−1.0 −0.5 0 0.5 1.0":           fitScale(false, []float64{-1, 1}),
		"0 5×10^−6 1×10^−5 1.5×10^−5":   fitScale(false, []float64{0, 1.8e-5}),
	} {
		var labels []string
		for _, tick := range s.ticks(chartHeight, tickSpacing) {
			labels = append(labels, tick.Label)
		}
		if got := strings.TrimSpace(strings.Join(labels, " ")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFontHasOurGlyphs(t *testing.T) {
	for _, r := range "βνπ²₁₂₀−×…" {
		if glyph, err := face(labelFont).Face.GlyphIndex(nil, r); glyph == 0 || err != nil {
			t.Errorf("no glyph for %c", r)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `=<b>&%_$'",β`
	panel := Curves{Title: text + "\x00", X: Axis{Label: text}, Y: Axis{Label: text},
		Series: []Series{{Label: text, X: []float64{1}, Y: []float64{-2.5}}}}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(encode(t, "svg", panel).Bytes(), &svg); err != nil || !slices.Contains(svg.Texts, text) {
		t.Errorf("SVG texts %q, error %v", svg.Texts, err)
	}
	records, err := csv.NewReader(encode(t, "csv", panel)).ReadAll()
	if err != nil || records[0][3] != "'"+text || !slices.Equal(records[1][1:], []string{"'" + text, "1", "-2.5"}) {
		t.Errorf("CSV %q, error %v", records, err)
	}
	if !bytes.HasPrefix(encode(t, "pdf", panel).Bytes(), []byte("%PDF")) {
		t.Error("not a PDF")
	}
}

func TestMapPutsValuesInTheirCorners(t *testing.T) {
	grid := []float64{0, 1}
	panel := Map{Plane: Plane{ToScale: true}, X: grid, Y: grid, Values: []float64{0, 0, math.NaN(), 1}}
	picture, err := png.Decode(encode(t, "png", panel))
	if err != nil {
		t.Fatal(err)
	}
	origin := newLayout(framesOf([]Panel{panel})).origin
	for place, want := range map[[2]float64]color.RGBA{
		{0.25, 0.25}: {0x44, 0x01, 0x54, 255}, {0.75, 0.75}: {0xfd, 0xe7, 0x25, 255}, {0.25, 0.75}: {255, 255, 255, 255},
	} {
		x, y := origin.X.Points()+place[0]*planeSide, origin.Y.Points()+place[1]*planeSide
		got := picture.At(int(x*dpi/72), picture.Bounds().Dy()-int(y*dpi/72)).(color.RGBA)
		if math.Abs(float64(got.R)-float64(want.R))+math.Abs(float64(got.G)-float64(want.G))+math.Abs(float64(got.B)-float64(want.B)) > 6 {
			t.Errorf("at %v: got %v, want %v", place, got, want)
		}
	}
}

func TestHistogramCounts(t *testing.T) {
	_, _, counts := Histogram{Values: []float64{0, 0.01, 0.51, 1, math.NaN()}}.count()
	if counts[0] != 2 || counts[bins/2] != 1 || counts[bins-1] != 1 {
		t.Errorf("counts %v", counts)
	}
}

func TestAnimationMoves(t *testing.T) {
	at := func(x float64) Panel {
		return Scatter{X: []float64{x}, Y: []float64{x}, XRange: Range{0, 1}, YRange: Range{0, 1}}
	}
	var out bytes.Buffer
	if err := Animate(&out, []Panel{at(0.2), at(0.8), at(0.2)}); err != nil {
		t.Fatal(err)
	}
	movie, err := gif.DecodeAll(&out)
	if err != nil {
		t.Fatal(err)
	}
	if f := movie.Image; len(f) != 3 || bytes.Equal(f[0].Pix, f[1].Pix) || !bytes.Equal(f[0].Pix, f[2].Pix) {
		t.Error("the frames do not follow the point")
	}
}

func TestBadRequestsAreErrors(t *testing.T) {
	if (Figure{}).Write(io.Discard, "png") == nil || (Figure{Panels: []Panel{Curves{}}}).Write(io.Discard, "bmp") == nil {
		t.Error("an empty figure or an unknown format was accepted")
	}
}
