package main

// neon is the vector unit of arm64. Go's assembler lacks most of its
// floating-point instructions, so they are written as words.
type neon struct{ *file }

func (*neon) name() string { return "neon" }
func (*neon) vector() int  { return 16 }
func (*neon) columns() int { return 4 }

func (m *neon) enter() { m.emit("MOVD c+0(FP), R0") }
func (m *neon) leave() { m.emit("RET") }

func (m *neon) load(dst, base reg, offset string) { m.emit("MOVD (%s)(R%d), R%d", offset, base, dst) }
func (m *neon) addField(dst reg, field string) {
	m.emit("MOVD (%s)(R0), R13\n\tADD R13, R%d", field, dst)
}
func (m *neon) addReg(dst, src reg)            { m.emit("ADD R%d, R%d", src, dst) }
func (m *neon) addConst(dst reg, n int)        { m.emit("ADD $%d, R%d", n, dst) }
func (m *neon) clear(dst reg)                  { m.emit("MOVD ZR, R%d", dst) }
func (m *neon) jump(label string)              { m.emit("B %s", label) }
func (m *neon) jumpIfZero(r reg, label string) { m.emit("CBZ R%d, %s", r, label) }
func (m *neon) countDown(r reg, label string) {
	m.emit("SUB $1, R%[1]d\n\tCBNZ R%[1]d, %s", r, label)
}

// word encodes an instruction with the usual Rd, Rn and Rm fields.
func (m *neon) word(mnemonic string, opcode uint32, d, a, b vec) {
	m.emit("WORD $%#08x // %s %d, %d, %d", opcode|uint32(b)<<16|uint32(a)<<5|uint32(d), mnemonic, d, a, b)
}

// float sets the bit that selects double precision.
func (m *neon) float(opcode uint32) uint32 { return opcode | pick[uint32](m.file, 0, 1<<22) }

func (m *neon) loadVector(dst vec, base, offset reg) {
	m.word("ldr q", 0x3ce06800, dst, vec(base), vec(offset))
}

func (m *neon) storeVector(src vec, base, offset reg) {
	m.word("str q", 0x3ca06800, src, vec(base), vec(offset))
}

func (m *neon) lanes() string { return pick(m.file, "S4", "D2") }

func (m *neon) splatField(dst vec, field string) {
	m.emit("ADD $(%s), R0, R13\n\tVLD1R (R13), [V%d.%s]", field, dst, m.lanes())
}

func (m *neon) splatBits(dst vec, bits uint64) {
	m.emit("MOVD $%s, R13\n\tVLD1R (R13), [V%d.%s]", m.pooled(bits), dst, m.lanes())
}

func (m *neon) splatRow(dst vec, base, stride reg, row int) {
	if row == 0 {
		m.emit("MOVD R%d, R14", base)
	}
	m.emit("VLD1R.P (R14)(R%d), [V%d.%s]", stride, dst, m.lanes())
}

func (m *neon) apply(op binary, dst, a, b vec) {
	instruction := [...]struct {
		mnemonic string
		opcode   uint32
	}{
		add: {"fadd", m.float(0x4e20d400)}, sub: {"fsub", m.float(0x4ea0d400)},
		mul: {"fmul", m.float(0x6e20dc00)}, div: {"fdiv", m.float(0x6e20fc00)},
		atMost: {"fmin", m.float(0x4ea0f400)}, atLeast: {"fmax", m.float(0x4e20f400)},
		and: {"and", 0x4e201c00}, or: {"orr", 0x4ea01c00}, xor: {"eor", 0x6e201c00},
		addBits: {"add", m.float(0x4ea08400)},
	}[op]
	m.word(instruction.mnemonic, instruction.opcode, dst, a, b)
}

func (m *neon) mulAdd(sum, a, b vec) { m.word("fmla", m.float(0x4e20cc00), sum, a, b) }
func (m *neon) sqrt(dst, a vec)      { m.word("fsqrt", m.float(0x6ea1f800), dst, a, 0) }

func (m *neon) shiftLeft(dst, a vec, bits int) {
	m.emit("VSHL $%d, V%d.%s, V%d.%[3]s", bits, a, m.lanes(), dst)
}

func (m *neon) shiftRight(dst, a vec, bits int) {
	m.emit("VUSHR $%d, V%d.%s, V%d.%[3]s", bits, a, m.lanes(), dst)
}

func (m *neon) selectLess(dst, a, b, then, otherwise vec) {
	const mask = 31
	m.word("fcmgt", m.float(0x6ea0e400), mask, b, a)
	m.word("bsl", 0x6e601c00, mask, then, otherwise)
	m.apply(or, dst, mask, mask)
}

func (m *neon) interleave(piece int, low, high, a, b vec) {
	size := uint32(piece/8) << 22
	m.word("zip1", 0x4e803800|size, low, a, b)
	m.word("zip2", 0x4e807800|size, high, a, b)
}
