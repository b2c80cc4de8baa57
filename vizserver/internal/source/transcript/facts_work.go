package transcript

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// longestLine is the most characters that are kept of an agent's words or of an error.
	longestLine = 160
	// syntheticModel is on the rows that Claude Code writes in the model's name, with no request.
	syntheticModel = "<synthetic>"
)

var workSeed = maphash.MakeSeed()

// workCounter counts an agent's turns and failed calls.
type workCounter struct {
	// turn is a hash of the newest message's id, which each of the message's rows repeats.
	turn uint64
	// failures counts, by Call.key, the calls that have failed since the agent last got on.
	failures map[uint64]int
	// succeeded has the keys of the last few calls that succeeded.
	succeeded [4]uint64
}

func (c *workCounter) addReply(m *Message, activity *run.Activity) {
	if c.startsTurn(m) {
		activity.Turns++
	}
}

// startsTurn reports whether an assistant row is the first of its message.
func (c *workCounter) startsTurn(m *Message) bool {
	turn := maphash.String(workSeed, m.ID)
	if m.Model == syntheticModel || m.ID != "" && turn == c.turn {
		return false
	}
	c.turn = turn
	return true
}

func (c *workCounter) addResult(call Call, result Block, failed bool, activity *run.Activity) {
	if !failed {
		// A test that fails again after an edit is work. One that fails again after the same "sleep 5" is not.
		if !slices.Contains(c.succeeded[:], call.key) || c.failures[call.key] > 0 {
			c.failures, activity.Repeating = nil, run.Repeat{}
			copy(c.succeeded[1:], c.succeeded[:])
			c.succeeded[0] = call.key
		}
		return
	}
	activity.ToolErrors++
	if c.failures == nil {
		c.failures = map[uint64]int{}
	}
	c.failures[call.key]++
	if times := c.failures[call.key]; times > 1 && times >= activity.Repeating.Times {
		activity.Repeating = run.Repeat{Tool: call.Name, Input: call.Input, Error: textutil.OneLine(errorText(result), longestLine), Times: times}
	}
}

// errorText is a failed call's output without the tag that Claude Code puts around its own errors.
func errorText(result Block) string {
	return strings.TrimSuffix(strings.TrimPrefix(result.Text(), "<tool_use_error>"), "</tool_use_error>")
}

func newCall(m *Message, block Block) Call {
	input := block.Input()
	main := mainField(input)
	call := Call{ID: strings.Clone(block.ToolID()), ToolCall: run.ToolCall{Name: block.Tool(), Input: describe(main), Since: m.At}}
	asked := input.Raw
	switch {
	case call.Name == "Bash":
		// A model words the description of a command anew each time.
		asked = main.Raw
	case changesFiles(call.Name) && main.Str != "":
		call.edits = m.resolve(main.Str)
	}
	call.key = maphash.String(workSeed, call.Name) ^ maphash.String(workSeed, asked)
	return call
}

func noteWords(m *Message, block Block, activity *run.Activity) {
	if m.Model == syntheticModel {
		return
	}
	if words := textutil.OneLine(block.Text(), longestLine); words != "" {
		activity.Last = run.LastAction{Text: words, At: m.At}
	}
}
