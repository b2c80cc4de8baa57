package retrace

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

const (
	// maxRecentKeys is how far back the call before another is looked for, where calls came in another order than here.
	maxRecentKeys = 8
	// maxReordered is how many calls are tried in that way.
	maxReordered = 32
	// maxKeylessRows is the number of rows after which a journal whose keys never fitted is taken to have other keys.
	maxKeylessRows = 8
)

func (l *launch) remember(key string) {
	l.recentKeys = append(l.recentKeys[max(len(l.recentKeys)+1-maxRecentKeys, 0):], key)
}

func (l *launch) unpaired() []*engine.Call { return l.unpairedFor(Row{}) }

// unpairedFor returns the calls with no row whose label and phase fit one.
func (l *launch) unpairedFor(row Row) []*engine.Call {
	for l.firstUnpaired < len(l.pairs) && l.pairs[l.firstUnpaired].key != "" {
		l.firstUnpaired++
	}
	var calls []*engine.Call
	for _, c := range l.run.Calls()[l.firstUnpaired:len(l.pairs)] {
		if l.pairs[c.Index].key == "" && namesFit(row, c) {
			calls = append(calls, c)
		}
	}
	return calls
}

// match pairs a row with a call that has none, and returns that call.
func (l *launch) match(row Row) *engine.Call {
	if c := l.expected[row.Key]; c != nil && (row.Label == "" || row.Label == c.Label) {
		l.pair(c, row.Key, ByKey)
		return c
	}
	named := l.unpairedFor(row)
	if l.keyed || len(l.recentKeys) < maxKeylessRows {
		// Branches that run side by side can have called in another order, so that the key follows another one.
		keyFits := func(c *engine.Call) bool {
			fitsAfter := func(previous string) bool { return l.keys.After(previous, c) == row.Key }
			return slices.ContainsFunc(l.recentKeys, fitsAfter) || len(l.recentKeys) == 0 && fitsAfter("")
		}
		if c := l.choose(row, named[:min(len(named), maxReordered)], keyFits, ByKey); c != nil {
			return c
		}
	}
	switch {
	case !l.lenient && (l.keyed || l.guesses.firstRow > 0):
		// A key that does not fit is a reason to look for another explanation first, and a resume is accepted only if a key fits.
		return nil
	case row.Prompt != "":
		return l.choose(row, named, func(c *engine.Call) bool { return promptFits(row, c) }, ByPrompt)
	case row.Label != "":
		return l.choose(row, named, func(*engine.Call) bool { return true }, ByLabel)
	}
	return nil
}

// choose pairs a row with the first call that fits. That is no proof if one from another site fits too.
func (l *launch) choose(row Row, calls []*engine.Call, fits func(*engine.Call) bool, proof Proof) *engine.Call {
	first := slices.IndexFunc(calls, func(c *engine.Call) bool { return (c.State != engine.Refused || row.Kind == Failed) && fits(c) })
	if first < 0 {
		return nil
	}
	chosen := calls[first]
	l.pair(chosen, row.Key, proof)
	for _, rival := range calls[first+1:] {
		if !slices.Equal(rival.Site, chosen.Site) && fits(rival) {
			l.pairs[chosen.Index].proof, l.pairs[rival.Index].ambiguous = Unproved, true
		}
	}
	if l.pairs[chosen.Index].ambiguous {
		l.pairs[chosen.Index].proof = Unproved
	}
	return chosen
}

// namesFit tells whether a call has the label and phase of a row, if the row has any.
func namesFit(row Row, c *engine.Call) bool {
	return row.Label == "" || row.Label == c.Label && row.Phase == c.Phase
}

// promptFits compares prompts apart from white space, which a transcript does not keep exactly.
func promptFits(row Row, c *engine.Call) bool {
	if row.Prompt == c.Prompt {
		return true
	}
	known, full := row.Prompt, c.Prompt+c.Note
	for word := range strings.FieldsSeq(known) {
		rest, ok := strings.CutPrefix(strings.TrimSpace(full), word)
		if !ok {
			return false
		}
		full = rest
	}
	return row.PromptCut || strings.TrimSpace(full) == ""
}
