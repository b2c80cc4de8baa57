package vizgraph

import (
	"strconv"
	"strings"
)

// ReadLabel reads a label of the default form <slice>/<stage>:r<round>.
// Any other label gives zero values.
func ReadLabel(label string) (slice, stage string, round int) {
	mark := strings.LastIndex(label, ":r")
	if mark < 0 {
		return "", "", 0
	}
	slash := strings.LastIndexByte(label[:mark], '/')
	if slash < 1 || slash+1 == mark {
		return "", "", 0
	}
	number, err := strconv.ParseUint(label[mark+2:], 10, 31)
	if err != nil {
		return "", "", 0
	}
	return label[:slash], label[slash+1 : mark], int(number)
}

// Pattern returns the [Selector] pattern that matches the literals in order, with any text between them.
// An empty first or last literal leaves that end open.
func Pattern(literals ...string) string {
	var pattern strings.Builder
	for i, literal := range literals {
		if i > 0 {
			pattern.WriteByte('*')
		}
		for _, c := range []byte(literal) {
			if c == '*' || c == '\\' {
				pattern.WriteByte('\\')
			}
			pattern.WriteByte(c)
		}
	}
	return pattern.String()
}

// A glob is a pattern's literals; it is what [Pattern] was given.
type glob []string

func compileGlobs(patterns []string) []glob {
	globs := make([]glob, len(patterns))
	for i, pattern := range patterns {
		var literal []byte
		for at := 0; at < len(pattern); at++ {
			switch c := pattern[at]; {
			case c == '*':
				globs[i], literal = append(globs[i], string(literal)), literal[:0]
			case c == '\\' && at+1 < len(pattern):
				at++
				literal = append(literal, pattern[at])
			default:
				literal = append(literal, c)
			}
		}
		globs[i] = append(globs[i], string(literal))
	}
	return globs
}

const (
	// misfit is the fit of text that a pattern rules out. Any other fit is the number of literal bytes found.
	misfit = -1
	// exactFit is the fit of a pattern with no wildcard, which beats every other.
	exactFit = 1 << 20
)

// fit tells how well text fits. When text was cut short, a literal that is not found may lie in the rest.
func (g glob) fit(text string, cut bool) int {
	rest, ok := strings.CutPrefix(text, g[0])
	switch {
	case !ok, len(g) == 1 && rest != "":
		return misfit
	case len(g) == 1:
		return exactFit
	}
	found, last := len(g[0]), g[len(g)-1]
	for _, literal := range g[1 : len(g)-1] {
		_, rest, ok = strings.Cut(rest, literal)
		if !ok {
			break
		}
		found += len(literal)
	}
	switch {
	case ok && strings.HasSuffix(rest, last):
		return found + len(last)
	case cut:
		return found
	}
	return misfit
}

func bestFit(globs []glob, text string, cut bool) int {
	best := misfit
	for _, g := range globs {
		best = max(best, g.fit(text, cut))
	}
	return best
}
