package sequence

import (
	_ "embed"
	"math/bits"
	"strconv"
	"strings"
	"sync"
)

//go:embed sobol.txt
var sobolTable string

// sobolDirections holds, by dimension, the direction numbers as binary fractions.
var sobolDirections = sync.OnceValue(func() [][64]uint64 {
	all := make([][64]uint64, 1)
	for j := range all[0] {
		all[0][j] = 1 << (63 - j)
	}
	for line := range strings.Lines(sobolTable) {
		if line[0] == '#' {
			continue
		}
		var row []uint64
		for field := range strings.FieldsSeq(line) {
			n, _ := strconv.ParseUint(field, 10, 64) // the table holds only digits
			row = append(row, n)
		}
		all = append(all, directions(row[0], row[1:]))
	}
	return all
})

// directions extends the first direction numbers by the polynomial's recurrence.
func directions(polynomial uint64, first []uint64) (v [64]uint64) {
	degree := len(first)
	for j, m := range first {
		v[j] = m << (63 - j)
	}
	for j := degree; j < len(v); j++ {
		v[j] = v[j-degree] >> degree
		for k := 1; k <= degree; k++ {
			v[j] ^= v[j-k] * (polynomial >> (degree - k) & 1)
		}
	}
	return v
}

// sobol is one coordinate of the Sobol sequence in Gray-code order, under a
// random linear scramble and a digital shift.
type sobol struct {
	directions [64]uint64
	shift      uint64
}

func newSobol(k int, key uint64) *sobol {
	s := &sobol{shift: Hash(key, 64)}
	var scramble [64]uint64 // each bit flips itself and a random set of lower bits
	for b := range scramble {
		scramble[b] = (Hash(key, uint64(b)) | 1<<63) >> (63 - b)
	}
	for j, v := range sobolDirections()[k] {
		s.directions[j] = combine(&scramble, v)
	}
	return s
}

// combine returns the exclusive or of the rows whose bits are set.
func combine(rows *[64]uint64, set uint64) (z uint64) {
	for ; set != 0; set &= set - 1 {
		z ^= rows[bits.TrailingZeros64(set)]
	}
	return z
}

func (s *sobol) Fill(u []float64, position uint64) {
	z := s.shift ^ combine(&s.directions, position^position>>1)
	for i := range u {
		u[i] = Unit(z)
		position++
		z ^= s.directions[bits.TrailingZeros64(position|1<<63)]
	}
}
