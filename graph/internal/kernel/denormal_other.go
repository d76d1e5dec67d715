//go:build !amd64

package kernel

// FlushDenormals does nothing: only x86 is slow on denormal numbers.
func FlushDenormals() (previous uint32) { return 0 }

// RestoreMode undoes FlushDenormals.
func RestoreMode(uint32) {}
