package transcript

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Facts sums up an agent's transcript in one pass, and keeps up with it as it grows. The zero value has read nothing.
//
// To learn a new fact, give run.Activity a field and set it in add, or in addBlock if it is about a part of a message.
type Facts struct {
	// OpenCalls are the tool calls that have no result yet, the oldest first.
	OpenCalls []Call
	// Answered counts the calls that have a result, and LastAnswered is the newest of them.
	Answered     int
	LastAnswered run.ToolCall
	// MayHaveSubagents tells that the agent has called a tool that can start another agent.
	// Subagents are those that the results of such calls have named so far.
	MayHaveSubagents bool
	Subagents        []string
	// DamagedRows counts the rows that could not be read, and Err tells why a file could not.
	DamagedRows int
	Err         error

	// files has more than one entry after /clear, when the transcript goes on in the new session's folder.
	files    []jsonl.Tail
	messages int
	activity run.Activity
	prompt   promptReader
	usage    usageCounter
	edited   editedFiles
	work     workCounter
	// remindedOfOutput tells that Claude Code has told the agent to give its structured output.
	remindedOfOutput bool
}

// Call is a tool call with its id.
type Call struct {
	ID string
	run.ToolCall
	// key is the same for calls that ask the same of the same tool.
	key uint64
	// edits is the file that a call of an edit tool asks to change.
	edits string
}

// Follow reads what was added to a transcript's files, and reports whether the facts may have changed.
func (f *Facts) Follow(paths []string) (changed bool) {
	for _, path := range paths {
		if !slices.ContainsFunc(f.files, func(file jsonl.Tail) bool { return file.Path == path }) {
			f.files = append(f.files, jsonl.Tail{Path: path})
		}
	}
	hadErr := f.Err != nil
	f.Err = nil
	for i := range f.files {
		file := &f.files[i]
		for m := range Messages(file.NewRows()) {
			f.add(m)
			changed = true
		}
		if errors.Is(file.Err, jsonl.ErrRewritten) {
			*f = Facts{}
			f.Follow(paths)
			return true
		}
		f.Err = cmp.Or(f.Err, file.Err)
	}
	return changed || hadErr != (f.Err != nil)
}

// IsEmpty reports whether no message has been read.
func (f *Facts) IsEmpty() bool { return f.messages == 0 }

// Activity returns a copy of the facts so far, which later reads leave alone.
func (f *Facts) Activity() *run.Activity {
	activity := f.activity
	activity.Usage, activity.Recent, activity.Pauses = slices.Clone(activity.Usage), slices.Clone(activity.Recent), slices.Clone(activity.Pauses)
	if len(f.OpenCalls) > 0 {
		activity.Tool = new(f.OpenCalls[0].ToolCall)
	}
	activity.Edited = f.edited.list()
	activity.UsePending = f.usage.newestUnfinished
	olderUnfinished := f.usage.unfinished > 1 || f.usage.unfinished == 1 && !activity.UsePending
	activity.UseMissing = activity.UseMissing || olderUnfinished || f.DamagedRows > 0 || f.Err != nil
	return &activity
}

func (f *Facts) add(m *Message) {
	switch m.Kind {
	case Damaged:
		f.DamagedRows++
		return
	case Compaction:
		// The request that wrote the summary is in no transcript.
		f.activity.UseMissing = true
	case Resumption:
		f.resume(m.At)
	case APIError:
		f.noteAPIError(m)
	case Assistant:
		f.noteReply(m)
		f.work.addReply(m, &f.activity)
		f.usage.add(m, &f.activity)
	case User:
	}
	f.messages++
	f.prompt.add(m, vizgraph.PromptBytes)
	f.activity.Prompt = f.prompt.text
	for block := range m.Blocks() {
		f.addBlock(m, block)
	}
	// The user's request comes before the task, and has the time of the run's launch, not that of the agent's start.
	if f.prompt.started || f.prompt.complete {
		f.activity.StartedAt = cmp.Or(f.activity.StartedAt, m.At)
		f.activity.LastAt = max(f.activity.LastAt, m.At)
	}
}

func (f *Facts) addBlock(m *Message, block Block) {
	switch {
	case block.Kind == ToolCall:
		call := newCall(m, block)
		f.OpenCalls = append(f.OpenCalls, call)
		f.activity.ToolCalls++
		f.activity.LastCall = call.ToolCall
		f.activity.Last = run.LastAction{Tool: call.Name, Text: call.Input, At: m.At}
		f.noteCall()
		f.MayHaveSubagents = f.MayHaveSubagents || startsSubagents(call.Name)
	case block.Kind == ToolResult:
		f.addResult(m, block)
	case block.Kind == Text && m.Kind == User:
		f.noteUserText(m, block.Text())
	case block.Kind == Text && m.Kind == Assistant:
		noteWords(m, block, &f.activity)
	}
}

func (f *Facts) addResult(m *Message, result Block) {
	f.Answered++
	id := result.ToolID()
	i := slices.IndexFunc(f.OpenCalls, func(call Call) bool { return call.ID == id })
	if i < 0 {
		return
	}
	call, failed := f.OpenCalls[i], result.IsError()
	f.work.addResult(call, result, failed, &f.activity)
	if call.edits != "" && !failed {
		f.edited.add(call.edits)
	}
	f.LastAnswered = call.ToolCall
	f.OpenCalls = slices.Delete(f.OpenCalls, i, i+1)
	f.noteResult(m, f.LastAnswered.Name, result)
	if startsSubagents(f.LastAnswered.Name) {
		if subagent := m.Field("toolUseResult.agentId").Str; subagent != "" {
			f.Subagents = append(f.Subagents, strings.Clone(subagent))
		}
	}
}

// startsSubagents reports whether a tool can run another agent, as a skill with "context: fork" does.
func startsSubagents(tool string) bool { return tool == "Skill" || tool == "Agent" || tool == "Task" }
