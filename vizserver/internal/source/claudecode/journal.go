package claudecode

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// maxLabel bounds labels and phases, which travel in every list and update.
const maxLabel = 1000

// journal is the rows of a run's journal, kept as events so that the run can be told again without reading.
type journal struct {
	// parts has one tail for each session, though most runs have a journal in the first alone.
	parts  []tail
	events []run.Event
	// unstarted are the calls that failed before they had an agent.
	unstarted []string
	// doubted is the last agent whose start was passed over.
	doubted string
	skipped int
	err     error
	// tellsDeaths is true of the clients that write labels, which all write a row for a dead agent.
	tellsDeaths bool
}

func (j *journal) lastWrite() (written run.Millis) {
	for _, part := range j.parts {
		written = max(written, run.Millis(part.seen.modified/1e6))
	}
	return written
}

func (r *Reader) readJournal() error {
	if r.hasTranscript(r.journal.doubted) {
		r.forgetJournal()
	}
	j := &r.journal
	j.err = nil
	for i, session := range r.writers {
		if i == len(j.parts) {
			j.parts = append(j.parts, tail{path: session.journal(r.id)})
		}
		part := &j.parts[i]
		j.err = cmp.Or(j.err, part.follow(func(line row) { r.addJournalRow(line.text, place{part.path, line.start}) }))
	}
	return j.err
}

func (r *Reader) addJournalRow(text string, where place) {
	text, whole := salvage(text)
	if !whole {
		r.journal.skipped++
	}
	event, ok := journalEvent(text)
	if !ok {
		return
	}
	// As a run ends, its queued agents get a start row each, with no label, though none of them ever runs.
	// An agent with an empty label has the same row, and then a transcript.
	if event.Kind == run.StepStart && event.Label == "" && r.journal.tellsDeaths && !r.hasTranscript(event.AgentID) {
		r.journal.doubted = event.AgentID
		return
	}
	r.journal.unstarted = slices.DeleteFunc(r.journal.unstarted, func(call string) bool { return call == event.Call })
	if event.AgentID == "" && event.Status == run.Error {
		r.journal.unstarted = append(r.journal.unstarted, event.Call)
		event.Summary = "failed before it started"
	}
	r.journal.events = append(r.journal.events, event)
	r.journal.tellsDeaths = r.journal.tellsDeaths || event.Label != ""
	r.agents.note(&event, where)
	// What the record adds depends on the journal, so a late row means telling it all again.
	r.pending.Reset = r.pending.Reset || r.told.record != nil && r.told.ended()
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

func (p place) get(field string) (value string) {
	withFile(p.path, func(file *os.File, _ int64) {
		_, _ = rowsAfter(file, p.start, func(r row) bool {
			text, _ := salvage(r.text)
			value = strings.Clone(gjson.Get(text, field).Raw)
			return false
		})
	})
	return value
}

// salvage returns a valid row as it is, or the whole row that a client appended after a killed one's half row.
func salvage(text string) (whole string, ok bool) {
	if isJSON(text) {
		return text, true
	}
	const mostTries = 8
	for rest, tries := text, 0; rest != "" && tries < mostTries; tries++ {
		next := strings.Index(rest[1:], `{"type":"`)
		if next < 0 {
			break
		}
		if rest = rest[next+1:]; isJSON(rest) {
			return rest, false
		}
	}
	return "", false
}

// journalEvent turns a journal row into an event. The result itself is left in the file.
func journalEvent(text string) (event run.Event, ok bool) {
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
	case kind == "result":
		event.Kind, event.Status, event.Result = run.StepStop, run.Done, &run.Result{Facts: verdict.Extract(result.Raw)}
	}
	return event, event.Kind != "" && event.Call != ""
}

func shortCopy(text string) string { return strings.Clone(textutil.FirstBytes(text, maxLabel)) }
