package transcript

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// ReadWork reads a transcript turn by turn.
func ReadWork(reading *Reading) *run.Work {
	r := workReader{open: map[string]openCall{}}
	for m := range reading.Messages() {
		r.add(m)
	}
	return &r.work
}

type workReader struct {
	work  run.Work
	turns workCounter
	// open has the calls that have no result yet, by id.
	open map[string]openCall
	// folder is where the agent started, with a slash at its end.
	folder string
	lastAt run.Millis
	// halted tells that the agent was cut off, so that the time up to its next row is a pause.
	halted    bool
	compacted bool
}

type openCall struct {
	index int
	// input is kept as JSON, since it is put in words only for the few calls that fail.
	input string
}

func (r *workReader) add(m *Message) {
	switch m.Kind {
	case Damaged:
		return
	case Resumption:
		r.halted = true
		clear(r.open)
	case Compaction:
		r.compacted = true
	case Assistant:
		r.addReply(m)
	case User, APIError:
	}
	inTool := m.Kind == User && len(r.open) > 0
	interrupted := false
	for block := range m.Blocks() {
		switch {
		case block.Kind == ToolCall && len(r.work.Turns) > 0:
			r.addCall(m, block)
		case block.Kind == ToolResult:
			r.addResult(m, block)
		case block.Kind == Text && m.Kind == User:
			interrupted = interrupted || strings.HasPrefix(block.Text(), interruptionNote)
		}
	}
	r.addTime(m, inTool, interrupted)
}

// addTime gives the time since the last row to whatever this row was waited for from.
func (r *workReader) addTime(m *Message, inTool, interrupted bool) {
	switch passed := max(0, m.At-r.lastAt); {
	case r.lastAt == 0, r.halted:
	case inTool:
		r.work.ToolTime += passed
	case interrupted:
		r.work.ModelTime, r.work.Silence = r.work.ModelTime+passed, passed
	case m.Kind != User || len(r.work.Turns) > 0:
		// Before the task comes the user's request, which has the time of the run's launch.
		r.work.ModelTime += passed
	}
	r.lastAt, r.halted = max(r.lastAt, m.At), interrupted || m.Kind == APIError
	if interrupted {
		clear(r.open)
	}
}

func (r *workReader) addReply(m *Message) {
	if m.Model == syntheticModel {
		return
	}
	if r.turns.startsTurn(m) || len(r.work.Turns) == 0 {
		r.work.Turns = append(r.work.Turns, run.Turn{AskedAt: r.lastAt, Usage: run.Usage{Model: intern(m.Model)}, Compacted: r.compacted})
		r.compacted = false
	}
	if r.folder == "" {
		r.folder = strings.TrimSuffix(withSlashes(m.Field("cwd").Str), "/") + "/"
	}
	turn := &r.work.Turns[len(r.work.Turns)-1]
	for own := range m.Usage() {
		turn.Usage = turn.Usage.Largest(own)
		break
	}
}

func (r *workReader) addCall(m *Message, block Block) {
	input, turn := block.Input(), len(r.work.Turns)-1
	call := run.Call{Tool: block.Tool(), Turn: turn, Interval: run.Interval{From: m.At}}
	kept := input.Raw
	switch {
	case call.Tool == "Read" && input.Get("offset").Int() <= 1:
		call.Reads = []string{r.relative(input.Get("file_path").Str)}
	case changesFiles(call.Tool):
		file := mainField(input)
		call.Changes, kept = r.relative(file.Str), `{"file_path":`+file.Raw+`}`
	case call.Tool == "Bash":
		for _, file := range printedFiles(input.Get("command").Str) {
			call.Reads = append(call.Reads, r.relative(file))
		}
	}
	r.open[strings.Clone(block.ToolID())] = openCall{len(r.work.Calls), strings.Clone(kept)}
	r.work.Calls = append(r.work.Calls, call)
	r.work.Turns[turn].Calls++
}

func (r *workReader) addResult(m *Message, result Block) {
	id := result.ToolID()
	open, known := r.open[id]
	if !known {
		return
	}
	delete(r.open, id)
	call := &r.work.Calls[open.index]
	call.To, call.Bytes = max(call.From, m.At), len(result.json.Raw)
	if call.Error = errorOf(call.Tool, result); call.Error != nil {
		call.Error.Input, call.Reads, call.Changes = DescribeInput(gjson.Parse(open.input)), nil, ""
	}
}

func (r *workReader) relative(file string) string {
	file = path.Clean(withSlashes(file))
	if r.folder != "/" {
		file = strings.TrimPrefix(file, r.folder)
	}
	return intern(file)
}

func withSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// printedFiles returns the files of a command that does nothing but print files and headings, as "cat a; echo; cat b".
// It knows no shell syntax beyond that, and finds none in any other command.
func printedFiles(command string) (files []string) {
	if !strings.Contains(command, "cat ") {
		return nil
	}
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(command, "&&", ";"), func(c rune) bool { return c == ';' || c == '\n' }) {
		words := strings.Fields(strings.ReplaceAll(part, "2>/dev/null", ""))
		switch {
		case len(words) == 0, words[0] == "echo" && !strings.ContainsAny(part, "<>|$`"):
		case words[0] == "cat" && !strings.ContainsAny(strings.Join(words, " "), "<>|$`*?[{~'\"\\"):
			for _, word := range words[1:] {
				if word[0] != '-' {
					files = append(files, word)
				}
			}
		default:
			return nil
		}
	}
	return files
}
