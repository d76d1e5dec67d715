package main

import "fmt"

// maxRows is the height of the largest block of a product.
const maxRows = 6

// product writes the kernel that keeps a block of C in registers while it adds
// a scalar of A times a vector of B along the whole depth.
func (g generator) product(rows, columns int) string {
	const (
		blocks, segment, depth reg = 1, 2, 3
		a, aRow, aOffset       reg = 4, 5, 6
		offset, cOffset        reg = 7, 8
		column                 reg = 9 // and the next three: of B, or of C
	)
	sum := func(i, j int) vec { return vec(i*columns + j) }
	b := func(j int) vec { return sum(rows, j) }
	scalar := func(i int) vec { return b(columns + i%2) }
	pointAt := func(first int) {
		for j := range columns {
			g.load(column+reg(j), call, pointerField(first+j))
		}
	}
	eachOfC := func(move func(v vec, base, offset reg)) {
		pointAt(0)
		for i := range rows {
			for j := range columns {
				move(sum(i, j), column+reg(j), offset)
			}
			g.addField(offset, "Call_cRow")
		}
	}
	copyReg := func(dst, src reg) { g.clear(dst); g.addReg(dst, src) }

	return g.routine(fmt.Sprintf("Product%dx%d", rows, columns), func() {
		g.load(blocks, call, "Call_count")
		g.load(aRow, call, "Call_aRow")
		g.load(aOffset, call, "Call_aOffset")
		g.clear(cOffset)
		g.label("block")
		g.load(depth, call, "Call_accumulate")
		g.jumpIfZero(depth, "zero")
		copyReg(offset, cOffset)
		eachOfC(g.loadVector)
		g.jump("multiply")
		g.label("zero")
		for v := range sum(rows, 0) {
			g.apply(xor, v, v, v)
		}
		g.label("multiply")
		pointAt(4)
		g.load(segment, call, "Call_segments")
		g.label("segment")
		g.load(a, segment, "Segment_A")
		g.jumpIfZero(a, "store")
		g.addReg(a, aOffset)
		g.load(offset, segment, "Segment_BOffset")
		g.load(depth, call, "Call_depth")
		g.emit("PCALIGN $32")
		g.label("step")
		for j := range columns {
			g.loadVector(b(j), column+reg(j), offset)
		}
		for i := range rows {
			g.splatRow(scalar(i), a, aRow, i)
			for j := range columns {
				g.mulAdd(sum(i, j), scalar(i), b(j))
			}
		}
		g.addField(a, "Call_aStep")
		g.addField(offset, "Call_bStep")
		g.countDown(depth, "step")
		g.addConst(segment, 16)
		g.jump("segment")
		g.label("store")
		copyReg(offset, cOffset)
		eachOfC(g.storeVector)
		copyReg(cOffset, offset)
		for range rows {
			g.addReg(aOffset, aRow)
		}
		g.countDown(blocks, "block")
	})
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
