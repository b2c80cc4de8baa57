package graphs

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// address is how a prompt begins that speaks to its agent before it says what to do. It has the article of a role.
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(?:you are|you['’]re|act as|acting as|as)\s+(an?|the|our|my)\s+|^\W*(?:you|your|please)\b[\s'’]`)
	})
	// endOfRole is where a role goes on to its particulars, as in "a reviewer for src/a.go".
	endOfRole = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[^\pL\pM -]|\s-|\s(?:for|of|in|on|at|to|with|who|that|and|from|working|reviewing|tasked|assigned)\b`)
	})
)

// roleIn reads a label that is the start of a prompt, such as "You are a security reviewer. Read…", which gives
// "security reviewer". The role is empty where the prompt addresses its agent and names none.
func roleIn(label string) (role string, isAddress bool) {
	const mostWords = 4
	found := address().FindStringSubmatch(label)
	if found == nil || found[1] == "" {
		return "", found != nil
	}
	words := strings.Fields(endOfRole().Split(label[len(found[0]):], 2)[0])
	return strings.Join(words[:min(len(words), mostWords)], " "), true
}
