package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const inferredTitle = "Inferred from shell commands"

// Files draws the edited files as one table, and those that shell commands seem to have changed as another.
func (s Screen) Files(files []api.ChangedFile) (lines []string) {
	columns := []column{
		{title: "FILE"}, {title: "ADDED", right: true}, {title: "REMOVED", right: true}, {title: "NOTE", least: len("overlap, attempt died")}, {title: "BY", least: 10, optional: true},
	}
	var edited, inferred [][]cell
	for i := range files {
		file := &files[i]
		by := digest.Authors(file)
		if len(by) > 1 {
			by[0] = textutil.Count(len(by), "step") + ": " + by[0]
		}
		added, removed := lineCounts(file.LineCounts)
		if file.Inferred {
			inferred = append(inferred, []cell{s.fileName(file), {}, {}, fileNote(file), text(strings.Join(by, ", "))})
		} else {
			edited = append(edited, []cell{s.fileName(file), added, removed, fileNote(file), text(strings.Join(by, ", "))})
		}
	}
	if edited != nil {
		lines = s.table(columns, edited)
	}
	if edited != nil && inferred != nil {
		lines = append(lines, "")
	}
	if inferred != nil {
		lines = slices.Concat(lines, []string{s.line(styled(bold, inferredTitle))}, s.table(columns, inferred))
	}
	return lines
}

// fileName drops the start of a name that would leave a terminal no room for its authors, as its end says more.
func (s Screen) fileName(file *api.ChangedFile) cell {
	name := text(file.Name)
	if excess := name.width() - s.Width*2/5; excess > 0 && !s.IsPipe() {
		_, rest := textutil.SplitColumns(name.text, excess+1)
		name.text = "…" + rest
	}
	return name
}

func lineCounts(counts api.LineCounts) (added, removed cell) {
	spell := func(sign string, count *int) string {
		switch {
		case count == nil:
			return sign + "?"
		case counts.AtLeast:
			return sign + "≥" + strconv.Itoa(*count)
		default:
			return sign + strconv.Itoa(*count)
		}
	}
	return styled(green, spell("+", counts.Added)), styled(red, spell("-", counts.Removed))
}

func fileNote(file *api.ChangedFile) cell {
	var action string
	if file.Inferred {
		action = string(file.Changes[len(file.Changes)-1].Action)
	} else if file.Created {
		action = "new"
	}
	return warnings(file.Overlap, file.Dead, action)
}

func warnings(overlap, dead bool, other string) cell {
	look, notes := faint, []string{}
	if overlap {
		look, notes = yellow, append(notes, "overlap")
	}
	if dead {
		look, notes = red, append(notes, "attempt died")
	}
	return styled(look, digest.Join(", ", append(notes, other)...))
}

// Diffs draws every change of every file. Lines of a file are never cut.
func (s Screen) Diffs(files []api.ChangedFile, now time.Time) (lines []string) {
	for i := range files {
		file := &files[i]
		if i > 0 {
			lines = append(lines, "")
		}
		if file.Inferred && (i == 0 || !files[i-1].Inferred) {
			lines = append(lines, s.line(styled(bold, inferredTitle)), "")
		}
		lines = append(lines, s.uncut(bold, file.Name))
		for j := range file.Changes {
			lines = append(lines, s.change(&file.Changes[j], now)...)
		}
	}
	return lines
}

func (s Screen) change(change *api.FileChange, now time.Time) []string {
	head := []cell{text(string(change.Action)), gap(1)}
	if change.Diff != nil {
		added, removed := lineCounts(change.LineCounts)
		head = append(head, added, gap(1), removed, gap(1))
	}
	note := warnings(change.Overlap, change.Dead, digest.Join(" ", s.moment(change.At, now), change.AgentID))
	lines := []string{s.line(append(head, gap(1), note, gap(gutter), styled(cyan, change.Label))...)}
	for line := range strings.Lines(change.Command) {
		lines = append(lines, s.uncut(faint, "  "+strings.TrimRight(line, "\r\n")))
	}
	if change.Diff == nil {
		return lines
	}
	return append(lines, s.hunks(change.Diff)...)
}

func (s Screen) hunks(diff *api.Diff) (lines []string) {
	for _, hunk := range diff.Hunks {
		lines = append(lines, s.uncut(cyan, hunkHead(hunk)))
		for _, line := range hunk.Lines {
			lines = append(lines, s.uncut(map[byte]style{'+': green, '-': red}[line[0]], line))
		}
	}
	return lines
}

func hunkHead(hunk api.Hunk) string {
	if hunk.NewStart == 0 {
		return "@@"
	}
	before, after := 0, 0
	for _, line := range hunk.Lines {
		if line[0] != '+' {
			before++
		}
		if line[0] != '-' {
			after++
		}
	}
	if hunk.OldStart == 0 {
		return fmt.Sprintf("@@ +%d,%d @@", hunk.NewStart, after)
	}
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", hunk.OldStart, before, hunk.NewStart, after)
}

// uncut draws one line with its tabs and spaces as they are, however long it is.
func (s Screen) uncut(look style, line string) string {
	parts := strings.Split(line, "\t")
	for i, part := range parts {
		parts[i] = textutil.Printable(strings.ReplaceAll(part, "\n", " "))
	}
	return Screen{Colour: s.Colour}.line(cell{strings.Join(parts, "\t"), look})
}
