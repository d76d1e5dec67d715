package main

// reg is an integer register, 0 to 12; vec is a vector register.
type (
	reg int
	vec int
)

// call holds the kernel's argument throughout.
const call reg = 0

// binary is a vector instruction with two operands.
type binary int

const (
	add binary = iota
	sub
	mul
	div
	atMost  // min; passes on a NaN in the first operand
	atLeast // max; likewise
	and
	or
	xor
	addBits // as integers
)

// isa is what the kernels need from an instruction set. Vector registers 0 to
// 14 are free on all of them.
type isa interface {
	name() string
	vector() int  // bytes in a vector
	columns() int // vectors across the largest block of a product

	enter()
	leave()
	load(dst, base reg, offset string)
	addField(dst reg, field string)
	addReg(dst, src reg)
	addConst(dst reg, n int)
	clear(dst reg)
	jumpIfZero(r reg, label string)
	jump(label string)
	countDown(r reg, label string) // decrement, and jump unless zero

	loadVector(dst vec, base, offset reg)
	storeVector(src vec, base, offset reg)
	splatField(dst vec, field string)
	splatBits(dst vec, bits uint64)
	splatRow(dst vec, base, stride reg, row int) // called for rows 0, 1, ... in turn
	apply(op binary, dst, a, b vec)
	mulAdd(sum, a, b vec)
	sqrt(dst, a vec)
	shiftLeft(dst, a vec, bits int)
	shiftRight(dst, a vec, bits int)
	selectLess(dst, a, b, then, otherwise vec)
	// interleave is one stage of a transposition, on pieces of that many bytes.
	interleave(piece int, low, high, a, b vec)
}
