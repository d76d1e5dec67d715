package main

import "fmt"

// maxRows is the height of the largest block of a product.
const maxRows = 6

// productKernel writes the kernel that keeps a block of C in registers while it adds
// a scalar of A times a vector of B along the whole depth. The block has some rows of some vectors each.
type productKernel struct {
	generator
	rows, columns int
}

// The general registers of a product.
const (
	blocksLeft, segment, depthLeft reg = 1, 2, 3
	aEntry, aRow, aOffset          reg = 4, 5, 6
	rowOffset, cOffset             reg = 7, 8
	firstColumn                    reg = 9 // and the next three: of B, or of C
)

// The vector registers hold the block of C, then a row of B, then two scalars of A in turn.
func (k productKernel) c(i, j int) vec { return vec(i*k.columns + j) }
func (k productKernel) b(j int) vec    { return k.c(k.rows, j) }
func (k productKernel) a(i int) vec    { return k.b(k.columns + i%2) }

func (g generator) product(rows, columns int) string {
	k := productKernel{g, rows, columns}
	return g.routine(fmt.Sprintf("Product%dx%d", rows, columns), func() {
		g.load(blocksLeft, call, "Call_count")
		g.load(aRow, call, "Call_aRow")
		g.load(aOffset, call, "Call_aOffset")
		g.clear(cOffset)
		g.label("block")
		k.start()
		g.label("multiply")
		k.multiply()
		g.label("store")
		k.moveBlock(g.storeVector)
		k.copyReg(cOffset, rowOffset)
		for range rows {
			g.addReg(aOffset, aRow)
		}
		g.countDown(blocksLeft, "block")
	})
}

// start loads the block of C if the product adds to it, and clears it if not.
func (k productKernel) start() {
	k.load(depthLeft, call, "Call_accumulate")
	k.jumpIfZero(depthLeft, "zero")
	k.moveBlock(k.loadVector)
	k.jump("multiply")
	k.label("zero")
	for v := range k.b(0) {
		k.apply(xor, v, v, v)
	}
}

// multiply adds A·B to the block, for each segment until the empty one.
func (k productKernel) multiply() {
	const segmentBytes = 16
	k.pointAt(4)
	k.load(segment, call, "Call_segments")
	k.label("segment")
	k.load(aEntry, segment, "Segment_A")
	k.jumpIfZero(aEntry, "store")
	k.addReg(aEntry, aOffset)
	k.load(rowOffset, segment, "Segment_BOffset")
	k.load(depthLeft, call, "Call_depth")
	k.emit("PCALIGN $32")
	k.label("step")
	for j := range k.columns {
		k.loadVector(k.b(j), firstColumn+reg(j), rowOffset)
	}
	for i := range k.rows {
		k.splatRow(k.a(i), aEntry, aRow, i)
		for j := range k.columns {
			k.mulAdd(k.c(i, j), k.a(i), k.b(j))
		}
	}
	k.addField(aEntry, "Call_aStep")
	k.addField(rowOffset, "Call_bStep")
	k.countDown(depthLeft, "step")
	k.addConst(segment, segmentBytes)
	k.jump("segment")
}

// moveBlock loads or stores the block of C, and leaves rowOffset at the next block.
func (k productKernel) moveBlock(move func(v vec, base, offset reg)) {
	k.copyReg(rowOffset, cOffset)
	k.pointAt(0)
	for i := range k.rows {
		for j := range k.columns {
			move(k.c(i, j), firstColumn+reg(j), rowOffset)
		}
		k.addField(rowOffset, "Call_cRow")
	}
}

// pointAt loads the address of each column from the call's pointers, from one on.
func (k productKernel) pointAt(first int) {
	for j := range k.columns {
		k.load(firstColumn+reg(j), call, pointerField(first+j))
	}
}

func (k productKernel) copyReg(dst, src reg) {
	k.clear(dst)
	k.addReg(dst, src)
}

// transpose writes the kernel that turns a column of square blocks into a row.
func (g generator) transpose() string {
	const blocks, dst, src, dstOffset, srcOffset reg = 1, 2, 3, 4, 5
	lanes := g.vector() / g.size
	return g.routine("Transpose", func() {
		g.load(blocks, call, "Call_count")
		g.load(dst, call, pointerField(0))
		g.load(src, call, pointerField(1))
		g.clear(srcOffset)
		g.label("block")
		rows, spare := make([]vec, lanes), vec(lanes)
		for i := range rows {
			rows[i] = vec(i)
			g.loadVector(rows[i], src, srcOffset)
			g.addField(srcOffset, "Call_aRow")
		}
		for distance := 1; distance < lanes; distance *= 2 {
			for i := range rows {
				if i&distance == 0 {
					g.interleave(distance*g.size, spare, rows[i+distance], rows[i], rows[i+distance])
					rows[i], spare = spare, rows[i]
				}
			}
		}
		g.clear(dstOffset)
		for i := range rows {
			// With 4-byte pieces, the first two stages swap the middle rows of every four.
			g.storeVector(rows[pick(g.file, i&^3|i&1<<1|i&2>>1, i)], dst, dstOffset)
			g.addField(dstOffset, "Call_cRow")
		}
		g.addConst(dst, g.vector())
		g.countDown(blocks, "block")
	})
}
