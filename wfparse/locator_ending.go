package wfparse

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

type locatedEnding struct {
	// terminal is empty for an ending that is not drawn.
	terminal string
	// site is the call that the ending is in.
	site *flow.Site
	// at is its return or throw. topAt is the return at the top level that hands on its result.
	at, topAt      flow.Position
	returns        *vizgraph.Returns
	returnsNothing bool
}

// Terminal returns the id of the terminal at which a run ended.
//
// The last place of site is the return or throw that ended it, and any before that are the calls
// that were active. An empty site is the end of the script. result is what the run returned, or nil
// if that is not known; it tells apart the terminals of a return that can give several statuses.
func (l *Locator) Terminal(site []Place, result json.RawMessage) (id string, ok bool) {
	if l == nil {
		return "", false
	}
	var at flow.Position
	if len(site) > 0 {
		at = site[len(site)-1].position()
	}
	endings := keep(l.endings, func(e locatedEnding) bool { return e.at == at || len(site) == 1 && e.topAt == at })
	if len(site) > 1 {
		callers := []*flow.Site{l.top}
		for _, place := range site[:len(site)-1] {
			callers = step(callers, place.position())
		}
		endings = keep(endings, func(e locatedEnding) bool { return slices.Contains(callers, e.site) })
	}
	var returned any
	if len(terminalsOf(endings)) > 1 && json.Unmarshal(result, &returned) == nil {
		endings = keep(endings, func(e locatedEnding) bool {
			return canReturn(e.returns, returned) && (!e.returnsNothing || returned == nil)
		})
		// An ending whose constants are in the result says more than one that could return anything.
		if named := keep(endings, func(e locatedEnding) bool {
			return e.returns != nil && (e.returns.Value != "" || e.returns.Fields != nil)
		}); len(named) > 0 {
			endings = named
		}
	}
	return sole(terminalsOf(endings))
}

// canReturn tells whether what is known of a result agrees with one that was decoded from JSON.
func canReturn(known *vizgraph.Returns, result any) bool {
	if known == nil {
		return true
	}
	if known.Value != "" {
		return isSpelled(result, known.Value)
	}
	fields, isObject := result.(map[string]any)
	for key := range fields {
		if known.Keys != nil && !slices.Contains(known.Keys, key) {
			return false
		}
	}
	for key, want := range known.Fields {
		if got, present := fields[key]; !present || !isSpelled(got, want) {
			return false
		}
	}
	for key, start := range known.Starts {
		if got, _ := fields[key].(string); !strings.HasPrefix(got, start) {
			return false
		}
	}
	return isObject
}

func isSpelled(decoded any, want string) bool {
	if decoded == nil {
		decoded = value.Null{}
	}
	text, isScalar := value.ConstantText(decoded)
	return isScalar && text == want
}

func terminalsOf(endings []locatedEnding) (ids []string) {
	for _, e := range endings {
		ids = appendNew(ids, e.terminal)
	}
	return ids
}
