package sheet

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/hookfwd/printable"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// CSV writes tables as one sheet. Several get a first column for the node, and share the columns that have one name.
func CSV(tables []api.ResultTable) []byte {
	if len(tables) == 0 {
		return nil
	}
	table := &tables[0]
	if len(tables) > 1 {
		table = merge(tables)
	}
	grid := NewGrid(table)
	if len(tables) > 1 {
		grid.addNodes(tables)
	}
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for i, row := range slices.Concat([][]string{grid.Titles}, grid.Rows) {
		for j, text := range row {
			if i == 0 || j < grid.Lead || !isNumber(table.Rows[i-1].Cells[j-grid.Lead]) {
				row[j] = inert(text)
			}
		}
		_ = writer.Write(row) // A buffer takes all.
	}
	writer.Flush()
	return out.Bytes()
}

func isNumber(cell json.RawMessage) bool {
	return len(cell) > 0 && (cell[0] == '-' || '0' <= cell[0] && cell[0] <= '9')
}

// inert puts an apostrophe before a text that a spreadsheet would take for a formula, and removes control characters.
func inert(text string) string {
	text = printable.Text(text)
	start := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 || strings.HasPrefix(text, "\t") {
		return "'" + text
	}
	return text
}

func merge(tables []api.ResultTable) *api.ResultTable {
	merged, places := new(api.ResultTable), map[string]int{}
	for _, table := range tables {
		merged.Uncounted = append(merged.Uncounted, table.Uncounted...)
		for _, column := range table.Columns {
			if _, known := places[column.Name]; !known {
				places[column.Name], merged.Columns = len(merged.Columns), append(merged.Columns, column)
			}
		}
	}
	for _, table := range tables {
		for _, row := range table.Rows {
			cells := make([]json.RawMessage, len(merged.Columns))
			for i, cell := range row.Cells {
				cells[places[table.Columns[i].Name]] = cell
			}
			row.Cells = cells
			merged.Rows = append(merged.Rows, row)
		}
	}
	return merged
}

// addNodes puts the node first in each row of a grid that was made of the merged tables.
func (g *Grid) addNodes(tables []api.ResultTable) {
	g.Lead++
	g.Titles = distinct(slices.Insert(g.Titles, 0, "node"), g.Lead)
	next := 0
	for _, table := range tables {
		for range table.Rows {
			g.Rows[next] = slices.Insert(g.Rows[next], 0, table.Node)
			next++
		}
	}
}
