package rehearse

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// agentOptions are the options that Claude Code reads.
var agentOptions = strings.Fields("label phase schema model effort isolation agentType stallMs sharedHeadLength disallowedTools bashCommandClamp")

// checkOptions reports the options that Claude Code would ignore or throw for.
func (r *rehearsal) checkOptions(t *trial) {
	for _, call := range t.run.Calls() {
		at := call.Site.Last()
		for _, name := range slices.Sorted(maps.Keys(call.Options)) {
			if slices.Contains(agentOptions, name) || !r.once("option", at, name) {
				continue
			}
			mend := "Remove it, or say it in the prompt."
			if meant := nearest(name, agentOptions); meant != "" {
				mend = fmt.Sprintf("Did you mean `%s`?", meant)
			}
			message := fmt.Sprintf("`agent()` has no option `%s`, and Claude Code ignores it without a word.", shortened(name))
			r.add(Finding{Code: CodeUnknownOption, Message: message, Mend: mend}, at, call)
		}
		// Options that the script takes from made-up arguments are not its fault.
		if call.State != engine.Refused || r.isMadeUpOption(t, call) || !r.once("refused", at) {
			continue
		}
		code := CodeCrash
		if strings.Contains(call.Error, "schema") {
			code = CodeInvalidSchema
		}
		r.add(Finding{Code: code, Message: "This call throws before its agent starts: " + sentence(shortened(call.Error)), Fatal: true}, at, call)
	}
}

func (r *rehearsal) isMadeUpOption(t *trial, call *engine.Call) bool {
	if r.options.Args != nil {
		return false
	}
	return slices.ContainsFunc([]string{"schema", "model"}, func(name string) bool {
		option := string(call.Options[name])
		return option != "" && strings.Contains(call.Error, name) && strings.Contains(string(t.route.args), option)
	})
}

// nearest returns the word that a name is a misspelling of, or nothing.
func nearest(name string, words []string) (found string) {
	name = strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
	least := min(len(name)/2, 2) + 1
	for _, word := range words {
		lower := strings.ToLower(word)
		distance := editDistance(name, lower)
		if strings.Contains(name, lower) {
			distance = min(distance, 2)
		}
		if distance < least {
			found, least = word, distance
		}
	}
	return found
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
