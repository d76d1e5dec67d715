package sequence

import "math/big"

// halton is the radical inverse in one base, with each digit put through a
// random affine map of its own.
type halton struct {
	base   uint64
	digits []haltonDigit // least significant first, down to round-off
	split  int           // how many digits low covers
	low    []float64     // what those add, for each value they can take
}

type haltonDigit struct {
	factor, shift uint64
	weight        float64
}

func newHalton(base, key uint64) *halton {
	h := &halton{base: base, split: 1}
	for weight := 1.0; weight > 0x1p-52; {
		weight /= float64(base)
		z := Hash(key, uint64(len(h.digits)))
		h.digits = append(h.digits, haltonDigit{1 + z>>32%(base-1), z % base, weight})
	}
	size := base
	for ; size*base <= 1024; size *= base {
		h.split++
	}
	for n := range size {
		h.low = append(h.low, h.invert(n, h.digits[:h.split]))
	}
	return h
}

func (h *halton) invert(n uint64, digits []haltonDigit) (u float64) {
	for _, d := range digits {
		u += d.weight * float64((d.factor*(n%h.base)+d.shift)%h.base)
		n /= h.base
	}
	return u
}

func (h *halton) Fill(u []float64, position uint64) {
	size := uint64(len(h.low))
	for len(u) > 0 {
		high := 0x1p-53 + h.invert(position/size, h.digits[h.split:])
		n := copy(u, h.low[position%size:])
		for i, low := range u[:n] {
			u[i] = min(low+high, belowOne)
		}
		u, position = u[n:], position+uint64(n)
	}
}

func nextPrime(n uint64) uint64 {
	for n++; !new(big.Int).SetUint64(n).ProbablyPrime(0); {
		n++
	}
	return n
}
