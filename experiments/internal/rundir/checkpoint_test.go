package rundir

import (
	"bytes"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/aas-pinn/aas/graph/state"
)

func wantCheckpoint(t *testing.T, d *Dir, want state.Snapshot, warned bool) {
	t.Helper()
	got, warning, err := d.LoadCheckpoint()
	if err != nil || (warning != "") != warned {
		t.Errorf("warning %q, error %v", warning, err)
	}
	equal(t, got, want)
}

func encoded(s state.Snapshot, format int) []byte {
	a := newArchive()
	for name, values := range s {
		a.add(vector(name, values))
	}
	var file bytes.Buffer
	check(a.encode(&file, format, "[]"))
	return file.Bytes()
}

func TestCheckpointFallsBack(t *testing.T) {
	at := func(step float64) state.Snapshot { return state.Snapshot{"step": {step}} }
	d := openNew(t)
	wantCheckpoint(t, d, nil, false)
	check(d.SaveCheckpoint(at(1)), d.SaveCheckpoint(at(2)))
	wantCheckpoint(t, d, at(2), false)

	check(os.Truncate(d.file(checkpointFile), 20))
	wantCheckpoint(t, d, at(1), true)
	// The damaged one must not become the fallback.
	check(d.SaveCheckpoint(at(3)), os.Truncate(d.file(checkpointFile), 0))
	wantCheckpoint(t, d, at(1), true)

	check(os.Remove(d.file(checkpointFile))) // as after a kill between the renames
	wantCheckpoint(t, d, at(1), false)

	put(d.file(checkpointFile), string(encoded(at(4), Format+1)))
	_, _, err := d.LoadCheckpoint()
	wantRefusal(t, err, "newer aas")

	check(os.Truncate(d.file(checkpointFile), 9), os.Truncate(d.file(previousFile), 9))
	if s, _, err := d.LoadCheckpoint(); err == nil {
		t.Errorf("two damaged checkpoints gave %v", s)
	}
}

func TestCheckpointKeepsEveryBit(t *testing.T) {
	bits := []uint64{0x7ff0000000000001, 0xfff8000000000123, 1 << 63, 1}
	s := state.Snapshot{}
	for _, b := range bits {
		s["random"] = append(s["random"], math.Float64frombits(b))
	}
	for i, v := range must(decodeCheckpoint("", encoded(s, Format)))["random"] {
		equal(t, math.Float64bits(v), bits[i])
	}
}

func TestEveryCutAndFlippedBitIsNoticed(t *testing.T) {
	file := encoded(someSnapshot, Format)
	for i := range file {
		if _, err := decodeCheckpoint("", file[:i:i]); err == nil {
			t.Errorf("a cut at byte %d passed", i)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[i] ^= 1 << bit
			if s, err := decodeCheckpoint("", flipped); err == nil {
				equal(t, s, someSnapshot)
			}
		}
	}
}

func FuzzCheckpoint(f *testing.F) {
	f.Add(encoded(someSnapshot, Format))
	f.Fuzz(func(t *testing.T, file []byte) {
		if s, err := decodeCheckpoint("fuzz", file); err == nil {
			equal(t, s, someSnapshot)
		} else {
			wantRefusal(t, err)
		}
	})
}

func BenchmarkSaveCheckpoint(b *testing.B) {
	d := openNew(b)
	s := state.Snapshot{"hessian": make([]float64, 50<<17)}
	b.SetBytes(50 << 20)
	for b.Loop() {
		check(d.SaveCheckpoint(s))
	}
}
