package kernel

import "golang.org/x/sys/cpu"

func nativeSets() (sets []Set) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, Set{&avx512f32, &avx512f64})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, Set{&avx2f32, &avx2f64})
	}
	return sets
}

// FlushDenormals makes this thread treat denormal numbers as zero, which many
// x86 processors handle a hundred times slower, and returns the mode to restore.
// The caller must have locked its thread.
func FlushDenormals() (previous uint32)

// RestoreMode undoes FlushDenormals.
func RestoreMode(previous uint32)
