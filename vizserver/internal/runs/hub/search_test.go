package hub_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// rowAt returns a message with one block, written some seconds after a fixed time.
func rowAt(second int, role string, block claudetest.Row) claudetest.Row {
	row := claudetest.Message(role, fmt.Sprint("m", second), []any{block})
	row["timestamp"], row["cwd"] = time.Unix(1_700_000_000+int64(second), 0).UTC().Format(time.RFC3339), filepath.FromSlash("/shop")
	return row
}

func saidAt(second int, text string) claudetest.Row {
	return rowAt(second, "assistant", claudetest.Row{"type": "text", "text": text})
}

// callAt returns a tool's call and its result. An output that starts with "!" is an error.
func callAt(second int, tool string, input claudetest.Row, output string) []any {
	id := fmt.Sprint("call", second)
	output, failed := strings.CutPrefix(output, "!")
	return []any{
		rowAt(second, "assistant", claudetest.Row{"type": "tool_use", "id": id, "name": tool, "input": input}),
		rowAt(second, "user", claudetest.Row{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}),
	}
}

// addAgent adds an agent that returned a result, with just the given rows as its transcript.
func addAgent(r *claudetest.Run, agent string, result any, rows ...any) {
	r.Append(r.Journal(), claudetest.Row{"type": "started", "key": agent, "agentId": agent, "label": "do " + agent})
	if result != nil {
		r.Append(r.Journal(), claudetest.Row{"type": "result", "key": agent, "agentId": agent, "result": result})
	}
	if len(rows) > 0 {
		r.Append(r.Transcript(agent), rows...)
	}
}

func addFork(r *claudetest.Run, parent, fork string, rows ...any) {
	path := filepath.Join(r.Session, "subagents", "agent-"+fork)
	r.Write(path+".meta.json", claudetest.JSON(claudetest.Row{"parentAgentId": parent}))
	r.Append(path+".jsonl", rows...)
}

func searchFor(t *testing.T, text string) (search hub.Search) {
	t.Helper()
	var err error
	search.Phrase, err = phrase.New(text)
	is.New(t).NoErr(err)
	return search
}

func hitsOf(t *testing.T, h *hub.Hub, search hub.Search) (hits []string) {
	t.Helper()
	found, err := h.SearchAll(t.Context(), search)
	is.New(t).NoErr(err)
	for _, hit := range found.Hits {
		hits = append(hits, fmt.Sprintf("%s, %s, %s: %s", hit.Label, hit.AgentID, hit.Kind, hit.Text))
	}
	if found.More {
		hits = append(hits, "more")
	}
	return hits
}

func TestSearchFindsWhatAPersonWouldRead(t *testing.T) {
	is := is.New(t)
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	addAgent(r, "a", "ok", slices.Concat(
		[]any{saidAt(1, `I try "Äpfel"`), claudetest.Row{"type": "attachment", "attachment": claudetest.Row{"text": `"äpfel"`}}},
		callAt(5, "Bash", claudetest.Row{"command": `grep "äpfel" x`}, "!no\n\"ÄPFEL\" here"),
	)...)
	addFork(r, "a", "fork", saidAt(3, `forked "äpfel"`))
	addAgent(r, "b", claudetest.Row{"fruit": `ripe "äpfel"`})
	r.End("completed", claudetest.Row{"result": claudetest.Row{"summary": `pears and "äpfel"`}})
	h := coldHub(t, r.Config)

	is.Equal(hitsOf(t, h, searchFor(t, `"äpfel"`)), []string{
		`do a, a, tool_result: "ÄPFEL" here`, `do a, a, tool_call: grep "äpfel" x`,
		`do a, fork, text: forked "äpfel"`, `do a, a, text: I try "Äpfel"`, `do b, b, result: ripe "äpfel"`,
	})
	is.Equal(hitsOf(t, h, searchFor(t, "pears")), []string{`, , result: pears and "äpfel"`})
	is.Equal(hitsOf(t, h, searchFor(t, "bash")), []string{`do a, a, tool_call: Bash grep "äpfel" x`})
	for _, unread := range []string{"command", "fruit", "tool_use", "assistant", `\"`, `no\n`} {
		is.Equal(hitsOf(t, h, searchFor(t, unread)), nil)
	}

	found, err := h.SearchAll(t.Context(), searchFor(t, "here"))
	is.NoErr(err)
	opened, err := h.Find(found.Hits[0].Run)
	is.NoErr(err)
	pages, err := opened.Transcript(found.Hits[0].AgentID)
	is.NoErr(err)
	entry, err := pages.Entry(found.Hits[0].Entry)
	is.NoErr(err)
	is.Equal(entry.Text, "no\n\"ÄPFEL\" here")
}

func TestSearchReadsOutputThatWasSavedAside(t *testing.T) {
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	inside, outside := filepath.Join(r.Session, "tool-results", "a.txt"), filepath.Join(r.Config, "b.txt")
	var rows []any
	for i, path := range []string{inside, outside} {
		r.Write(path, "start\nneedle in "+filepath.Base(path))
		notice := "<persisted-output>\nOutput too large. Full output saved to: " + path + "\n\nPreview:\nstart\n...\n</persisted-output>"
		rows = append(rows, callAt(i, "Bash", claudetest.Row{"command": "make"}, notice)...)
		// Some clients write the folder before the message, however long it is.
		rows[len(rows)-1].(claudetest.Row)["cwd"] = strings.Repeat("/deep", 200)
	}
	addAgent(r, "a", "ok", rows...)
	is.New(t).Equal(hitsOf(t, coldHub(t, r.Config), searchFor(t, "needle")), []string{"do a, a, tool_result: needle in a.txt"})
}

