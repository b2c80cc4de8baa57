package hub_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

const (
	created = "File created successfully"
	updated = "The file has been updated successfully."
)

func writeAt(second int, path, content, output string) []any {
	return callAt(second, "Write", claudetest.Row{"file_path": path, "content": content}, output)
}

func editAt(second int, path, before, after, output string) []any {
	return callAt(second, "Edit", claudetest.Row{"file_path": path, "old_string": before, "new_string": after}, output)
}

func readFirst(output string) []any {
	return callAt(1, "Read", claudetest.Row{"file_path": "f"}, output)
}

func bashAt(second int, command, output string) []any {
	return callAt(second, "Bash", claudetest.Row{"command": command}, output)
}

func filesOf(t *testing.T, r *claudetest.Run, query transcript.ChangesQuery) api.Files {
	t.Helper()
	found, err := coldHub(t, r.Config).Find(r.ID)
	is.New(t).NoErr(err)
	files, err := found.Files(t.Context(), query)
	is.New(t).NoErr(err)
	return files
}

// describe puts each file in a few words.
func describe(files api.Files) string {
	var lines []string
	for _, file := range files.Files {
		words := []string{fmt.Sprintf("%s %v +%s -%s", filepath.Base(file.Path), file.Agents, encode(file.Added), encode(file.Removed))}
		for i, mark := range []string{"at least", "overlap", "dead", "inferred"} {
			if []bool{file.AtLeast, file.Overlap, file.Dead, file.Inferred}[i] {
				words = append(words, mark)
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "; ")
}

func TestLinesAreCountedOnlyAsFarAsTheyAreKnown(t *testing.T) {
	everywhere := callAt(2, "Edit", claudetest.Row{"file_path": "f", "old_string": "x", "new_string": "y", "replace_all": true}, updated)
	overwrite := writeAt(9, "/shop/f", "a\nnew\n", updated)
	for name, c := range map[string]struct {
		rows []any
		want string
	}{
		"a new file":           {writeAt(1, "f", "a\r\nb", created), "f [a] +2 -0"},
		"failed or refused":    {slices.Concat(editAt(1, "f", "a", "b", "!not found"), writeAt(2, "f", "a", "!denied")), ""},
		"unanswered":           {writeAt(1, "f", "a", created)[:1], ""},
		"over unknown text":    {overwrite, "f [a] +2 -null"},
		"over what was read":   {slices.Concat(readFirst("1\ta\n2\tb\n3\tc\n4\t"), overwrite), "f [a] +1 -2"},
		"an old client's read": {slices.Concat(readFirst("     1→a\n     2→b\n\n<system-reminder>Mind.</system-reminder>"), overwrite), "f [a] +1 -1"},
		"a read that was cut":  {slices.Concat(readFirst("1\ta\n\n<system-reminder>Truncated.</system-reminder>"), overwrite), "f [a] +2 -null"},
		"a read of a part":     {slices.Concat(callAt(1, "Read", claudetest.Row{"file_path": "f", "limit": 1}, "1\ta"), overwrite), "f [a] +2 -null"},
		"over its own write":   {slices.Concat(writeAt(1, "f", "a\nb\n", created), overwrite), "f [a] +3 -1"},
		"changed by others":    {slices.Concat(readFirst("1\tb"), editAt(2, "f", "b", "a", "It had been modified on disk"), overwrite), "f [a] +3 -null"},
		"changed by the shell": {slices.Concat(readFirst("1\ta"), bashAt(2, "date >> f", ""), overwrite), "f [a] +2 -null; f [a] +null -null inferred"},
		"unknown matches":      {everywhere, "f [a] +1 -1 at least"},
		"known matches":        {slices.Concat(readFirst("1\tx\n2\t-\n3\tx"), everywhere), "f [a] +2 -2"},
		"a refused command":    {bashAt(1, "rm f; ls", "!This needs approval"), ""},
		"a failed command":     {bashAt(1, "rm f; rm g", "!Exit code 1"), "f [a] +null -null inferred"},
	} {
		r := claudetest.NewRun(t, newConfig(t), "wf_1")
		addAgent(r, "a", "ok", c.rows...)
		if got := describe(filesOf(t, r, transcript.ChangesQuery{})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOverlapAndDeadAttempts(t *testing.T) {
	is := is.New(t)
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	edit := func(second int, path string) []any { return editAt(second, path, "a", "b", updated) }
	addAgent(r, "first", "ok", slices.Concat(edit(1, "log"), edit(2, "/tree1/own"), edit(3, "tried"), edit(10, "later"))...)
	addAgent(r, "second", "ok", slices.Concat(edit(4, "/tree2/own"), editAt(5, "tried", "a", "b", "!no"), callAt(6, "Skill", nil, "done"), bashAt(7, "touch later", ""))...)
	addFork(r, "second", "fork", edit(6, "./log")...)
	addAgent(r, "dies", nil, slices.Concat(edit(11, "log"), edit(12, "later"))...)
	r.Append(r.Journal(), claudetest.Row{"type": "failed", "key": "dies", "agentId": "dies"})
	addAgent(r, "silent", "ok")

	files := filesOf(t, r, transcript.ChangesQuery{})
	is.Equal(describe(files), "later [first dies] +2 -2 dead; log [first second dies] +3 -3 overlap dead; tried [first] +1 -1; "+
		"own [first] +1 -1; own [second] +1 -1; later [second] +null -null inferred")
	is.Equal(files.Unread, 1)
	is.True(!strings.Contains(string(encode(files)), `"diff"`) && !strings.Contains(string(encode(files)), "touch"))
	path := filepath.FromSlash("/shop/log")
	is.Equal(*viewWithTokens(t, coldHub(t, r.Config), r.ID).Overlaps, api.Overlaps{Count: 1, Files: []api.Overlap{{Path: path, Agents: 2}}})

	one := filesOf(t, r, transcript.ChangesQuery{Path: path, Diffs: true}).Files
	is.Equal(len(one), 1)
	forked := one[0].Changes[1]
	is.Equal([]any{forked.AgentID, forked.Step, forked.Overlap, forked.Dead}, []any{"fork", 1, true, false})
	is.Equal(forked.Diff.Hunks[0].Lines, []string{"-a", "+b"})
}

func TestOverlapShowsWhileTheRunIsLive(t *testing.T) {
	is := is.New(t)
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	r.Own(nil)
	addAgent(r, "slow", nil, editAt(1, "log", "a", "b", updated)...)
	second := editAt(50, "log", "b", "c", updated)
	addAgent(r, "quick", nil, second[0])
	h := liveHub(t, r.Config)
	is.Equal(viewWithTokens(t, h, r.ID).Overlaps, nil)
	open := openPage(t, h, r.ID)
	r.Append(r.Transcript("quick"), second[1])
	eventually(t, func() error {
		if open.catchUp(); open.run == nil || open.run.Overlaps == nil {
			return fmt.Errorf("no overlap in %s", encode(open.run))
		}
		return nil
	})
}

// The diffs of a file, applied one after the other by their line numbers, must give its last text.
func TestDiffsRebuildTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var lines []string
	for n := range 40 {
		lines = append(lines, fmt.Sprintf("<%d>", n))
	}
	rows := writeAt(0, "f", strings.Join(lines, "\n")+"\n", created)
	for second := 1; second < 60; second++ {
		at, before := random.IntN(len(lines)), slices.Clone(lines)
		lines = slices.Replace(lines, at, at+1, []string{fmt.Sprintf("<a%d>", second), fmt.Sprintf("<b%d>", second)}[random.IntN(2):]...)
		if random.IntN(3) > 0 {
			rows = append(rows, editAt(second, "f", before[at], strings.Join(lines[at:at+1+len(lines)-len(before)], "\n"), updated)...)
			continue
		}
		gone := random.IntN(len(lines))
		lines = slices.Delete(lines, gone, gone+1)
		rows = append(rows, writeAt(second, "f", strings.Join(lines, "\n")+"\n", updated)...)
	}
	r := claudetest.NewRun(t, newConfig(t), "wf_1")
	addAgent(r, "a", "ok", rows...)
	file := filesOf(t, r, transcript.ChangesQuery{Diffs: true}).Files[0]
	var rebuilt []string
	for _, change := range file.Changes {
		for _, hunk := range change.Diff.Hunks {
			at := hunk.NewStart - 1
			for _, line := range hunk.Lines {
				if line[0] == '+' {
					rebuilt = slices.Insert(rebuilt, at, line[1:])
				}
				is.New(t).Equal(rebuilt[at], line[1:])
				if line[0] == '-' {
					rebuilt = slices.Delete(rebuilt, at, at+1)
				} else {
					at++
				}
			}
		}
	}
	is.New(t).Equal(rebuilt, lines)
	is.New(t).Equal(*file.Added-*file.Removed, len(lines))
}
