// Package textdiff compares texts line by line. It is pure.
package textdiff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Of compares two texts, and keeps a few lines around each change.
func Of(before, after string) api.Diff {
	const context = 3
	lines := Lines(Split(before), Split(after))
	kept := make([]bool, len(lines))
	for i, line := range lines {
		for near := max(0, i-context); line[0] != ' ' && near <= min(len(lines)-1, i+context); near++ {
			kept[near] = true
		}
	}
	diff := api.Diff{Hunks: []api.Hunk{}}
	hunk := api.Hunk{OldStart: 1, NewStart: 1}
	oldNext, newNext := 1, 1
	for i, line := range lines {
		if line[0] != '+' {
			oldNext++
		}
		if line[0] != '-' {
			newNext++
		}
		if kept[i] {
			hunk.Lines = append(hunk.Lines, line)
			continue
		}
		AddHunk(&diff, hunk)
		hunk = api.Hunk{OldStart: oldNext, NewStart: newNext}
	}
	AddHunk(&diff, hunk)
	return diff
}

// AddHunk adds a hunk to a diff and counts its lines. An empty one is left out.
func AddHunk(diff *api.Diff, hunk api.Hunk) {
	for _, line := range hunk.Lines {
		switch line[0] {
		case '+':
			diff.Added++
		case '-':
			diff.Removed++
		}
	}
	if len(hunk.Lines) > 0 {
		diff.Hunks = append(diff.Hunks, hunk)
	}
}

// Split returns the lines of a text without their ends, of either kind.
func Split(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// Lines returns all lines of two texts, each after its sign.
func Lines(before, after []string) (lines []string) {
	add := func(sign string, texts []string) {
		for _, text := range texts {
			lines = append(lines, sign+text)
		}
	}
	if len(before) == 0 {
		add("+", after)
		return lines
	}
	done := 0
	for _, edit := range lcs.DiffLines(before, after) {
		add(" ", before[done:edit.Start])
		add("-", before[edit.Start:edit.End])
		add("+", after[edit.ReplStart:edit.ReplEnd])
		done = edit.End
	}
	add(" ", before[done:])
	return lines
}

// Cut returns the start of a diff: as many whole lines as fit in limit bytes. The hunks that it is given stay as they are.
func Cut(diff api.Diff, limit int) api.Diff {
	hunks := diff.Hunks
	diff.Hunks = []api.Hunk{}
	for _, hunk := range hunks {
		kept := 0
		for _, line := range hunk.Lines {
			if limit -= len(line); limit < 0 {
				break
			}
			kept++
		}
		diff.Cut += len(hunk.Lines) - kept
		if hunk.Lines = hunk.Lines[:kept]; kept > 0 {
			diff.Hunks = append(diff.Hunks, hunk)
		}
	}
	return diff
}
