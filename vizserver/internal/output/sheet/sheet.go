// Package sheet writes tables of results as text: the cells and the words that the terminal and MCP share, CSV and Markdown.
package sheet

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Text returns a cell as people read it: a string without its quotes, a list of plain values with one on each line,
// and anything else as JSON.
func Text(cell json.RawMessage) string {
	switch value := gjson.ParseBytes(cell); {
	case value.Type != gjson.JSON:
		return plainText(value)
	case value.IsArray() && !slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return item.Type == gjson.JSON }):
		var lines []string
		for _, item := range value.Array() {
			lines = append(lines, plainText(item))
		}
		return strings.Join(lines, "\n")
	default:
		var compact bytes.Buffer
		_ = json.Compact(&compact, cell) // A cell is valid JSON.
		return compact.String()
	}
}

func plainText(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.String()
}

// Counted gives "40 agents", or "40 agents; not counted: 1 died, 2 done again later".
func Counted(table *api.ResultTable) string {
	words := textutil.Count(table.Steps, "agent")
	if len(table.Uncounted) == 0 {
		return words
	}
	reasons := make([]string, len(table.Uncounted))
	for i, reason := range table.Uncounted {
		reasons[i] = strconv.Itoa(reason.Count) + " " + reason.Word
	}
	return words + "; not counted: " + strings.Join(reasons, ", ")
}

// Tally gives "38 yes, 2 deferred, 1 with none".
func Tally(t *tally.Breakdown) string {
	counts := make([]tally.Count, 0, len(t.Values)+2)
	for _, value := range t.Values {
		counts = append(counts, tally.Count{Word: value.Value, Count: value.Count})
	}
	counts = append(counts, tally.Count{Word: "other", Count: t.Others}, tally.Count{Word: "with none", Count: t.Missing})
	return tally.Words(slices.DeleteFunc(counts, func(c tally.Count) bool { return c.Count == 0 }))
}

// Note says why a row is in no tally, or gives nothing.
func Note(row *api.ResultRow) string { return digest.Join(": ", row.Uncounted, row.Cause) }

// A Grid is a table as text. It starts with the agent, and has the status, round and note where they say something.
type Grid struct {
	Titles []string
	Rows   [][]string
	// Lead is how many columns come before those of the results.
	Lead int
}

// NewGrid returns a table as text.
func NewGrid(table *api.ResultTable) Grid {
	grid := Grid{Titles: []string{"agent", "status"}, Rows: make([][]string, len(table.Rows))}
	hasRounds := slices.ContainsFunc(table.Rows, func(row api.ResultRow) bool { return row.Round > 1 })
	if hasRounds {
		grid.Titles = append(grid.Titles, "round")
	}
	if len(table.Uncounted) > 0 {
		grid.Titles = append(grid.Titles, "not counted")
	}
	grid.Lead = len(grid.Titles)
	for _, column := range table.Columns {
		grid.Titles = append(grid.Titles, column.Name)
	}
	grid.Titles = distinct(grid.Titles, grid.Lead)
	for i := range table.Rows {
		row := &table.Rows[i]
		cells := append(make([]string, 0, len(grid.Titles)), row.Agent, string(row.Status))
		if hasRounds {
			cells = append(cells, strconv.Itoa(row.Round))
		}
		if len(table.Uncounted) > 0 {
			cells = append(cells, Note(row))
		}
		for _, cell := range row.Cells {
			cells = append(cells, Text(cell))
		}
		grid.Rows[i] = cells
	}
	return grid
}

// distinct puts a leading title in brackets if a field has the same name, as "status" often does.
func distinct(titles []string, lead int) []string {
	for i, title := range titles[:lead] {
		if slices.ContainsFunc(titles[lead:], func(field string) bool { return strings.EqualFold(field, title) }) {
			titles[i] = "(" + title + ")"
		}
	}
	return titles
}
