package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type object = claudetest.Row

func pagesOf(t testing.TB, rows ...object) Pages {
	t.Helper()
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(claudetest.JSON(row) + "\n")
	}
	return NewPages([]string{put(t, filepath.Join(t.TempDir(), "agent.jsonl"), text.String())})
}

func put(t testing.TB, path, text string) string {
	t.Helper()
	is := is.New(t)
	is.NoErr(os.MkdirAll(filepath.Dir(path), 0o700))
	is.NoErr(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// pagedAndWhole returns a transcript's first entry as a page has it, and as it is given on request.
func pagedAndWhole(t *testing.T, pages Pages) (paged, whole api.Entry) {
	t.Helper()
	is := is.New(t)
	page, err := pages.After("0", 1)
	is.NoErr(err)
	whole, err = pages.Entry(page.Entries[0].ID)
	is.NoErr(err)
	return page.Entries[0], whole
}

func TestEntriesSayWhatABlockIs(t *testing.T) {
	served := func(kind string, content any) object {
		return object{"type": kind + "_tool_result", "tool_use_id": "s", "content": content}
	}
	result := func(text string) api.Entry {
		return api.Entry{Kind: api.EntryToolResult, ToolID: "s", Server: true, Text: text}
	}
	failed, redacted := result("overloaded"), result("")
	failed.IsError, redacted.Redacted = true, true
	page := object{"type": "document", "source": object{"type": "text", "data": "Round half up."}}
	pdf := object{"type": "document", "source": object{"type": "base64", "data": "JVBERi0="}}
	for name, c := range map[string]struct {
		block object
		want  api.Entry
	}{
		"redacted thinking": {object{"type": "redacted_thinking", "data": "x"}, api.Entry{Kind: api.EntryThinking, Redacted: true}},
		"server call": {
			object{"type": "server_tool_use", "id": "s", "name": "web_search", "input": object{"query": "vat"}},
			api.Entry{Kind: api.EntryToolCall, ToolID: "s", Server: true, Tool: "web_search", Input: "vat", Text: `{"query":"vat"}`},
		},
		"search": {
			served("web_search", []object{{"type": "web_search_result", "title": "VAT", "url": "https://a.test", "encrypted_content": "x"}}),
			result("VAT\nhttps://a.test"),
		},
		"page":            {served("web_fetch", object{"type": "web_fetch_result", "url": "https://a.test", "content": page}), result("https://a.test\nRound half up.")},
		"pdf":             {served("web_fetch", object{"type": "web_fetch_result", "url": "https://a.test", "content": pdf}), result("https://a.test")},
		"program":         {served("code_execution", object{"type": "code_execution_result", "stdout": "1", "stderr": "oh"}), result("1\noh")},
		"advice":          {served("advisor", object{"type": "advisor_result", "text": "Use cents."}), result("Use cents.")},
		"redacted advice": {served("advisor", object{"type": "advisor_redacted_result", "encrypted_content": "x"}), redacted},
		"server error":    {served("advisor", object{"type": "advisor_tool_result_error", "error_code": "overloaded"}), failed},
		"unknown":         {object{"type": "hologram"}, api.Entry{Kind: api.EntryText, Text: "[hologram]"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := pagedAndWhole(t, pagesOf(t, claudetest.Message("assistant", "m", []object{c.block})))
			got.ID, got.At = "", 0
			is.New(t).Equal(got, c.want)
		})
	}
}

func TestAPageHasTheStartOfACommandOrADiffAndNoPicture(t *testing.T) {
	is := is.New(t)
	long := strings.Repeat("a line\n", 2000)

	paged, whole := pagedAndWhole(t, pagesOf(t, callRow("t", "Bash", object{"command": long})))
	is.Equal(*paged.Command, api.Excerpt{Text: long[:previewBytes], Size: len(long)})
	is.Equal(*whole.Command, api.Excerpt{Text: long})

	paged, whole = pagedAndWhole(t, pagesOf(t, callRow("t", "Edit", object{"file_path": "a", "old_string": "x\n", "new_string": long})))
	is.Equal([]int{paged.Diff.Added, paged.Diff.Removed, len(paged.Diff.Hunks[0].Lines) + paged.Diff.Cut}, []int{2000, 1, 2001})
	is.True(paged.Diff.Cut > 0)
	is.Equal(len(whole.Diff.Hunks[0].Lines), 2001)

	picture := object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": "AAAAAA=="}}
	paged, whole = pagedAndWhole(t, pagesOf(t, resultRow("t", []object{picture}, false)))
	is.Equal(paged.Text, "[image]")
	is.Equal(paged.Images, []api.TranscriptImage{{MediaType: "image/png", Size: 4}})
	is.Equal(whole.Images[0].Data, "AAAAAA==")
}

func TestSavedOutputIsReadOnlyWithinTheSession(t *testing.T) {
	project := t.TempDir()
	session, output := filepath.Join(project, "s1"), strings.Repeat("output\n", 2000)
	own := put(t, filepath.Join(session, "tool-results", "a.txt"), output)
	other := put(t, filepath.Join(project, "s2", "tool-results", "a.txt"), "of another session")
	put(t, filepath.Join(project, "s1-more", "a.txt"), "of another session")
	for link, to := range map[string]string{"file.txt": other, "folder": filepath.Dir(other), "up": "../../s2/tool-results"} {
		if err := os.Symlink(to, filepath.Join(session, "tool-results", link)); err != nil {
			t.Skip(err)
		}
	}
	outside := errNotInSession.Error()
	for path, fault := range map[string]string{
		own: "", "/before/the/move/s1/tool-results/a.txt": "", `C:\Users\a b\s1\tool-results\a.txt`: "",
		other: outside, project + "/s1-more/a.txt": outside, session + "/../s2/tool-results/a.txt": outside, session + "/" + other: outside,
		session + "/tool-results/file.txt": outside, session + "/tool-results/folder/a.txt": outside, session + "/tool-results/up/a.txt": outside,
		session + "/tool-results": outside, session + "/tool-results/b.txt": "the file is gone",
	} {
		notice := "<persisted-output>\nOutput too large (14KB). Full output saved to: " + path + "\n\nPreview (first 2KB):\nthe start\n...\n</persisted-output>"
		pages := pagesOf(t, resultRow("t", notice, false))
		pages.Sessions = []string{session}
		paged, whole := pagedAndWhole(t, pages)
		start, all := api.Excerpt{Text: output[:previewBytes], Size: len(output)}, api.Excerpt{Text: output}
		if fault != "" {
			start, all = api.Excerpt{Text: "the start"}, api.Excerpt{Text: "the start"}
		}
		if *paged.Saved != (api.SavedOutput{Excerpt: start, Path: path, Fault: fault}) || whole.Saved.Excerpt != all || whole.Text != notice {
			t.Errorf("%s gives %.40q, with the fault %q", path, whole.Saved.Text, whole.Saved.Fault)
		}
	}
}

func TestFailedCallsAreThoseThatPagesShow(t *testing.T) {
	is := is.New(t)
	serverError := object{"type": "advisor_tool_result", "tool_use_id": "s", "content": object{"type": "advisor_tool_result_error"}}
	pages := pagesOf(t,
		resultRow("a", "no", true), resultRow("b", `{"is_error":true}`, false), resultRow("c", "", true),
		claudetest.Message("assistant", "m", []object{{"type": "thinking"}, serverError}),
	)
	all, err := pages.All()
	is.NoErr(err)
	is.Equal(pages.FailedCalls().Entries, []string{all.Entries[0].ID, all.Entries[2].ID, all.Entries[3].ID})
}

func TestAnEarlierPageKeepsResultsWithTheirCalls(t *testing.T) {
	is := is.New(t)
	pages := pagesOf(t,
		callRow("a", "Read", nil), resultRow("a", "", false),
		callRow("b", "Read", nil), callRow("c", "Read", nil), resultRow("b", "", false), resultRow("c", "", false), callRow("d", "Read", nil),
	)
	page, err := pages.Before("", 4)
	is.NoErr(err)
	is.Equal(len(page.Entries), 5)
	page, err = pages.Before(page.Entries[0].ID, 4)
	is.NoErr(err)
	is.Equal(len(page.Entries), 2) // an entry's id is a cursor
}

func BenchmarkPages(b *testing.B) {
	var rows []object
	for i := range 1000 {
		edit := object{"file_path": "a", "old_string": strings.Repeat("old\nsame\n", 20), "new_string": strings.Repeat("new\nsame\n", 20)}
		rows = append(rows, callRow("t", "Edit", edit), resultRow("t", strings.Repeat("output\n", 1000), i%100 == 0))
	}
	pages := pagesOf(b, rows...)
	b.Run("newest", func(b *testing.B) {
		for b.Loop() {
			if _, err := pages.Before("", 50); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("failed calls", func(b *testing.B) {
		for b.Loop() {
			pages.FailedCalls()
		}
	})
}
