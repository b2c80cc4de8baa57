package terminal

import "slices"

const gutter = 2

type column struct {
	title string
	right bool
	// least is the width that the column can shrink to. With zero it does not shrink.
	least int
	// optional columns are dropped, from the right, when shrinking is not enough.
	optional bool
}

// table returns a line of titles, then one line for each row. A column with nothing in it is left out.
func (s Screen) table(columns []column, rows [][]cell) []string {
	widths := s.fit(columns, rows)
	titles := make([]cell, len(columns))
	for i, c := range columns {
		titles[i] = styled(faint, c.title)
	}
	lines := make([]string, 0, len(rows)+1)
	for _, row := range slices.Concat([][]cell{titles}, rows) {
		var cells []cell
		// Padding is added only before text, so that no line ends in it.
		pending := 0
		for i, c := range row {
			if widths[i] == 0 {
				continue
			}
			c = c.cut(widths[i])
			before, after := 0, widths[i]-c.width()
			if columns[i].right {
				before, after = after, before
			}
			pending += before
			if c.text != "" {
				cells, pending = append(cells, gap(pending), c), 0
			}
			pending += after + gutter
		}
		lines = append(lines, s.line(cells...))
	}
	return lines
}

// fit returns each column's width, which is zero for one that is left out.
func (s Screen) fit(columns []column, rows [][]cell) []int {
	natural := make([]int, len(columns))
	for _, row := range rows {
		for i, c := range row {
			if c.text != "" {
				natural[i] = max(natural[i], c.width(), len(columns[i].title))
			}
		}
	}
	if s.IsPipe() {
		return natural
	}
	for i := len(columns) - 1; ; i-- {
		widths, fits := s.shrink(columns, natural)
		if fits || i < 0 {
			return widths
		}
		if columns[i].optional {
			natural[i] = 0
		}
	}
}

// shrink takes from whichever column is furthest above its least, until the table fits or none is.
func (s Screen) shrink(columns []column, natural []int) (widths []int, fits bool) {
	widths = slices.Clone(natural)
	excess := -gutter - s.Width
	for _, width := range widths {
		if width > 0 {
			excess += width + gutter
		}
	}
	for ; excess > 0; excess-- {
		widest, most := -1, 0
		for i, c := range columns {
			if spare := widths[i] - c.least; c.least > 0 && spare > most {
				widest, most = i, spare
			}
		}
		if widest < 0 {
			return widths, false
		}
		widths[widest]--
	}
	return widths, true
}
