package textutil

import "github.com/rivo/uniseg"

// SplitColumns parts text after as much as fits in a number of a terminal's columns.
func SplitColumns(text string, columns int) (head, rest string) {
	for rest, state := text, -1; rest != ""; {
		_, after, width, next := uniseg.FirstGraphemeClusterInString(rest, state)
		columns -= width
		if columns < 0 {
			return text[:len(text)-len(rest)], rest
		}
		rest, state = after, next
	}
	return text, ""
}
