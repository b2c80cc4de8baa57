package overlay

import (
	"iter"
	"math/bits"
)

// A nodeSet has one bit for each node of a topology.
type nodeSet []uint64

func (p *topology) newSet() nodeSet { return make(nodeSet, (len(p.nodes)+63)/64) }

func (s nodeSet) has(node int) bool { return s[node/64]&(1<<(node%64)) != 0 }
func (s nodeSet) add(node int)      { s[node/64] |= 1 << (node % 64) }
func (s nodeSet) remove(node int)   { s[node/64] &^= 1 << (node % 64) }

func (s nodeSet) addAll(other nodeSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s nodeSet) removeAll(other nodeSet) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// setToBoth makes s the nodes that are in both a and b, either of which may be s.
func (s nodeSet) setToBoth(a, b nodeSet) {
	for i := range s {
		s[i] = a[i] & b[i]
	}
}

func (s nodeSet) meets(other nodeSet) bool {
	for i := range s {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

func (s nodeSet) within(other nodeSet) bool {
	for i := range s {
		if s[i]&^other[i] != 0 {
			return false
		}
	}
	return true
}

func (s nodeSet) size() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s nodeSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
