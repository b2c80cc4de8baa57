//go:build !amd64

package phrase

func skipVectors(_, _ []byte, _, _ byte) int { return 0 }