func TestSearchPassesOverColourCodes(t *testing.T) {
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	addAgent(r, "a", "ok", callAt(1, "Bash", claudetest.Row{"command": "make"}, "\x1b[1;31merror\x1b[m\x1b[K: no \x1b[1mtypes\x1b[0m \x1b[2J")...)
	for sought, hits := range map[string]int{"error: no types": 1, "error:": 1, "31m": 0, "[2J": 1} {
		is.New(t).Equal(len(hitsOf(t, coldHub(t, r.Config), searchFor(t, sought))), hits)
	}
}

func TestAClosedRunIsFoundByAnyOneOfItsFiles(t *testing.T) {
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	addAgent(r, "a", "ok", saidAt(1, "in a transcript"))
	addAgent(r, "b", "in the journal")
	addFork(r, "a", "fork", saidAt(2, "in a fork"))
	addFork(r, "fork", "deeper", saidAt(3, "in its fork"))
	addFork(r, "stranger", "foreign", saidAt(4, "in another run"))
	r.End("completed", claudetest.Row{"result": "in the record"})
	for sought, hits := range map[string]int{"a transcript": 1, "the journal": 1, "a fork": 1, "its fork": 1, "the record": 1, "another run": 0} {
		if got := hitsOf(t, coldHub(t, r.Config), searchFor(t, sought)); len(got) != hits {
			t.Errorf("%q gives %q", sought, got)
		}
	}
}

func TestAHitHasItsStepsNameInPlaceOfAPromptsStart(t *testing.T) {
	const start = "You are a careful reviewer of a large code base, who reports"
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	for i, agent := range []string{"a", "b"} {
		r.Append(r.Journal(), claudetest.Row{"type": "started", "key": agent, "agentId": agent, "label": start})
		r.Append(r.Transcript(agent), rowAt(i, "user", claudetest.Row{"type": "text", "text": start + " every fault. File: " + agent + ".go"}))
	}
	search := searchFor(t, "b.go")
	search.Labelled = true
	found, err := coldHub(t, r.Config).SearchAll(t.Context(), search)
	is.New(t).NoErr(err)
	if len(found.Hits) != 1 || !strings.HasSuffix(found.Hits[0].Label, "b.go") {
		t.Errorf("the hits are %+v", found.Hits)
	}
}

func TestALimitKeepsTheFirstHitsInEitherOrder(t *testing.T) {
	is := is.New(t)
	config := newConfig(t)
	for _, n := range []int{2, 0, 1} {
		r := claudetest.NewRun(t, config, fmt.Sprint("wf_", n))
		for agent := range 5 {
			var rows []any
			for turn := range 4 {
				second := 100*n + (7*agent+5*turn)%23
				// A field of the tool's own must not be taken for the row's time.
				input := claudetest.Row{"timestamp": []string{"2001-01-01T00:00:00Z", "2099-01-01T00:00:00Z"}[turn%2], "text": fmt.Sprint("needle ", second)}
				rows = append(rows, callAt(second, "Log", input, "ok")...)
			}
			addAgent(r, fmt.Sprint("a", agent), "ok", rows...)
		}
	}
	for _, oldest := range []bool{false, true} {
		search := searchFor(t, "needle")
		search.Oldest = oldest
		all := hitsOf(t, coldHub(t, config), search)
		is.Equal(len(all), 60)
		is.Equal(strings.HasSuffix(all[0], "needle 0"), oldest)
		for _, search.Limit = range []int{1, 3, 20, 21, 59} {
			is.Equal(hitsOf(t, coldHub(t, config), search), append(all[:search.Limit:search.Limit], "more"))
		}
		search.Limit = 60
		is.Equal(hitsOf(t, coldHub(t, config), search), all)
	}
}

func TestSearchStopsWhenCancelledAndCountsWhatItCannotRead(t *testing.T) {
	is := is.New(t)
	config := newConfig(t)
	for n := range 3 {
		r := claudetest.NewRun(t, config, fmt.Sprint("wf_", n))
		addAgent(r, "a", "ok", saidAt(n, "needle"))
		addAgent(r, "b", "ok")
		is.NoErr(os.Mkdir(r.Transcript("b"), 0o700))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports []api.Found
	err := coldHub(t, config).Search(ctx, searchFor(t, "needle"), func(found api.Found) error {
		reports = append(reports, found)
		cancel()
		return nil
	})
	is.True(errors.Is(err, context.Canceled))
	is.Equal(len(reports), 1)
	is.Equal(reports[0].Hits[0].Run, "wf_2")
	is.Equal(reports[0].Unreadable, 1)
}

func TestSearchingAClosedRunLeavesItsResultsToBeJudged(t *testing.T) {
	is := is.New(t)
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	addAgent(r, "a", claudetest.Row{"verdict": "fail"}, saidAt(1, "a needle"))
	addAgent(r, "b", claudetest.Row{"verdict": "pass", "note": "no needle"})
	r.End("completed", nil)
	h := coldHub(t, r.Config)
	whileClosed := hitsOf(t, h, searchFor(t, "needle"))
	is.Equal(len(whileClosed), 2)

	opened, err := h.Find("wf_1")
	is.NoErr(err)
	shown, err := opened.View()
	is.NoErr(err)
	is.Equal(string(shown.Steps[0].Status), "fail")
	is.Equal(hitsOf(t, h, searchFor(t, "needle")), whileClosed)
}
