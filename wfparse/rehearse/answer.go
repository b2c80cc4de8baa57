package rehearse

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// A question is a choice as it comes up within one answer.
type question struct {
	choice
	// numbers is as in a part.
	numbers []int
}

// A madeAnswer is an answer with the options that were taken for it. Most routes differ from others in one answer, so
// the rest are kept and given again.
type madeAnswer struct {
	value     json.RawMessage
	questions []question
	taken     []int
}

// An answerKey holds all that an answer depends on, apart from the options taken.
type answerKey struct {
	site, schema, echoes string
	serial               int
}

// answerTo returns a stand-in's answer to a call, which has ordinal calls before it at its site. The function take may
// be asked the same question twice.
func (r *rehearsal) answerTo(call *engine.Call, site string, ordinal int, echoes []string, take func(question) int) json.RawMessage {
	key := answerKey{site, string(call.Schema()), strings.Join(echoes, " "), ordinal + 1}
	if key.schema == "" {
		key.serial = call.Index + 1
	}
	// Each question follows from the options taken before it. So up to the first difference, these are the questions
	// that a new answer would ask.
	if made := r.answers[key]; made != nil && slices.EqualFunc(made.questions, made.taken, func(q question, taken int) bool { return take(q) == taken }) {
		return made.value
	}
	made, place := &madeAnswer{}, call.Site.Last()
	script := r.scriptAt(place).usage
	s := &standIn{named: script.Named, serial: key.serial, echoes: echoes, choose: func(at part, kind choiceKind, options []string) int {
		if len(options) == 1 || !at.use.Known() {
			return 0
		}
		q := question{choice{choiceKey{site, at.path, kind}, options, at.use.Is(usage.Key | usage.Sought), at.use.OnlyShown()}, at.numbers}
		option := take(q)
		made.questions, made.taken = append(made.questions, q), append(made.taken, option)
		return option
	}}
	use := script.Answer(position(place))
	if key.schema == "" {
		made.value = s.reply(use)
	} else {
		if r.schemas[key.schema] == nil {
			r.schemas[key.schema] = newSchema(call.Schema(), call.Schema())
		}
		made.value = s.value(r.schemas[key.schema], part{use: use})
	}
	if r.answers[key] == nil {
		r.answers[key] = made
	}
	return made.value
}
