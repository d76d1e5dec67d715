package figures

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/internal/stored"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/plots"
)

// layer is values on a cut: on its grid, or at those points of the reference that lie on it.
type layer struct {
	label  string
	sides  []stored.Side // of the grid
	at     [][]float64   // along each side; nil on the grid
	values []float64
}

func rangeOf(d *domain.Domain, coordinate int) plots.Range {
	return plots.Range{Min: d.Min[coordinate], Max: d.Max[coordinate]}
}

func planeOf(d *domain.Domain, title string, x, y int) plots.Plane {
	return plots.Plane{Title: title, XLabel: d.Names[x], YLabel: d.Names[y], ToScale: max(x, y) < d.Space()}
}

// series draws a layer on a line. Of many scattered values it marks a few dozen, so that a curve shows between them.
func (l layer) series(style plots.Style) plots.Series {
	const mostMarks = 48
	s := plots.Series{Label: l.label, Style: style, Marks: l.at != nil}
	if l.at == nil {
		s.X, s.Y = l.sides[0].Values, l.values
		return s
	}
	for i := 0; i < len(l.values); i += (len(l.values)-1)/mostMarks + 1 {
		s.X = append(s.X, l.at[0][i])
		s.Y = append(s.Y, l.values[i])
	}
	return s
}

// panel draws a layer on a plane.
func (l layer) panel(d *domain.Domain, colours plots.Colours) plots.Panel {
	l = l.gridded()
	if l.at == nil {
		return l.heatMap(d, colours)
	}
	x, y := l.sides[0], l.sides[1]
	return plots.Scatter{
		Plane: planeOf(d, l.label, x.Coordinate, y.Coordinate), Colours: colours,
		X: l.at[0], Y: l.at[1], Values: l.values, XRange: plots.Extent(x.Values), YRange: plots.Extent(y.Values),
	}
}

func (l layer) heatMap(d *domain.Domain, colours plots.Colours) plots.Map {
	x, y := l.sides[0], l.sides[1]
	return plots.Map{
		Plane:   planeOf(d, l.label, x.Coordinate, y.Coordinate),
		Colours: colours,
		X:       x.Values,
		Y:       y.Values,
		Values:  l.values,
	}
}

// gridded returns scattered values on a grid of their own, if they fill most of an even one.
func (l layer) gridded() layer {
	const fewest = 16
	if l.at == nil {
		return l
	}
	grid := layer{label: l.label}
	for k, side := range l.sides {
		ticks := slices.Compact(slices.Sorted(slices.Values(l.at[k])))
		if len(ticks) < fewest || !evenlySpaced(ticks) {
			return l
		}
		grid.sides = append(grid.sides, stored.Side{Coordinate: side.Coordinate, Values: ticks})
	}
	xs, ys := grid.sides[0].Values, grid.sides[1].Values
	if len(xs)*len(ys) > 2*len(l.values) {
		return l
	}
	grid.values = slices.Repeat([]float64{math.NaN()}, len(xs)*len(ys))
	for k, value := range l.values {
		i, _ := slices.BinarySearch(xs, l.at[0][k])
		j, _ := slices.BinarySearch(ys, l.at[1][k])
		grid.values[j*len(xs)+i] = value
	}
	return grid
}

func evenlySpaced(ticks []float64) bool {
	step := (ticks[len(ticks)-1] - ticks[0]) / float64(len(ticks)-1)
	for i, tick := range ticks {
		if math.Abs(tick-ticks[0]-float64(i)*step) > step/10 {
			return false
		}
	}
	return true
}

// coloursOf returns one scale for some layers, which diverges if they lie well on both sides of zero.
func coloursOf(layers ...layer) plots.Colours {
	var all [][]float64
	for _, l := range layers {
		all = append(all, l.values)
	}
	r := plots.Extent(all...)
	if lobe := min(-r.Min, r.Max); lobe > (r.Max-r.Min)/8 {
		return plots.Colours{Colouring: plots.Diverging, Range: r}
	}
	return plots.Colours{Range: r}
}

// panelsOf draws layers of a plane on one scale.
func panelsOf(d *domain.Domain, layers ...layer) (panels []plots.Panel) {
	colours := coloursOf(layers...)
	for _, l := range layers {
		panels = append(panels, l.panel(d, colours))
	}
	return panels
}

func exactFirst(s plots.Series) int {
	if strings.HasPrefix(s.Label, "exact") {
		return 0
	}
	return 1
}

// errorPanel draws values about zero on a plane. The largest few, as at a singular corner, do not set the scale.
func (l layer) errorPanel(d *domain.Domain) plots.Panel {
	const bulk, outlying = 0.995, 5
	var sizes []float64
	for _, value := range l.values {
		if numeric.Finite(value) {
			sizes = append(sizes, math.Abs(value))
		}
	}
	colours := plots.Colours{Colouring: plots.Diverging}
	slices.Sort(sizes)
	if len(sizes) > 0 {
		reach := min(sizes[len(sizes)-1], outlying*sizes[int(bulk*float64(len(sizes)))])
		colours.Range = plots.Range{Min: -reach, Max: reach}
	}
	return l.panel(d, colours)
}

// curvesOf draws layers of a line together.
func curvesOf(d *domain.Domain, title, label string, layers ...layer) plots.Curves {
	p := plots.Curves{Title: title, X: plots.Axis{Label: d.Names[layers[0].sides[0].Coordinate]}, Y: plots.Axis{Label: label}}
	for i, l := range layers {
		p.Series = append(p.Series, l.series(plots.Style(i)))
	}
	if len(layers) == 1 {
		p.Series[0].Label = ""
	}
	// The first is drawn on top, where an exact curve's dashes let the other show.
	slices.SortStableFunc(p.Series, func(a, b plots.Series) int { return cmp.Compare(exactFirst(a), exactFirst(b)) })
	return p
}
