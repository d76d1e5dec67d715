package main

import (
	"fmt"
	"math"
	"slices"
)

// function is an elementwise kernel. Pointer 0 is its result and the rest are
// its operands.
type function struct {
	name         string
	operands     int
	coefficients int
	body         func(*body) value
}

// value is the result of one instruction of a body.
type value int

type instruction struct {
	operands []value
	emit     func(dst vec, operands []vec) // nil for a coefficient
	inPlace  bool                          // dst starts as the first operand
}

// body records the instructions for one vector, to be given registers later.
type body struct {
	generator
	code []instruction
}

const (
	remaining, position reg = 1, 2
	firstPointer        reg = 3
)

// elementwise writes the loop around a function.
func (g generator) elementwise(f function) string {
	b := &body{generator: g, code: make([]instruction, f.coefficients)}
	b.store(0, f.body(b))
	return g.routine(f.name, func() {
		g.load(remaining, call, "Call_count")
		for i := range 1 + f.operands {
			g.load(firstPointer+reg(i), call, pointerField(i))
		}
		for i := range f.coefficients {
			g.splatField(vec(i), fmt.Sprintf("Call_coefficients+%d", 8*i))
		}
		g.clear(position)
		g.emit("PCALIGN $32")
		g.label("next")
		b.emitCode(f.coefficients)
		g.addConst(position, g.vector())
		g.countDown(remaining, "next")
	})
}

// emitCode gives each value a register from its instruction to its last use.
func (b *body) emitCode(coefficients int) {
	lastUse := make([]int, len(b.code))
	for i, in := range b.code {
		for _, v := range in.operands {
			lastUse[v] = i
		}
	}
	home := make([]vec, len(b.code))
	var busyUntil [15]int
	for i, in := range b.code {
		if i < coefficients {
			home[i], busyUntil[i] = vec(i), len(b.code)
			continue
		}
		var operands []vec
		for _, v := range in.operands {
			operands = append(operands, home[v])
		}
		home[i] = vec(slices.IndexFunc(busyUntil[:], func(until int) bool { return until < max(i, 1) }))
		switch {
		case in.inPlace && busyUntil[operands[0]] == i:
			home[i] = operands[0]
		case in.inPlace:
			b.apply(or, home[i], operands[0], operands[0])
		}
		busyUntil[home[i]] = lastUse[i]
		in.emit(home[i], operands)
	}
}

func (b *body) record(emit func(dst vec, operands []vec), operands ...value) value {
	b.code = append(b.code, instruction{operands: operands, emit: emit})
	return value(len(b.code) - 1)
}

func (b *body) coefficient(i int) value { return value(i) }

func (b *body) operand(pointer int) value {
	return b.record(func(dst vec, _ []vec) { b.loadVector(dst, firstPointer+reg(pointer), position) })
}

func (b *body) store(pointer int, v value) {
	b.record(func(_ vec, in []vec) { b.storeVector(in[0], firstPointer+reg(pointer), position) }, v)
}

func (b *body) bitsOf(x float64) uint64 {
	return pick(b.file, uint64(math.Float32bits(float32(x))), math.Float64bits(x))
}

func (b *body) bits(bits uint64) value {
	return b.record(func(dst vec, _ []vec) { b.splatBits(dst, bits) })
}

func (b *body) number(x float64) value { return b.bits(b.bitsOf(x)) }

func (b *body) do(op binary, x, y value) value {
	return b.record(func(dst vec, in []vec) { b.apply(op, dst, in[0], in[1]) }, x, y)
}

// fma returns x*y + z.
func (b *body) fma(x, y, z value) value {
	v := b.record(func(dst vec, in []vec) { b.mulAdd(dst, in[1], in[2]) }, z, x, y)
	b.code[v].inPlace = true
	return v
}

func (b *body) root(x value) value {
	return b.record(func(dst vec, in []vec) { b.sqrt(dst, in[0]) }, x)
}

func (b *body) shift(by func(dst, a vec, bits int), x value, bits int) value {
	return b.record(func(dst vec, in []vec) { by(dst, in[0], bits) }, x)
}

func (b *body) where(x, limit, below, otherwise value) value {
	return b.record(func(dst vec, in []vec) { b.selectLess(dst, in[0], in[1], in[2], in[3]) }, x, limit, below, otherwise)
}
