package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// maxLabel bounds labels and phases, which travel in every list and update.
const maxLabel = 1000

// journal is the rows of a run's journal, kept as events so that the whole run can be given again without reading.
type journal struct {
	// parts has one tail for each session, though most runs have a journal in the first alone.
	parts  []jsonl.Tail
	events []run.Event
	// unstarted are the calls that failed before they had an agent.
	unstarted []string
	// ignoredStart is the last agent whose start row was ignored because it seemed never to have run.
	ignoredStart string
	skipped      int
	err          error
	// hasLabels marks the newer clients. They write labels, and also a row for an agent that died.
	hasLabels bool
	respawns  respawns
	// misread tells that a row has disproved how earlier ones were read, so that the journal has to be read again.
	misread bool
}

func (j *journal) lastWrite() (written run.Millis) {
	for _, part := range j.parts {
		if modified := part.Modified(); !modified.IsZero() {
			written = max(written, run.MillisOf(modified))
		}
	}
	return written
}

// mayLackSteps reports whether some of the journal could not be read.
func (j *journal) mayLackSteps() bool { return j.err != nil || j.skipped > 0 }

func (r *Reader) readJournal() error {
	if r.hasTranscript(r.journal.ignoredStart) {
		// An agent whose start row was ignored turns out to have run, so that row has to be read again.
		r.forgetJournal()
	}
	j := &r.journal
	j.err = nil
	for i, session := range r.writers {
		if i == len(j.parts) {
			j.parts = append(j.parts, jsonl.Tail{Path: session.journal(r.id)})
		}
		part := &j.parts[i]
		for row := range part.NewRows() {
			r.addJournalRow(row.Text, place{part.Path, row.Start})
		}
		j.err = cmp.Or(j.err, part.Err)
	}
	if j.misread {
		r.forgetJournal()
		return r.readJournal()
	}
	return j.err
}

func (r *Reader) addJournalRow(text string, where place) {
	text, whole := intactRow(text)
	if !whole {
		r.journal.skipped++
	}
	event, ok := journalEvent(text, r.unjudged)
	if !ok {
		return
	}
	// As a run ends, its queued agents get a start row each, with no label, though none of them ever runs.
	// An agent with an empty label has the same row, and then a transcript.
	if event.Kind == run.StepStart && event.Label == "" && r.journal.hasLabels && !r.hasTranscript(event.AgentID) {
		r.journal.ignoredStart = event.AgentID
		return
	}
	event.Call = cmp.Or(r.journal.respawns.calls[event.Call], event.Call)
	r.journal.misread = r.journal.misread || r.journal.respawns.replaced[event.AgentID]
	if r.agents.isContinuation(&event) {
		// What a record says of this agent is out of date.
		event.Kind, r.pending.Reset = run.StepContinue, true
	}
	r.journal.unstarted = slices.DeleteFunc(r.journal.unstarted, func(call string) bool { return call == event.Call })
	if event.AgentID == "" && event.Status == run.Error {
		r.journal.unstarted = append(r.journal.unstarted, event.Call)
		event.Summary = "failed before it started"
	}
	r.journal.events = append(r.journal.events, event)
	r.journal.hasLabels = r.journal.hasLabels || event.Label != ""
	r.agents.apply(&event, where)
	// What the record adds depends on the journal, so after a late row all events have to be given again.
	r.pending.Reset = r.pending.Reset || r.state.record != nil && r.state.ended()
	r.emit(event)
}

func (r *Reader) hasTranscript(agentID string) bool {
	return slices.ContainsFunc(r.transcriptPaths(agentID), exists)
}

func (r *Reader) forgetJournal() {
	r.journal, r.agents, r.pending.Reset = journal{}, agents{}, true
}

// place is where a row lies, so that its large values can be read again on demand.
type place struct {
	path  string
	start int64
}

// field returns a field of the row as JSON, or nothing if the row or the field is not there.
func (p place) field(name string) string {
	for row := range jsonl.Rows(p.path, p.start) {
		text, _ := intactRow(row.Text)
		return strings.Clone(gjson.Get(text, name).Raw)
	}
	return ""
}

// intactRow returns a valid row as it is. A client that is killed can leave half a row, to which the next client appends
// its own on the same line. Of such a line it returns that second row, and false.
func intactRow(text string) (whole string, ok bool) {
	if jsonl.Valid(text) {
		return text, true
	}
	const mostTries = 8
	for rest, tries := text, 0; rest != "" && tries < mostTries; tries++ {
		next := strings.Index(rest[1:], `{"type":"`)
		if next < 0 {
			break
		}
		rest = rest[next+1:]
		if jsonl.Valid(rest) {
			return rest, false
		}
	}
	return "", false
}

// journalEvent turns a journal row into an event. The result itself is left in the file.
func journalEvent(text string, unjudged bool) (event run.Event, ok bool) {
	var kind string
	var result gjson.Result
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "key":
			event.Call = strings.Clone(value.Str)
		case "agentId":
			event.AgentID = strings.Clone(value.Str)
		case "label":
			event.Label = shortCopy(value.Str)
		case "phase":
			event.Phase = shortCopy(value.Str)
		case "result":
			result = value
		}
		return true
	})
	event.Call = cmp.Or(event.Call, event.AgentID)
	switch {
	case kind == "started":
		event.Kind = run.StepStart
	case kind == "failed":
		event.Kind, event.Status = run.StepStop, run.Error
	case kind == "result" && result.Raw == "null":
		event.Kind, event.Status, event.Summary = run.StepStop, run.Error, "the agent gave no result"
	case kind == "result" && unjudged:
		event.Kind, event.Status, event.Result, event.NoAnswer = run.StepStop, run.Done, new(run.Result), result.Raw == `""`
	case kind == "result":
		setResult(&event, result.Raw)
	}
	return event, event.Kind != "" && event.Call != ""
}

// setResult makes an event the stop of a step that gave this JSON.
func setResult(event *run.Event, result string) {
	event.Kind, event.Status, event.Result = run.StepStop, run.Done, run.ReadResult(result)
	event.Result.Counts = tally.Read(result)
	event.NoAnswer = result == `""`
}

func shortCopy(text string) string { return strings.Clone(textutil.FirstBytes(text, maxLabel)) }
