package sheet

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Markdown writes each table under its node's label and its tallies, in GitHub's dialect.
func Markdown(tables []api.ResultTable) []byte {
	var out bytes.Buffer
	for i := range tables {
		table := &tables[i]
		if i > 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "## %s\n\n- %s\n", escape(table.Label), Counted(table))
		for _, column := range table.Columns {
			if column.Tally != nil {
				fmt.Fprintf(&out, "- **%s**: %s\n", escape(column.Name), escape(Tally(column.Tally)))
			}
		}
		grid := NewGrid(table)
		out.WriteString("\n")
		writeRow(&out, grid.Titles)
		out.WriteString(strings.Repeat("|---", len(grid.Titles)) + "|\n")
		for _, row := range grid.Rows {
			writeRow(&out, row)
		}
	}
	return out.Bytes()
}

func writeRow(out *bytes.Buffer, cells []string) {
	for _, cell := range cells {
		out.WriteString("| " + escape(cell) + " ")
	}
	out.WriteString("|\n")
}

// CodeSpan gives one printable line as a span of code, or nothing for an empty one.
func CodeSpan(line string) string {
	switch fence := Fence(line, 1); {
	case line == "":
		return ""
	case fence == "`":
		return fence + line + fence
	default:
		return fence + " " + line + " " + fence
	}
}

// Fence returns more backticks than the text has in a row.
func Fence(text string, fewest int) string {
	inRow := 0
	for i := range len(text) {
		if inRow++; text[i] != '`' {
			inRow = 0
		}
		fewest = max(fewest, inRow+1)
	}
	return strings.Repeat("`", fewest)
}

// linkedWord matches a word that GitHub would make a mention or a link of, which no backslash prevents.
var linkedWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[^\s|]*(?:@\w|#\d|\bGH-\d|://|\bwww\.)[^\s|]*`)
})

// escape keeps a text as text on one line: it can mention nobody, open no link, image, tag or emphasis, and cannot
// end its cell.
func escape(text string) string {
	text = strings.TrimSpace(textutil.Printable(text))
	var escaped strings.Builder
	from := 0
	for _, at := range linkedWord().FindAllStringIndex(text, -1) {
		escaped.WriteString(escapeMarkup(text[from:at[0]]) + CodeSpan(text[at[0]:at[1]]))
		from = at[1]
	}
	return escaped.String() + escapeMarkup(text[from:])
}

func escapeMarkup(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n':
			escaped.WriteString("<br>")
		case c == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]):
			// Within a word it is no emphasis, and names such as max_rounds stay readable in the source.
			escaped.WriteByte(c)
		case strings.IndexByte("\\`*_[]<>|~&$#", c) >= 0:
			escaped.WriteByte('\\')
			escaped.WriteByte(c)
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
