// Package figures decides what to draw of a stored run: its training, its points, its solution, or any formula.
package figures

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"github.com/aas-pinn/aas/plots"
)

// Figure is a plots.Figure with the stem of its file names.
type Figure struct {
	Name, Caption string
	plots.Figure
}

// Animation is the frames of a GIF, with the stem of its file name.
type Animation struct {
	Name, Caption string
	Frames        []plots.Panel
}

// UnlessAbsent forgives a file that a run has not got as far as writing.
func UnlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// Slug returns a short part of a file name that is safe on any system.
func Slug(text string) string {
	const longest = 40
	s := unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(s[:min(len(s), longest)], "-")
}

// Limits turns two numbers into a range, and none into the range that fits the data.
func Limits(pair []float64) plots.Range {
	if len(pair) == 0 {
		return plots.Range{}
	}
	return plots.Range{Min: pair[0], Max: pair[1]}
}

// Size turns a width and a height, of which any may be left out, into a size.
func Size(sides []float64) plots.Size {
	var both [2]float64
	copy(both[:], sides)
	return plots.Size{Width: both[0], Height: both[1]}
}
