package rundir

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// Layout says how a report compares and shows its rows. The zero value suits most uses.
type Layout struct {
	Compare   string    `yaml:"compare" json:"compare,omitempty"`     // time, evaluations or tolerance, each with an optional =value
	Reference string    `yaml:"reference" json:"reference,omitempty"` // the row that the others are set against
	Order     []string  `yaml:"order" json:"order,omitempty"`         // the rows or problems that come first
	Labels    []string  `yaml:"labels" json:"labels,omitempty"`       // old=new, for a row or a problem
	Show      []string  `yaml:"show" json:"show,omitempty"`           // the rows whose solutions are drawn
	XLim      []float64 `yaml:"xlim" json:"xlim,omitempty"`           // of the lead figure
	YLim      []float64 `yaml:"ylim" json:"ylim,omitempty"`
	Size      []float64 `yaml:"size" json:"size,omitempty"` // its width and perhaps its height, in inches
}

// Basis splits Compare. The value is 0 if none is given.
func (l Layout) Basis() (kind string, value float64, err error) {
	kinds := []string{"time", "evaluations", "tolerance"}
	kind, text, given := strings.Cut(l.Compare, "=")
	if l.Compare != "" && !slices.Contains(kinds, kind) {
		return "", 0, fmt.Errorf("compare cannot be %q%s", kind, input.Suggest(kind, kinds))
	}
	value, err = strconv.ParseFloat(text, 64)
	if given && (err != nil || !(value > 0) || math.IsInf(value, 0)) {
		return "", 0, fmt.Errorf("compare needs a number above 0 after %s=, not %q", kind, text)
	}
	return kind, value, nil
}

// Validate refuses what no report could follow.
func (l Layout) Validate() error {
	const smallest, largest = 1, 20
	if _, _, err := l.Basis(); err != nil {
		return err
	}
	for _, limits := range [][]float64{l.XLim, l.YLim} {
		if limits != nil && (len(limits) != 2 || !(limits[0] < limits[1]) || math.IsInf(limits[1]-limits[0], 0)) {
			return fmt.Errorf("limits are two numbers, the lower first, not %v", limits)
		}
	}
	if len(l.Size) > 2 || slices.ContainsFunc(l.Size, func(side float64) bool { return !(side >= smallest && side <= largest) }) {
		return fmt.Errorf("size is a width and perhaps a height, from %d to %d inches, not %v", smallest, largest, l.Size)
	}
	return nil
}

// Over returns the layout with what it leaves unset taken from another.
func (l Layout) Over(other Layout) Layout {
	return Layout{
		Compare: cmp.Or(l.Compare, other.Compare), Reference: cmp.Or(l.Reference, other.Reference),
		Order: orElse(l.Order, other.Order), Labels: slices.Concat(other.Labels, l.Labels), Show: orElse(l.Show, other.Show),
		XLim: orElse(l.XLim, other.XLim), YLim: orElse(l.YLim, other.YLim), Size: orElse(l.Size, other.Size),
	}
}

func orElse[T string | float64](list, other []T) []T {
	if len(list) > 0 {
		return list
	}
	return other
}
