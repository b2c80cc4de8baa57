package phrase

import "golang.org/x/sys/cpu"

// skipVectors returns how far indexPair can skip ahead, by looking at 32 places at a time.
// Without it, scanning takes about as long as reading the files.
func skipVectors(a, b []byte, wantA, wantB byte) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return skipVectorsAVX2(a, b[:len(a)], wantA|caseBit, wantB|caseBit)
}

//go:noescape
func skipVectorsAVX2(a, b []byte, lowerA, lowerB byte) int
