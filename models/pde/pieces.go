package pde

import (
	"fmt"
	"math"
	"sort"
	"strings"
)

// Piece is the solution on one window of time, which starts where the one before ends.
type Piece struct {
	End float64 // +Inf for a solution that is not in windows
	Tensors
}

// Pieces is a solution apart from its graphs.
type Pieces []Piece

// Whole returns the solution that one network holds.
func Whole(t Tensors) Pieces { return Pieces{{math.Inf(1), t}} }

// InWindows tells whether the solution is not a whole one.
func (all Pieces) InWindows() bool { return !math.IsInf(all[0].End, 1) }

const endsTensor = "windows"

func windowPrefix(k int) string { return fmt.Sprintf("window%d.", k) }

// Stored returns all tensors under names that differ.
func (all Pieces) Stored() Tensors {
	if !all.InWindows() {
		return all[0].Tensors
	}
	stored := Tensors{{Name: endsTensor}}
	for k, piece := range all {
		stored[0].Values = append(stored[0].Values, piece.End)
		for _, t := range piece.Tensors {
			t.Name = windowPrefix(k) + t.Name
			stored = append(stored, t)
		}
	}
	return stored
}

// Pieces undoes Stored.
func (all Tensors) Pieces() (pieces Pieces) {
	byPrefix := map[string]Tensors{}
	for _, t := range all {
		prefix, name, _ := strings.Cut(t.Name, ".")
		t.Name = name
		byPrefix[prefix+"."] = append(byPrefix[prefix+"."], t)
	}
	for k, end := range all.Get(endsTensor).Values {
		pieces = append(pieces, Piece{end, byPrefix[windowPrefix(k)]})
	}
	if pieces == nil {
		return Whole(all)
	}
	return pieces
}

// Span returns the times that belong to a piece: those with from < t ≤ to.
// If the pieces reach the end of the problem's time, the last takes all later ones.
func (all Pieces) Span(p *Problem, k int) (from, to float64) {
	from, to = math.Inf(-1), all[k].End
	if k > 0 {
		from = all[k-1].End
	}
	if k == len(all)-1 && to >= p.Domain.Max[p.Domain.Dim()-1] {
		to = math.Inf(1)
	}
	return from, to
}

// Split returns the indices of the points in each piece.
func (all Pieces) Split(p *Problem, x [][]float64) [][]int {
	groups := make([][]int, len(all))
	for i, t := range x[p.Domain.Dim()-1] {
		k := sort.Search(len(all), func(k int) bool {
			_, to := all.Span(p, k)
			return !(t > to)
		})
		if k < len(all) {
			groups[k] = append(groups[k], i)
		}
	}
	return groups
}
