package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// The room, in bytes, of the whole summary and of its parts. GitHub takes 65,536 characters in a comment, and a job
// may want to add some. Results get what the other parts leave.
const (
	summaryRoom  = 60_000
	troublesRoom = 12_000
	phasesRoom   = 4_000
	graphRoom    = 30_000
	returnedRoom = 8_000
	// wordsRoom is kept for the headings and notes that are not measured.
	wordsRoom = 1_000
	// mostEdges is the most that Mermaid draws unless it is told otherwise, which GitHub does not.
	mostEdges = 500
)

// summary is a run as Markdown for a pull request or a job's summary.
type summary struct {
	*hub.Snapshot
	end     run.End
	outline *outline
	names   *names
	// withResults lets out the texts that agents and the script computed.
	withResults bool
}

func exportMarkdown(found *hub.Run, snapshot *hub.Snapshot, withResults bool) (data []byte, err error) {
	if snapshot.Run.Status == api.Preview || snapshot.Plan == nil {
		return nil, &api.Fault{Code: "no_run", Message: "only a run has a summary; export a preview as Mermaid"}
	}
	if snapshot.Details, err = found.Details(); err != nil {
		return nil, err
	}
	end, err := found.End()
	if err != nil {
		return nil, err
	}
	return encodeMarkdown(snapshot, end, withResults, time.Now())
}

func encodeMarkdown(snapshot *hub.Snapshot, end run.End, withResults bool, now time.Time) ([]byte, error) {
	r, script := &snapshot.Run, snapshot.Details.Script
	if r.GraphSource == graphs.SourceScript {
		// The graph has the script's names already.
		script = ""
	}
	s := &summary{snapshot, end, newOutline(r, snapshot.Plan, script), newNames(r, snapshot.Plan, script), withResults}
	graph, err := s.graph()
	if err != nil {
		return nil, err
	}
	text := digest.Join("\n", s.heading(), s.figures(now), enclose("#### What went wrong\n\n", fit(s.troubles(), troublesRoom, "line"), ""), graph, s.phases())
	if withResults {
		text = digest.Join("\n", text, s.results(summaryRoom-wordsRoom-len(text)))
	}
	return []byte(text + "\n" + s.footer()), nil
}

func (s *summary) heading() string {
	return "### " + cmp.Or(code(s.Run.Name), "Workflow") + ": " + s.outline.StatusText + "\n"
}

func (s *summary) figures(now time.Time) string {
	const unknown = "unknown"
	r := &s.Run
	took := digest.RunTook(&r.Summary, now)
	if took != "" && r.Status == run.Running {
		took += " so far"
	}
	titles := []string{"Time", "Cost", "Tokens", "Agents"}
	cells := []string{
		cmp.Or(took, unknown), cmp.Or(dollars(r.Cost), unknown), cmp.Or(digest.Tokens(r.Tokens, r.TokensAtLeast), unknown), cmp.Or(digest.Counts(r.Counts), "none"),
	}
	if verdict := s.choose(s.outline.Verdict, r.Verdict); verdict != "" {
		titles, cells = append(titles, "Verdict"), append(cells, code(verdict))
	}
	return tableHead(titles...) + tableRow(cells...)
}

// dollars can start with "<", which must not open a tag.
func dollars(cost api.Cost) string { return strings.ReplaceAll(digest.Dollars(cost), "<", "&lt;") }

// choose gives a text of the run only if results were asked for, and otherwise its stand-in.
func (s *summary) choose(standIn, computed string) string {
	if s.withResults {
		return computed
	}
	return standIn
}

func (s *summary) graph() (string, error) {
	chart, err := encodeMermaid(s.outline)
	if len(chart) > graphRoom || len(s.Run.Graph.Edges) > mostEdges {
		return "The graph is too large to draw here.\n", err
	}
	return codeBlock("mermaid", string(chart)), err
}

func (s *summary) phases() string {
	if len(s.Run.Phases) < 2 {
		return ""
	}
	rows := make([]string, len(s.Run.Phases))
	for i, phase := range s.Run.Phases {
		title := code(s.choose(s.names.nameOr(phase.Title, ""), phase.Title))
		rows[i] = tableRow(cmp.Or(title, "unnamed"), cmp.Or(digest.Counts(phase.Counts), "none"), dollars(phase.Cost))
	}
	return tableHead("Phase", "Agents", "Cost") + fit(rows, phasesRoom, "phase")
}

// results gives what the script returned, and then each node's table. The tables share the room evenly.
func (s *summary) results(room int) string {
	text := s.returned()
	var tables []string
	left := room - len(text)
	for i := range s.Results.Tables {
		const leastShare = 2_000
		table := resultTable(&s.Results.Tables[i], max(leastShare, left/(len(s.Results.Tables)-i)))
		tables, left = append(tables, table), left-len(table)
	}
	return enclose("#### Results\n\n", strings.TrimLeft(text+fit(tables, room-len(text), "table"), "\n"), "")
}

func (s *summary) returned() string {
	var plain string
	var indented bytes.Buffer
	language := "text"
	if json.Unmarshal(s.Details.Result, &plain) != nil && json.Indent(&indented, s.Details.Result, "", "  ") == nil {
		language, plain = "json", indented.String()
	}
	if plain == "" {
		return ""
	}
	// Cleaning and fencing can each make a text longer, so it is the block that is measured.
	for length := returnedRoom; ; length /= 2 {
		kept := textutil.FirstBytes(plain, length)
		switch block := codeBlock(language, kept); {
		case len(block) > returnedRoom+wordsRoom:
		case kept == plain:
			return block
		default:
			return block + "\nThe rest of the result is left out for length.\n"
		}
	}
}

func resultTable(table *api.ResultTable, room int) string {
	const mostColumns, notesRoom = 12, 100
	grid := sheet.NewGrid(table)
	spans := func(texts []string) (cells []string) {
		for _, text := range texts[:min(len(texts), mostColumns)] {
			cells = append(cells, code(text))
		}
		return cells
	}
	head := "\n" + digest.Join(": ", code(table.Label), textutil.Count(table.Steps, "agent"))
	if more := len(grid.Titles) - mostColumns; more > 0 {
		head += ". Left out for width: " + textutil.Count(more, "column")
	}
	head += "\n\n" + tableHead(spans(grid.Titles)...)
	rows := make([]string, len(grid.Rows))
	for i, row := range grid.Rows {
		rows[i] = tableRow(spans(row)...)
	}
	return head + fit(rows, room-len(head)-notesRoom, "row")
}

func (s *summary) footer() string {
	text := "Run " + code(s.Run.ID) + "."
	if s.Run.CostUSD != nil {
		text += " Dollars are estimates at API prices, which a subscription does not bill."
	}
	return "<sub>" + text + "</sub>\n"
}
