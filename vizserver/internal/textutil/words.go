// Package textutil shortens, counts and cleans text for people to read.
package textutil

import (
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/printable"
)

// Count gives "1 agent" or "3 agents".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Printable removes what a terminal would act on or reorder. Line ends stay, and tabs become spaces.
func Printable(text string) string { return strings.ReplaceAll(printable.Text(text), "\t", " ") }
