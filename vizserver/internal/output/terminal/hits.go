package terminal

import (
	"cmp"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Hits draws the hits of whole runs: on a terminal under their run and agent, and in a pipe each on one line.
func (s Screen) Hits(hits []api.Hit, sought *phrase.Phrase, now time.Time) (lines []string) {
	var last api.Hit
	for _, hit := range hits {
		when, kind := s.moment(hit.At, now), hitKind(&hit)
		if s.IsPipe() {
			lines = append(lines, s.line(
				text(hit.Run), gap(gutter), text(cmp.Or(hit.AgentID, "-")), gap(gutter), text(cmp.Or(when, "-")), gap(gutter),
				text(string(hit.Kind)), gap(gutter), text(hit.Text),
			))
			continue
		}
		if hit.Run != last.Run {
			lines = append(lines, s.line(styled(bold, hit.Workflow), gap(gutter), styled(faint, hit.Run)))
		}
		if hit.AgentID+hit.Label != "" && (hit.Run != last.Run || hit.AgentID != last.AgentID || hit.Label != last.Label) {
			lines = append(lines, s.line(gap(2), styled(cyan, hit.Label), gap(gutter), styled(faint, hit.AgentID)))
		}
		const kindWidth = 8
		head := []cell{gap(4), styled(faint, when), gap(gutter), styled(faint, kind), gap(max(1, kindWidth+1-len(kind)))}
		room := s.Width
		for _, c := range head {
			room -= c.width()
		}
		lines, last = append(lines, s.line(append(head, marked(text(hit.Text).text, sought, room)...)...)), hit
	}
	return lines
}

func hitKind(hit *api.Hit) string {
	switch hit.Kind {
	case api.EntryToolCall:
		return hit.Tool
	case api.EntryToolResult:
		return "output"
	case api.EntryText:
		return "said"
	case api.EntryUser:
		return "told"
	default:
		return string(hit.Kind)
	}
}

// marked sets off the match in a printable line, and drops enough of the line's start for the match to fit in some columns.
func marked(line string, sought *phrase.Phrase, columns int) []cell {
	start, end, found := sought.Find(line)
	if !found {
		return []cell{{text: line}}
	}
	before, match := cell{text: line[:start]}, cell{line[start:end], bold + ";" + yellow}
	if excess := min(before.width(), before.width()+match.width()-columns*2/3); excess > 0 {
		_, rest := textutil.SplitColumns(before.text, excess)
		before.text = "…" + strings.TrimLeft(rest, " ")
	}
	return []cell{before, match, {text: line[end:]}}
}
