package claudecode_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/replay"
)

type row = claudetest.Row

type folded struct {
	*claudecode.Reader
	run *run.Run
}

func (f *folded) readAll() {
	for _, update := range []source.Update{f.Poll(time.Now()), f.Count(f.Uncounted())} {
		if update.Reset {
			f.run = new(run.Run)
		}
		for i := range update.Events {
			f.run.Apply(&update.Events[i])
		}
	}
}

func read(config string) *folded {
	for id, sighting := range claudecode.Scan([]string{config}) {
		f := &folded{Reader: claudecode.NewReader(id, new(claudecode.Clients), nil)}
		f.Include(sighting.Sessions...)
		f.readAll()
		return f
	}
	return nil
}

func played(t *testing.T, name string) *folded {
	t.Helper()
	recording, err := replay.Open("../../../testdata/recordings/" + name + ".jsonl")
	is.New(t).NoErr(err)
	home := t.TempDir()
	is.New(t).NoErr(replay.NewPlayer(recording, home, replay.Options{}).End(t.Context()))
	return read(filepath.Join(home, ".claude"))
}

func TestEachMessageCountsOnceWithItsLargestFigures(t *testing.T) {
	r := claudetest.NewRun(t, t.TempDir(), "wf_1")
	r.Start("a0", "x")
	for _, part := range []struct {
		id     string
		output int
	}{{"m1", 1}, {"m1", 50}, {"m2", 7}, {"m1", 3}} {
		r.Append(r.Transcript("a0"), row{"type": "assistant", "message": row{"id": part.id, "model": "m", "usage": row{"input_tokens": 100, "output_tokens": part.output}}})
	}
	r.Append(r.Transcript("a0"), row{"type": "attachment", "message": row{"id": "m3", "usage": row{"input_tokens": 5}}})
	is.New(t).Equal(read(r.Config).run.Steps[0].Latest().Activity.Usage, []run.Usage{{Model: "m", Tokens: run.Tokens{Input: 200, Output: 57}}})
}

func TestDetails(t *testing.T) {
	is := is.New(t)
	thrown := played(t, "2.1.358/script-throws").Details()
	is.Equal(thrown.ErrorLine, 6)
	is.True(strings.HasSuffix(thrown.Resume, `resumeFromRunId: "wf_4e79d26b-409", args: {"files":["a.go","b.go","c.go"],"strict":true}})`))

	killed := played(t, "2.1.358/client-killed").Details()
	is.True(strings.HasPrefix(killed.Script, "export const meta"))
	is.True(strings.Contains(killed.Resume, `migrate-wf_7420e5b9-22c.js", resumeFromRunId`))
	is.Equal(string(killed.Args), `{"files":["a.go","b.go","c.go"]}`) // with no record, they come from the main transcript

	nested := played(t, "2.1.358/nested")
	is.Equal(nested.Details().Resume, "")
	bump := nested.StepDetails(nested.run.Steps[0].Latest().AgentID)
	is.True(strings.HasPrefix(bump.Prompt, "Bump the version.\n"))
	is.Equal(string(bump.Result), `"Finished."`)
	is.True(strings.Contains(bump.Worktree, "worktrees"))
}

func TestATranscriptGoesOnAfterClear(t *testing.T) {
	is := is.New(t)
	pages, _ := played(t, "2.1.358/cleared").Pages("a16d34bc326346494")
	page, err := pages.Before("", 10)
	is.NoErr(err)
	var kinds []api.EntryKind
	for _, entry := range page.Entries {
		kinds = append(kinds, entry.Kind)
	}
	is.Equal(kinds, []api.EntryKind{api.EntryUser, api.EntryPrompt, api.EntryText})
	is.Equal(page.Entries[1].Text, "Move b.go to the new API.")
}

func TestPagesCoverATranscriptInBothDirections(t *testing.T) {
	is, r := is.New(t), claudetest.NewRun(t, t.TempDir(), "wf_1")
	r.Start("a0", "x")
	long := strings.Repeat("権", 5000)
	for i := range 20 {
		id := fmt.Sprint("t", i)
		r.Append(r.Transcript("a0"), row{"type": "attachment"},
			claudetest.Message("assistant", id, []row{{"type": "text", "text": "Next."}, {"type": "tool_use", "id": id, "name": "Read", "input": row{"file_path": "a.go"}}}),
			claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": id, "content": []row{{"type": "text", "text": long}}}}))
	}
	r.Append(r.Transcript("a0"), `{"type":"assistant","message":{"content":"La`)
	pages, _ := read(r.Config).Pages("a0")
	var forward, backward []api.Entry
	newest, _ := pages.Before("", 7)
	for page := newest; ; page, _ = pages.Before(*page.Before, 7) {
		backward = slices.Concat(page.Entries, backward)
		if page.Before == nil {
			break
		}
	}
	for page := (api.Transcript{After: "0", More: true}); page.More; forward = append(forward, page.Entries...) {
		page, _ = pages.After(page.After, 7)
	}
	is.Equal(len(forward), 61)
	is.Equal(forward, backward)
	is.Equal(forward[60].Size, len(long))
	whole, err := pages.Entry(forward[60].ID)
	is.NoErr(err)
	is.Equal(whole.Text, long)

	r.Append(r.Transcript("a0"), "st.\"}}\n")
	added, err := pages.After(newest.After, 7)
	is.NoErr(err)
	is.Equal(added.Entries[0].Text, "Last.")
	_, err = pages.After("9.0", 7)
	is.True(errors.Is(err, source.ErrBadCursor))
}

// FuzzRows feeds the same bytes to the journal, a transcript and the record, whole and in two parts.
func FuzzRows(f *testing.F) {
	f.Add(`{"type":"started","key":"k","agentId":"a0","label":"x"}`+"\n"+`{"type":"result","key":"k","agentId":"a0","result":{"ok":true}}`+"\n", 70)
	f.Add(`{"type":"failed","key":"k"}`+"\r\n"+claudetest.JSON(claudetest.Message("assistant", "m", []row{{"type": "tool_use", "id": "t"}}))+"\n", 3)
	f.Add(`{"status":"failed","error":"workflow.js:1:1","workflowProgress":[{"type":"workflow_agent","agentId":"a0","state":"done"}]}`, 9)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		cut = min(max(cut, 0), len(text))
		r := claudetest.NewRun(t, t.TempDir(), "wf_1")
		r.Start("a0", "x")
		r.Write(r.Record(), text)
		r.Append(r.Journal(), text[:cut])
		r.Append(r.Transcript("a0"), text[:cut])
		followed := read(r.Config)
		r.Append(r.Journal(), text[cut:])
		r.Append(r.Transcript("a0"), text[cut:])
		followed.Recount()
		followed.readAll()
		cold := read(r.Config)
		cold.Details()
		cold.StepDetails("a0")
		pages, _ := cold.Pages("a0")
		_, err := pages.Before("", 5)
		is.New(t).NoErr(err)
		// A whole object at the end of the file is taken as a row, so only there can the two differ.
		if !strings.HasSuffix(strings.TrimSpace(text[:cut]), "}") {
			is.New(t).Equal(len(followed.run.Steps), len(cold.run.Steps))
		}
	})
}
