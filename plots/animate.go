package plots

import (
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Animate writes a looping GIF with one panel to a frame. It is for screens, and has half the dots of a print.
func Animate(w io.Writer, panels []Panel) error {
	const duration, leastDelay, mostDelay, lastDelay = 400, 8, 30, 150 // in hundredths of a second
	if len(panels) == 0 {
		return errors.New("plots: an animation needs a frame")
	}
	cell := newLayout(framesOf(panels))
	colours := animationPalette(cell.frames[0].bar)
	nearest := map[color.RGBA]uint8{}
	var movie gif.GIF
	for i, panel := range panels {
		picture := rasterize(cell.size, dpi/2, func(c draw.Canvas) { cell.draw(c, panel, cell.frames[i], vg.Point{}) })
		still := image.NewPaletted(picture.Rect, colours)
		for k := range still.Pix {
			pixel := picture.Pix[4*k:]
			colour := color.RGBA{pixel[0], pixel[1], pixel[2], 255}
			index, known := nearest[colour]
			if !known {
				index = uint8(colours.Index(colour))
				nearest[colour] = index
			}
			still.Pix[k] = index
		}
		movie.Image = append(movie.Image, still)
		movie.Delay = append(movie.Delay, min(max(duration/len(panels), leastDelay), mostDelay))
	}
	movie.Delay[len(panels)-1] = lastDelay
	return gif.EncodeAll(w, &movie)
}

func animationPalette(bar *colourBar) color.Palette {
	colours := slices.Concat(shades(color.NRGBA{A: 255}), shades(Style(0).tint(255)), shades(Style(1).tint(255)))
	for i := 0; bar != nil && i < shadeCount; i += 2 {
		colours = append(colours, bar.colours[i])
	}
	return colours
}

// shades returns 16 colours from white to ink.
func shades(ink color.NRGBA) (p color.Palette) {
	for i := range 16 {
		mix := func(v uint8) uint8 { return uint8(255 - (255-int(v))*i/15) }
		p = append(p, color.RGBA{mix(ink.R), mix(ink.G), mix(ink.B), 255})
	}
	return p
}
