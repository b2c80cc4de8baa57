package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// How well the end of a run fits a terminal. Values in between rank the ways that an object can fit.
const (
	contradicted = -1
	unknown      = 0
	sameShape    = 1 << 10
	sameConstant = 1 << 20
)

// A result is what is known of the value that a run returned.
type result struct {
	// known is false when the result was not kept or not posted, so that it speaks for no terminal and against none.
	known bool
	// value is the result, or the outline of a large one.
	value gjson.Result
	// fields are spelled as in vizgraph.Returns.
	fields map[string]string
	word   string
}

func (s *walkedRun) readResult() result {
	end := s.run.End
	if end == nil || end.Result == nil {
		// A script that returns nothing has no result; a runner may just not have posted it.
		return result{known: end != nil && !s.run.Unattended}
	}
	shape := end.Result.JSON
	if end.Result.Cut {
		shape = end.Result.Outline
	}
	r := result{known: shape != "", value: gjson.Parse(shape), fields: map[string]string{}, word: end.Result.Verdict(s.rules).Word}
	if r.value.IsObject() {
		for key, value := range r.value.ForEach {
			r.fields[key.Str] = spell(value)
		}
	}
	return r
}

func spell(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return cmp.Or(value.Raw, "null")
}

func (s *walkedRun) fit(terminal *node, r result) int {
	failed := s.run.Status() == run.Failed
	switch {
	case failed && terminal.Throws:
		return fitError(terminal, s.run.End)
	case terminal.Throws, failed && s.topology.scripted:
		return contradicted
	case terminal.Returns != nil:
		return r.fit(terminal.Returns)
	case !s.topology.scripted && r.word != "" && (sameWord(r.word, terminal.ID) || sameWord(r.word, terminal.Label)):
		return sameConstant
	default:
		return unknown
	}
}

func fitError(terminal *node, end *run.End) int {
	switch {
	case end.Line == 0 && (strings.HasPrefix(end.Cause, "TypeError") || strings.HasPrefix(end.Cause, "ReferenceError")):
		return contradicted
	case end.Line == 0 || terminal.Line == 0:
		return unknown
	case end.Line == terminal.Line:
		return sameConstant
	default:
		return contradicted
	}
}

func (r result) fit(returns *vizgraph.Returns) int {
	switch {
	case !r.known:
		return unknown
	case returns.Value != "" && spell(r.value) == returns.Value:
		return sameConstant
	case returns.Value != "":
		return contradicted
	case len(returns.Keys)+len(returns.Fields)+len(returns.Starts) == 0:
		return unknown
	case !r.value.IsObject():
		return contradicted
	}
	for field, constant := range returns.Fields {
		if value, ok := r.fields[field]; !ok || value != constant {
			return contradicted
		}
	}
	for field, start := range returns.Starts {
		if !strings.HasPrefix(r.fields[field], start) {
			return contradicted
		}
	}
	fit := sameConstant * (len(returns.Fields) + len(returns.Starts))
	if len(returns.Keys) == 0 {
		return fit
	}
	for field := range r.fields {
		if !slices.Contains(returns.Keys, field) {
			return contradicted
		}
	}
	// A field whose value was undefined is left out of the result, but that is the rarer case.
	return fit + max(sameShape-(len(returns.Keys)-len(r.fields)), 1)
}

func sameWord(a, b string) bool {
	spaced := strings.NewReplacer("_", " ", "-", " ")
	return strings.EqualFold(spaced.Replace(a), spaced.Replace(b))
}
