package compare

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
)

// largestDiff is how many bytes of a diff are kept.
const largestDiff = 256 << 10

// Steps compares the prompts and results of two steps.
func Steps(before, after *api.StepDetails) api.StepComparison {
	var made api.StepComparison
	if made.Prompt = unknown(before.Prompt == "", after.Prompt == "", "No prompt was found"); made.Prompt.State == "" {
		made.Prompt = textChange(before.Prompt, after.Prompt)
	}
	if made.Result = unknown(before.Result == nil, after.Result == nil, "There is no result"); made.Result.State == "" {
		made.Result = wholeResultChange(before.Result, after.Result, before.ResultCut, after.ResultCut)
	}
	return made
}

// unknown says in which run a text is missing. It returns the zero value if both have it.
func unknown(inBefore, inAfter bool, what string) api.TextChange {
	var where string
	switch {
	case inBefore && inAfter:
		where = "either run"
	case inBefore:
		where = "the first run"
	case inAfter:
		where = "the second run"
	default:
		return api.TextChange{}
	}
	return api.TextChange{State: api.NotKnown, Note: what + " in " + where + "."}
}

func scriptChange(before, after *Input) api.TextChange {
	if missing := unknown(before.Details.Script == "", after.Details.Script == "", "No script was found"); missing.State != "" {
		return missing
	}
	const byteOrderMark = "\ufeff"
	change := textChange(strings.TrimPrefix(before.Details.Script, byteOrderMark), strings.TrimPrefix(after.Details.Script, byteOrderMark))
	var doubts []string
	for i, in := range []*Input{before, after} {
		if in.ScriptDoubt != "" {
			doubts = append(doubts, "The "+[]string{"first", "second"}[i]+" run's script may not be the one that ran.")
		}
	}
	if doubts != nil {
		// Both runs may point to one file, which would be the same as itself.
		change.State, change.Note = api.NotKnown, strings.Join(doubts, " ")
	}
	return change
}

func argsChange(before, after *Input) api.TextChange {
	if missing := unknown(!before.ArgsKnown, !after.ArgsKnown, "The arguments were not found"); missing.State != "" {
		return missing
	}
	return valueChange(before.Details.Args, after.Details.Args)
}

func resultChange(before, after *Input) api.TextChange {
	lacks := func(in *Input) bool { return in.Details.Result == nil && in.Run.Status != run.Completed }
	if missing := unknown(lacks(before), lacks(after), "There is no result"); missing.State != "" {
		return missing
	}
	return wholeResultChange(before.Details.Result, after.Details.Result, before.Details.ResultCut, after.Details.ResultCut)
}

func wholeResultChange(before, after json.RawMessage, beforeCut, afterCut bool) api.TextChange {
	if cut := unknown(beforeCut, afterCut, "The result is too large to compare"); cut.State != "" {
		return cut
	}
	return valueChange(before, after)
}

// valueChange compares two JSON values, either of which may be absent.
func valueChange(before, after json.RawMessage) api.TextChange {
	return textChange(comparedTexts(string(before), string(after)))
}

// comparedTexts writes two JSON values in one way. Two strings are the texts that they hold.
func comparedTexts(before, after string) (_, _ string) {
	a, b := decode(before), decode(after)
	textA, isTextA := a.(string)
	if textB, isTextB := b.(string); isTextA && isTextB {
		return textA, textB
	}
	return indented(a), indented(b)
}

// sameJSON agrees with valueChange, without the cost of a diff.
func sameJSON(a, b string) bool {
	textA, textB := comparedTexts(a, b)
	return slices.Equal(textdiff.Split(textA), textdiff.Split(textB))
}

// decode keeps the digits of numbers, and takes what is no JSON for a string.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if text != "" && decoder.Decode(&value) != nil {
		return text
	}
	return value
}

// breakStrings starts a line after each line end in a JSON string, so that a long text differs line by line.
var breakStrings = strings.NewReplacer(`\\`, `\\`, `\n`, "\\n\n")

// indented writes a value with its fields in the order of their names. Null is nothing.
func indented(value any) string {
	if value == nil {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) //nolint:errchkjson // It was decoded from JSON.
	return breakStrings.Replace(text.String())
}

func textChange(before, after string) api.TextChange {
	diff := textdiff.Of(before, after)
	if len(diff.Hunks) == 0 {
		return api.TextChange{State: api.Same}
	}
	return api.TextChange{State: api.Different, Diff: new(textdiff.Cut(diff, largestDiff))}
}
