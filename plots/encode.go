package plots

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
)

const dpi = 300

// dots returns those of a print along some length.
func dots(length vg.Length) int { return max(2, int(math.Ceil(length.Dots(dpi)))) }

// encoders write what paint draws on a page of that size.
var encoders = map[string]func(w io.Writer, size vg.Point, paint func(draw.Canvas)) error{
	"png": writePNG,
	"pdf": func(w io.Writer, size vg.Point, paint func(draw.Canvas)) error {
		page := vgpdf.New(size.X, size.Y)
		paint(draw.NewCanvas(outlinedText{pdfPage{page}}, size.X, size.Y))
		_, err := page.WriteTo(w)
		return err
	},
	"svg": writeSVG,
}

// writePNG adds the chunk pHYs after the header, from which a document takes the picture's size.
func writePNG(w io.Writer, size vg.Point, paint func(draw.Canvas)) error {
	const headerEnd, dotsPerMetre, unitMetre = 33, dpi * 10000 / 254, 1
	var picture bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, rasterize(size, dpi, paint)); err != nil {
		return err
	}
	word := func(n uint32) []byte { return binary.BigEndian.AppendUint32(nil, n) }
	content := slices.Concat(word(dotsPerMetre), word(dotsPerMetre), []byte{unitMetre})
	named := append([]byte("pHYs"), content...)
	chunk := slices.Concat(word(uint32(len(content))), named, word(crc32.ChecksumIEEE(named)))
	_, err := w.Write(slices.Insert(picture.Bytes(), headerEnd, chunk...))
	return err
}

func rasterize(size vg.Point, dpi int, paint func(draw.Canvas)) *image.RGBA {
	page := vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi))
	paint(draw.NewCanvas(outlinedText{rasterPage{page}}, size.X, size.Y))
	return page.Image().(*image.RGBA)
}

// rasterPage places images several times faster than vgimg's general transform.
type rasterPage struct{ *vgimg.Canvas }

func (c rasterPage) DrawImage(r vg.Rectangle, img image.Image) {
	pixels := func(l vg.Length) int { return int(l.Dots(c.DPI()) + 0.5) }
	height := c.Image().Bounds().Dy()
	place := image.Rect(pixels(r.Min.X), height-pixels(r.Max.Y), pixels(r.Max.X), height-pixels(r.Min.Y))
	xdraw.NearestNeighbor.Scale(c.Image(), place, unpacked(img), img.Bounds(), xdraw.Over, nil)
}

// unpacked looks up an image's palette, for which the scaler has no fast path.
func unpacked(img image.Image) image.Image {
	indexed, ok := img.(*image.Paletted)
	if !ok {
		return img
	}
	full := image.NewNRGBA(indexed.Rect)
	for k, index := range indexed.Pix {
		colour := indexed.Palette[index].(color.NRGBA)
		copy(full.Pix[4*k:], []uint8{colour.R, colour.G, colour.B, colour.A})
	}
	return full
}

// pdfPage corrects vgpdf, which draws images upside down and darkens translucent colours.
type pdfPage struct{ *vgpdf.Canvas }

func (c pdfPage) DrawImage(r vg.Rectangle, img image.Image) {
	c.SetColor(color.Black)
	c.Push()
	c.Translate(vg.Point{X: r.Min.X, Y: r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(vg.Rectangle{Max: r.Size()}, img)
	c.Pop()
}

func (c pdfPage) SetColor(colour color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(colour).(color.NRGBA)))
}

// outlinedText draws letters as shapes: vgpdf's fonts have only the characters
// of Windows-1252, and vgimg blurs turned text.
type outlinedText struct{ vg.Canvas }

func (c outlinedText) FillString(f font.Face, at vg.Point, text string) {
	const em = 1024
	var buffer sfnt.Buffer
	var path vg.Path
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(f.Font.Size / (64 * em)))
	}
	for _, r := range text {
		// The embedded font is sound, and gives a box for a letter that it lacks.
		glyph, _ := f.Face.GlyphIndex(&buffer, r)
		segments, _ := f.Face.LoadGlyph(&buffer, glyph, fixed.I(em), nil)
		var pen vg.Point
		for _, s := range segments {
			end := point(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpLineTo:
				path.Line(end)
			default: // quadratic in TrueType; PDF has only cubics
				pull := end.Scale(2.0 / 3)
				end = point(s.Args[1])
				path.CubeTo(pull.Add(pen.Scale(1.0/3)), pull.Add(end.Scale(1.0/3)), end)
			}
			pen = end
		}
		at.X += f.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
