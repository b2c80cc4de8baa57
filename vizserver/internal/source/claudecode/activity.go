package claudecode

import (
	"cmp"
	"errors"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

var messageSeed = maphash.MakeSeed()

// transcript sums up an agent's transcript, which after /clear goes on in another session's folder.
type transcript struct {
	parts    []jsonl.Tail
	activity run.Activity
	prompt   promptFinder
	// counted holds each message's largest figures, by a hash of its id, as its rows repeat them.
	counted map[uint64]run.Tokens
	// calls have no result yet; answered counts those that do.
	calls        []openCall
	answered     int
	lastAnswered run.ToolCall
	interrupted  bool
	hasRows      bool
	skipped      int
	err          error
}

type openCall struct {
	id string
	run.ToolCall
}

// follow reads what was added to the files, and reports whether there was anything.
func (t *transcript) follow(paths []string) (changed bool) {
	for _, path := range paths {
		if !slices.ContainsFunc(t.parts, func(part jsonl.Tail) bool { return part.Path == path }) {
			t.parts = append(t.parts, jsonl.Tail{Path: path})
		}
	}
	t.err = nil
	for i := range t.parts {
		for r := range t.parts[i].NewRows() {
			t.hasRows = true
			changed = t.add(r.Text) || changed
		}
		err := t.parts[i].Err
		if errors.Is(err, jsonl.ErrRewritten) {
			*t = transcript{}
			t.follow(paths)
			return true
		}
		t.err = cmp.Or(t.err, err)
	}
	return changed
}

func (t *transcript) isEmpty() bool {
	return !t.hasRows
}

func (t *transcript) add(text string) bool {
	m, ok := parseMessage(text)
	if !ok {
		if !strings.HasSuffix(text, "}") {
			t.skipped++
		}
		return false
	}
	if t.prompt.isPrompt(&m) {
		t.activity.Prompt = strings.Clone(textutil.FirstBytes(unframe(textOf(m.content)), vizgraph.PromptBytes))
		t.activity.StartedAt = m.at
	}
	if m.at >= t.activity.LastAt {
		t.activity.LastAt, t.activity.Failure, t.activity.Fatal = m.at, "", false
	}
	if m.apiError {
		t.activity.Failure, t.activity.Fatal = textutil.OneLine(textOf(m.content), maxCause), true
	} else if m.assistant {
		t.count(&m)
	}
	m.eachBlock(func(kind string, block gjson.Result) { t.addBlock(&m, kind, block) })
	return true
}

func (t *transcript) addBlock(m *message, kind string, block gjson.Result) {
	switch {
	case kind == "tool_use":
		call := run.ToolCall{Name: shortCopy(block.Get("name").Str), Input: describeInput(block.Get("input")), Since: m.at}
		t.calls = append(t.calls, openCall{strings.Clone(block.Get("id").Str), call})
	case kind == "tool_result":
		id := block.Get("tool_use_id").Str
		t.answered++
		if i := slices.IndexFunc(t.calls, func(call openCall) bool { return call.id == id }); i >= 0 {
			t.lastAnswered = t.calls[i].ToolCall
			t.calls = slices.Delete(t.calls, i, i+1)
		}
	case kind == "text" && !m.assistant && strings.HasPrefix(textOf(block), interruption):
		t.interrupted, t.activity.Failure = true, "skipped by the user"
		if m.bySystem {
			t.activity.Failure = "ended by Claude Code, as it does when an agent stalls"
		}
	}
}

func (t *transcript) count(m *message) {
	if t.counted == nil {
		t.counted = map[uint64]run.Tokens{}
	}
	now, before := m.tokens(), run.Tokens{}
	if m.id != "" {
		key := maphash.String(messageSeed, m.id)
		before = t.counted[key]
		now = run.Tokens{
			Input: max(now.Input, before.Input), Output: max(now.Output, before.Output),
			CacheRead: max(now.CacheRead, before.CacheRead), CacheWrite: max(now.CacheWrite, before.CacheWrite),
		}
		t.counted[key] = now
	}
	added := now.Minus(before)
	if added.Total() == 0 {
		return
	}
	t.activity.Usage = run.AddUsage(t.activity.Usage, run.Usage{Model: m.model, Tokens: added})
	t.activity.Recent = slices.DeleteFunc(t.activity.Recent, func(s run.Sample) bool { return s.At < m.at-run.RateWindow })
	t.activity.Recent = append(t.activity.Recent, run.Sample{At: m.at, Tokens: added.Total()})
}

// snapshot returns the activity so far. An API error proves a death only for clients whose journal would not tell of one.
func (t *transcript) snapshot(journalTellsDeaths bool) *run.Activity {
	activity := t.activity
	activity.Usage, activity.Recent = slices.Clone(activity.Usage), slices.Clone(activity.Recent)
	activity.Fatal = activity.Fatal && !journalTellsDeaths
	if len(t.calls) > 0 {
		activity.Tool = new(t.calls[0].ToolCall)
	}
	return &activity
}
