package trace

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// roundMark matches an ending such as ":r2", " (attempt 3)" or "-retry".
var roundMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[ _:#(\[-]+)(?:(?:r|round|attempt|try|retry|iter|iteration|cycle)[ _:#=-]*([0-9]{1,9})|retry)[)\]]?$`)
})

// SplitRound takes an ending that counts rounds off a label. Of two labels with the same rest, the one with the higher
// order is the later round. A label with no such ending has the order zero.
func SplitRound(label string) (rest string, order int) {
	// Most labels are told apart by their last character, which is much quicker than the pattern.
	if label == "" || !strings.ContainsAny(label[len(label)-1:], "0123456789)]yY") {
		return label, 0
	}
	const longestMark = 32
	from := max(len(label)-longestMark, 0)
	found := roundMark().FindStringSubmatchIndex(label[from:])
	switch {
	case found == nil:
		return label, 0
	case found[2] < 0:
		return label[:from+found[0]], 1
	}
	number, _ := strconv.Atoi(label[from+found[2] : from+found[3]]) // it has at most nine digits
	return label[:from+found[0]], number + 1
}
