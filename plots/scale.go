package plots

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Range is an interval. Where a panel has one, the zero Range fits the data.
type Range struct{ Min, Max float64 }

// Extent returns the least Range that holds the finite values; zero if there are none.
func Extent(columns ...[]float64) Range {
	r, _ := scale{}.extent(columns)
	return r
}

// orExtent returns r, or the Extent of values in place of the zero Range.
func (r Range) orExtent(values []float64) Range {
	if r == (Range{}) {
		return Extent(values)
	}
	return r
}

// scale places values along an axis. If it is logarithmic, its Range holds exponents.
type scale struct {
	Range
	log bool
}

// fitScale returns a scale that just holds the values. It is linear if none has a logarithm, or if they are too close together for logarithmic ticks.
func fitScale(log bool, columns ...[]float64) scale {
	const leastDecades = 0.8
	r, found := scale{log: log}.extent(columns)
	switch {
	case !log:
		return linearScale(r)
	case !found || r.Max-r.Min < leastDecades:
		return fitScale(false, columns...)
	}
	return scale{r, true}
}

// linearScale widens a range that is a single value, or nearly so.
func linearScale(r Range) scale {
	size := max(math.Abs(r.Min), math.Abs(r.Max))
	if size < 1e-290 {
		return scale{Range: Range{-1, 1}}
	}
	if r.Max-r.Min < 1e-9*size {
		r = Range{r.Min - size/10, r.Max + size/10}
	}
	return scale{Range: r}
}

// padded leaves a share of the length free at each end.
func (s scale) padded(share float64) scale {
	pad := share * (s.Max - s.Min)
	return scale{Range{s.Min - pad, s.Max + pad}, s.log}
}

// shows reports whether v has a place on a scale of this kind.
func (s scale) shows(v float64) bool { return math.Abs(v) < 1e300 && (!s.log || v > 0) }

func (s scale) position(v float64) float64 {
	if s.log {
		return math.Log10(v)
	}
	return v
}

// fraction returns how far along the scale v lies.
func (s scale) fraction(v float64) float64 { return s.along(s.position(v)) }

func (s scale) along(position float64) float64 { return (position - s.Min) / (s.Max - s.Min) }

func (s scale) extent(columns [][]float64) (r Range, found bool) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, column := range columns {
		for _, v := range column {
			if s.shows(v) {
				least, most = min(least, v), max(most, v)
			}
		}
	}
	if least > most {
		return Range{}, false
	}
	return Range{s.position(least), s.position(most)}, true
}

// ticks returns the densest round ticks whose labels, on an axis of that
// length, lie spacing apart; with no spacing, those that fit side by side.
func (s scale) ticks(length, spacing vg.Length) []plot.Tick {
	span := s.Max - s.Min
	unit := math.Pow(10, math.Floor(math.Log10(span/8)))
	if s.log {
		unit = max(unit, 1)
	}
	for ; ; unit *= 10 {
		for _, step := range []float64{unit, 2 * unit, 5 * unit} {
			ticks, need := s.multiples(step), spacing
			for _, t := range ticks {
				if spacing == 0 {
					need = max(need, tickWidth(t.Label)+8)
				}
			}
			if step >= span || (span/step <= 7.5 && length*vg.Length(step/span) >= need) {
				return append(ticks, s.minorTicks(step)...)
			}
		}
	}
}

// multiples returns a labelled tick at each multiple of step.
func (s scale) multiples(step float64) (ticks []plot.Tick) {
	size := max(math.Abs(s.Min), math.Abs(s.Max))
	for i := math.Ceil(s.Min/step - 1e-9); i <= s.Max/step+1e-9; i++ {
		v, label := i*step, "0"
		switch {
		case s.log:
			label = power(int(math.Round(v)))
		case i == 0:
		case size >= 1e6 || size < 2e-3:
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', 11, 64), "e")
			k, _ := strconv.Atoi(exponent)
			label = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".") + "×" + power(k)
		default:
			label = strconv.FormatFloat(v, 'f', max(0, int(math.Ceil(-math.Log10(step)-1e-9))), 64)
		}
		ticks = append(ticks, plot.Tick{Value: min(max(v, s.Min), s.Max), Label: strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

// minorTicks marks 2 to 9 times each power, or each power if only some are labelled. On a short scale, 2 and 5 have labels.
func (s scale) minorTicks(step float64) (ticks []plot.Tick) {
	if !s.log || step > 5 {
		return nil
	}
	for k := math.Floor(s.Min); k <= s.Max; k++ {
		for m := 1; m < 10 && (m == 1 || step == 1); m++ {
			tick := plot.Tick{Value: k + math.Log10(float64(m))}
			if (m == 2 || m == 5) && s.Max-s.Min < 2 {
				tick.Label = strings.ReplaceAll(strconv.Itoa(m)+"×"+power(int(k)), "-", "−")
			}
			if tick.Value >= s.Min && tick.Value <= s.Max {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
