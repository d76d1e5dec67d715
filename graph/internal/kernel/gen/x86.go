package main

import "fmt"

// x86 is AVX-512 if its vectors have 64 bytes, and AVX2 with FMA if 32.
type x86 struct {
	*file
	bytes int
}

var x86Regs = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

func (m *x86) wide() bool  { return m.bytes == 64 }
func (m *x86) vector() int { return m.bytes }

func (m *x86) name() string {
	if m.wide() {
		return "avx512"
	}
	return "avx2"
}

func (m *x86) columns() int { return m.bytes / 16 }

func (m *x86) v(v vec) string {
	if m.wide() {
		return fmt.Sprintf("Z%d", v)
	}
	return fmt.Sprintf("Y%d", v)
}

func (m *x86) packed() string  { return pick(m.file, "PS", "PD") }
func (m *x86) integer() string { return pick(m.file, "D", "Q") }

func (m *x86) enter() { m.emit("MOVQ c+0(FP), AX") }
func (m *x86) leave() { m.emit("VZEROUPPER\n\tRET") }

func (m *x86) load(dst, base reg, offset string) {
	m.emit("MOVQ (%s)(%s), %s", offset, x86Regs[base], x86Regs[dst])
}
func (m *x86) addField(dst reg, field string) { m.emit("ADDQ (%s)(AX), %s", field, x86Regs[dst]) }
func (m *x86) addReg(dst, src reg)            { m.emit("ADDQ %s, %s", x86Regs[src], x86Regs[dst]) }
func (m *x86) addConst(dst reg, n int)        { m.emit("ADDQ $%d, %s", n, x86Regs[dst]) }
func (m *x86) clear(dst reg)                  { m.emit("XORQ %[1]s, %[1]s", x86Regs[dst]) }
func (m *x86) jump(label string)              { m.emit("JMP %s", label) }
func (m *x86) jumpIfZero(r reg, label string) {
	m.emit("TESTQ %[1]s, %[1]s\n\tJZ %s", x86Regs[r], label)
}
func (m *x86) countDown(r reg, label string) { m.emit("DECQ %s\n\tJNZ %s", x86Regs[r], label) }

func (m *x86) loadVector(dst vec, base, offset reg) {
	m.emit("VMOVUPS (%s)(%s*1), %s", x86Regs[base], x86Regs[offset], m.v(dst))
}

func (m *x86) storeVector(src vec, base, offset reg) {
	m.emit("VMOVUPS %s, (%s)(%s*1)", m.v(src), x86Regs[base], x86Regs[offset])
}

func (m *x86) splat(dst vec, address string) {
	m.emit("VBROADCAST%s %s, %s", pick(m.file, "SS", "SD"), address, m.v(dst))
}
func (m *x86) splatField(dst vec, field string) { m.splat(dst, "("+field+")(AX)") }
func (m *x86) splatBits(dst vec, bits uint64)   { m.splat(dst, m.pooled(bits)) }

// splatRow reaches even rows from base and odd rows from row 1.
func (m *x86) splatRow(dst vec, base, stride reg, row int) {
	if row == 1 {
		m.emit("LEAQ (%s)(%s*1), R15", x86Regs[base], x86Regs[stride])
	}
	address := "(" + [...]string{x86Regs[base], "R15"}[row%2] + ")"
	if row >= 2 {
		address += fmt.Sprintf("(%s*%d)", x86Regs[stride], row&^1)
	}
	m.splat(dst, address)
}

func (m *x86) three(op string, dst, a, b vec) { m.emit("%s %s, %s, %s", op, m.v(b), m.v(a), m.v(dst)) }

func (m *x86) apply(op binary, dst, a, b vec) {
	switch op {
	case addBits:
		m.three("VPADD"+m.integer(), dst, a, b)
		return
	case atMost, atLeast:
		a, b = b, a // the processor passes on its second operand
	}
	m.three("V"+[...]string{"ADD", "SUB", "MUL", "DIV", "MIN", "MAX", "AND", "OR", "XOR"}[op]+m.packed(), dst, a, b)
}

func (m *x86) mulAdd(sum, a, b vec) { m.three("VFMADD231"+m.packed(), sum, a, b) }
func (m *x86) sqrt(dst, a vec)      { m.emit("VSQRT%s %s, %s", m.packed(), m.v(a), m.v(dst)) }

func (m *x86) shiftLeft(dst, a vec, bits int) {
	m.emit("VPSLL%s $%d, %s, %s", m.integer(), bits, m.v(a), m.v(dst))
}

func (m *x86) shiftRight(dst, a vec, bits int) {
	m.emit("VPSRL%s $%d, %s, %s", m.integer(), bits, m.v(a), m.v(dst))
}

func (m *x86) selectLess(dst, a, b, then, otherwise vec) {
	if m.wide() {
		m.emit("VCMP%s $0x11, %s, %s, K1", m.packed(), m.v(b), m.v(a))
		m.emit("VBLENDM%s %s, %s, K1, %s", m.packed(), m.v(then), m.v(otherwise), m.v(dst))
		return
	}
	m.three("VCMP"+m.packed()+" $0x11,", 15, a, b)
	m.three("VBLENDV"+m.packed()+" Y15,", dst, otherwise, then)
}

func (m *x86) interleave(piece int, low, high, a, b vec) {
	ops := [2]string{"VPERM2F128 $0x20,", "VPERM2F128 $0x31,"}
	switch {
	case piece == 4:
		ops = [2]string{"VUNPCKLPS", "VUNPCKHPS"}
	case piece == 8:
		ops = [2]string{"VUNPCKLPD", "VUNPCKHPD"}
	case m.wide():
		ops = [2]string{"VSHUFF32X4 $0x88,", "VSHUFF32X4 $0xdd,"}
	}
	m.three(ops[0], low, a, b)
	m.three(ops[1], high, a, b)
}
