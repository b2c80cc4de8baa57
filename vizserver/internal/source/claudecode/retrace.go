package claudecode

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// Args implements source.Journaled.
func (s *Source) Args() (args string, known bool) {
	r := s.reader
	if r.state.rewound != nil {
		return string(r.state.rewound.Args), r.rewind.err == nil
	}
	if r.state.recordIsCurrent {
		return r.record.args, true
	}
	launched := r.currentLaunch()
	return launched.args, launched.hasInput
}

// Journal implements source.Journaled.
func (s *Source) Journal(withPrompts bool) source.Journal {
	r := s.reader
	rows, reused := reusedRows(r.state.rewound)
	rows, places := slices.Grow(rows, len(r.journal.events)+1), make([]place, len(rows), len(rows)+len(r.journal.events)+1)
	reports := sync.OnceValue(r.record.reportsByAgent)
	for i := range r.journal.events {
		event := &r.journal.events[i]
		row := retrace.Row{Key: event.Call, AgentID: event.AgentID}
		var where place
		switch {
		case event.Kind != run.StepStop:
			row.Kind, row.Label, row.Phase = retrace.Started, event.Label, event.Phase
			if !withPrompts {
				break
			}
			if known := r.agents.byID[event.AgentID]; known != nil && known.activity != nil {
				row.Prompt, row.PromptCut = known.activity.Prompt, len(known.activity.Prompt) > vizgraph.PromptBytes-4
			}
		case event.Status == run.Error:
			report := reports()[event.AgentID]
			row.Kind, row.Error, row.Finished = retrace.Failed, report.Cause, report.Finished
		default:
			row.Kind = retrace.Result
			known := r.agents.byID[event.AgentID]
			if known == nil {
				known = r.agents.byCall[event.Call]
			}
			if known != nil {
				where = known.resultRow
			}
		}
		rows, places = append(rows, row), append(places, where)
	}
	if r.scriptHasEnded() {
		rows, places = append(rows, retrace.Row{Kind: retrace.Ended, Error: r.record.failure}), append(places, place{})
	}
	return source.Journal{Rows: rows, Values: func(from int) ([]string, error) {
		results, err := readResults(places[from:])
		copy(results, reused[min(from, len(reused)):])
		return results, err
	}}
}

func (r *record) reportsByAgent() map[string]run.Report {
	if r == nil {
		return nil
	}
	reports := map[string]run.Report{}
	for i := range r.agents {
		if agent := &r.agents[i]; agent.id != "" {
			reports[agent.id] = agent.report
		}
	}
	return reports
}

// scriptHasEnded reports whether the script returned or threw, and the journal has every result that it had by then.
// The record can be written just before the journal's last row.
func (r *Reader) scriptHasEnded() bool {
	if !r.state.recordIsCurrent || r.record.end.Status == run.Stopped {
		return false
	}
	return !slices.ContainsFunc(r.record.agents, func(recorded recordedAgent) bool {
		known := r.agents.byID[recorded.id]
		return recorded.state == "done" && known != nil && !known.stopped
	})
}

var errResultGone = errors.New("a result is no longer in its journal")

// readResults returns the result in each row. It goes through a file once, where field would open it for each row.
func readResults(places []place) ([]string, error) {
	results := make([]string, len(places))
	wanted := map[place][]int{}
	for i, where := range places {
		if where.path != "" {
			wanted[where] = append(wanted[where], i)
		}
	}
	for _, first := range places {
		if wanted[first] == nil {
			continue
		}
		for row := range jsonl.Rows(first.path, first.start) {
			where := place{first.path, row.Start}
			for _, i := range wanted[where] {
				text, _ := intactRow(row.Text)
				results[i] = strings.Clone(gjson.Get(text, "result").Raw)
			}
			delete(wanted, where)
			if len(wanted) == 0 {
				break
			}
		}
		if wanted[first] != nil {
			return nil, errResultGone
		}
	}
	return results, nil
}
