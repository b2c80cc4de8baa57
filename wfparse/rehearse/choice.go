package rehearse

import (
	"fmt"
	"hash/fnv"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// A choice is a point at which a stand-in can answer in several ways. Its first option is the one that most likely
// lets the script go on.
type choice struct {
	key choiceKey
	// options says what each option gives, as in "`bugs` is empty".
	options []string
	// isKey tells that the script looks something up by the value.
	isKey bool
	// isOnlyShown tells that the script is not seen to do more with the value than to pass it on or put it in a text.
	isOnlyShown bool
}

// A choiceKey names a choice across routes.
type choiceKey struct {
	// site is that of the call, as siteKey gives it, and empty for the arguments.
	site string
	// path leads to a part of the answer, as in bugs[].severity.
	path string
	kind choiceKind
}

type choiceKind uint8

const (
	// valueChoice is among the values of an enum, a boolean or a number, and wordChoice among made-up texts.
	valueChoice choiceKind = iota
	wordChoice
	// typeChoice is among the types or the alternatives of a schema.
	typeChoice
	// lengthChoice has the options usual, shortest, one and longest.
	lengthChoice
	// presenceChoice has the options given and left out.
	presenceChoice
)

// The options of a lengthChoice that a mood takes.
const (
	shortest = 1
	longest  = 3
)

// A mood takes the choices that a route does not fix.
type mood uint8

const (
	usual    mood = iota // the first option
	sparse               // short lists
	ample                // long lists
	contrary             // the last value
	curt                 // short lists and the last value
	mixed                // by chance, and anew for each call and item
)

func (m mood) take(kind choiceKind, options int, chance func() uint64) int {
	switch {
	case m == mixed:
		// Half of the draws go to the first option, so that a route gets past several checks in a row.
		if drawn := chance(); drawn%2 == 0 {
			return int(drawn / 2 % uint64(options))
		}
	case kind == lengthChoice && (m == sparse || m == curt):
		return shortest
	case kind == lengthChoice && m == ample:
		return longest
	case kind <= wordChoice && (m == contrary || m == curt):
		return options - 1
	}
	return 0
}

// draw returns a number that depends only on its arguments. So an answer stays the same when other calls come or go.
func draw(parts ...any) uint64 {
	hash := fnv.New64a()
	fmt.Fprintln(hash, parts...)
	sum := hash.Sum64()
	return (sum ^ sum>>32) * 0x9e3779b97f4a7c15 >> 24
}

// siteKey tells the places of calls apart, also those that share a helper. The depth of a recursion does not count.
func siteKey(site engine.Site) string {
	var key []byte
	for _, place := range distinct(site) {
		key = fmt.Appendf(key, "%s:%d:%d ", place.Script, place.Line, place.Column)
	}
	return string(key)
}
