// Package ingest reads the events that any runner can post.
package ingest

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// MaxBytes is the largest event.
	MaxBytes = 64 << 10
	// MaxSummary is how many characters of a summary are kept.
	MaxSummary = 500
	// latestTime is the year 5138. A time in milliseconds is past it, and so is refused and not misread.
	latestTime = 1e11
)

var (
	kinds    = []string{string(run.RunStart), string(run.RunStop), string(run.StepStart), string(run.StepStop)}
	statuses = []string{"running", "pass", "fail", "unknown"}
	// fieldNames stands in for a map, which cost more than all the rest of an event.
	fieldNames = [...]string{
		"session_id", "ts", "kind", "status", "step_key", "summary", "agent_id", "run_id", "slice", "stage", "phase", "workflow", "round", "result",
	}
)

// Posted is a valid event.
type Posted struct {
	api.Event
	result *run.Result
}

// fields reads an event's fields and keeps the first fault.
type fields struct {
	values [len(fieldNames)]gjson.Result
	fault  *api.Fault
}

// Parse checks an event and cuts it to size. It shares no memory with body.
func Parse(body []byte) (*Posted, *api.Fault) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if !json.Valid(body) {
		return nil, &api.Fault{Code: "bad_json", Message: "the body is not valid JSON"}
	}
	document := gjson.Parse(strings.ToValidUTF8(string(body), "\uFFFD"))
	if !document.IsObject() {
		return nil, &api.Fault{Code: "not_mapping", Message: "the body must be one JSON object"}
	}
	var f fields
	document.ForEach(func(name, value gjson.Result) bool {
		if i := slices.Index(fieldNames[:], name.Str); i >= 0 {
			f.values[i] = value
		}
		return true
	})
	p := &Posted{Event: api.Event{
		SessionID: f.text("session_id", true),
		Time:      f.time("ts"),
		Kind:      run.Kind(f.choice("kind", "bad_kind", kinds)),
		Status:    f.choice("status", "bad_status", statuses),
		StepKey:   f.text("step_key", true),
		Summary:   f.text("summary", true),
		AgentID:   f.text("agent_id", false),
		RunID:     f.text("run_id", false),
		Slice:     f.text("slice", false),
		Stage:     f.text("stage", false),
		Phase:     f.text("phase", false),
		Workflow:  f.text("workflow", false),
		Round:     f.round("round"),
	}}
	if strings.TrimSpace(p.SessionID) == "" {
		f.fail("empty", "session_id", "must not be blank")
	}
	if f.fault != nil {
		return nil, f.fault
	}
	if short := textutil.FirstRunes(p.Summary, MaxSummary); len(short) < len(p.Summary) {
		p.Summary, p.SummaryCut = strings.Clone(short), true
	}
	if result := f.value("result"); result.Type != gjson.Null {
		p.result = run.NewResult(result.Raw)
		p.result.Counts = tally.Read(result.Raw)
		p.Result, p.ResultCut = api.JSON(p.result.JSON), p.result.Cut
	}
	return p, nil
}

// DropResult keeps only the verdict of the event's result.
func (p *Posted) DropResult() {
	if p.result != nil {
		p.result.JSON, p.result.Cut = `""`, true
		p.Result, p.ResultCut = `""`, true
	}
}

// RunEvent gives the event in the form that the fold takes.
func (p *Posted) RunEvent() run.Event {
	event := run.Event{
		Kind: p.Kind, At: run.Millis(math.Round(p.Time * 1000)), Workflow: p.Workflow, AgentID: p.AgentID,
		Label: p.StepKey, Phase: p.Phase, Slice: p.Slice, Stage: p.Stage, Summary: p.Summary, Result: p.result,
	}
	if p.Round != nil {
		event.Round = *p.Round
	}
	switch {
	case p.Kind == run.RunStop && p.Status == "fail":
		event.Status = run.Failed
	case p.Kind == run.RunStop:
		event.Status = run.Completed
	case p.Status == "pass" || p.Status == "fail":
		event.Status = run.Status(p.Status)
	default:
		event.Status = run.Done
	}
	return event
}

func (f *fields) value(name string) gjson.Result { return f.values[slices.Index(fieldNames[:], name)] }

func (f *fields) fail(code, field, problem string) {
	if f.fault == nil {
		f.fault = &api.Fault{Code: code, Field: field, Message: field + " " + problem}
	}
}

func (f *fields) required(name string) gjson.Result {
	value := f.value(name)
	if !value.Exists() {
		f.fail("missing_field", name, "is required")
	}
	return value
}

func (f *fields) text(name string, required bool) string {
	value := f.value(name)
	if required {
		f.required(name)
	}
	if value.Type != gjson.String && (required || value.Type != gjson.Null) {
		f.fail("not_string", name, "must be a string")
	}
	return strings.Clone(value.Str)
}

func (f *fields) choice(name, code string, choices []string) string {
	i := slices.Index(choices, f.required(name).Str)
	if i < 0 {
		f.fail(code, name, "must be one of "+strings.Join(choices, ", "))
		return ""
	}
	return choices[i]
}

func (f *fields) time(name string) float64 {
	value := f.required(name)
	if value.Type != gjson.Number || value.Num < 0 || value.Num > latestTime {
		f.fail("bad_timestamp", name, "must be a number of seconds since the epoch")
	}
	return value.Num
}

func (f *fields) round(name string) *int {
	value := f.value(name)
	if value.Type == gjson.Null {
		return nil
	}
	if value.Type != gjson.Number || value.Num != math.Trunc(value.Num) || value.Num < 0 || value.Num > math.MaxInt32 {
		f.fail("bad_round", name, "must be a whole number, not below 0")
	}
	return new(int(value.Num))
}
