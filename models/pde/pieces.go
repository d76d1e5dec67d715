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

// Split returns the indices of the points in each piece. If they reach the end of the problem's time, the last takes all later points.
func (all Pieces) Split(p *Problem, x [][]float64) [][]int {
	time, groups := p.Domain.Dim()-1, make([][]int, len(all))
	complete := all[len(all)-1].End >= p.Domain.Max[time]
	for i, t := range x[time] {
		k := sort.Search(len(all), func(k int) bool { return t <= all[k].End })
		if complete {
			k = min(k, len(all)-1)
		}
		if k < len(all) {
			groups[k] = append(groups[k], i)
		}
	}
	return groups
}
