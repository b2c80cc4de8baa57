package terminal

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Results draws each node's tallies and table.
func (s Screen) Results(tables []api.ResultTable) (lines []string) {
	for i := range tables {
		table := &tables[i]
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, s.line(styled(bold, table.Label), gap(gutter), styled(faint, "--node "+table.Node)))
		lines = append(lines, s.wrap(0, styled(faint, sheet.Counted(table)))...)
		for _, c := range table.Columns {
			if c.Tally != nil {
				lines = append(lines, s.wrap(0, text(c.Name+": "+sheet.Tally(c.Tally)))...)
			}
		}
		lines = append(append(lines, ""), s.resultRows(table)...)
	}
	return lines
}

func (s Screen) resultRows(table *api.ResultTable) []string {
	// widestInPipe keeps one long cell from padding every row. The last column is not padded, and so stays whole.
	const narrowest, widestInPipe = 14, 100
	grid := sheet.NewGrid(table)
	columns := make([]column, len(grid.Titles))
	for i, title := range grid.Titles {
		columns[i] = column{title: title, least: narrowest, optional: i > grid.Lead}
	}
	// An agent's name is told from the others by its end.
	columns[0].least = 2 * narrowest
	rows := make([][]cell, len(grid.Rows))
	for i, row := range grid.Rows {
		rows[i] = make([]cell, len(row))
		for j, value := range row {
			rows[i][j] = text(value)
			if !s.IsPipe() || j < len(row)-1 {
				rows[i][j] = rows[i][j].within(max(widestInPipe, s.Width))
			}
		}
		rows[i][1] = s.status(table.Rows[i].Status, row[1])
	}
	lines := s.table(columns, rows)
	if s.IsPipe() {
		return lines
	}
	for i, width := range s.fit(columns, rows) {
		if width == 0 && slices.ContainsFunc(rows, func(row []cell) bool { return row[i].text != "" }) {
			return append(lines, s.wrap(0, styled(faint, "The columns from "+grid.Titles[i]+" on do not fit; --format md or csv has them all."))...)
		}
	}
	return lines
}

// within is cut for a cell that may be far too long to be worth measuring.
func (c cell) within(columns int) cell {
	if len(c.text) <= columns {
		return c
	}
	if _, rest := textutil.SplitColumns(c.text, columns); rest != "" {
		head, _ := textutil.SplitColumns(c.text, columns-1)
		c.text = head + "…"
	}
	return c
}
