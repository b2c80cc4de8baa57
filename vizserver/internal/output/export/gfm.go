package export

import (
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// This file writes the pieces of GitHub's Markdown. Every text that is not cwviz's own goes in as code: backslashes
// would stop markup, but GitHub finds mentions, issue numbers and addresses after it has removed them.

// longestSpan is how many characters of a text a line or a cell shows.
const longestSpan = 300

// code gives a text as a span of code on one line, or nothing for an empty one.
func code(text string) string {
	return sheet.CodeSpan(strings.TrimSpace(textutil.Printable(textutil.OneLine(text, longestSpan))))
}

func enclose(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// codeBlock gives lines of code in a language.
func codeBlock(language, text string) string {
	text = strings.TrimRight(textutil.Printable(text), "\n")
	fence := sheet.Fence(text, len("```"))
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

// cellEscapes keeps a bar from ending its cell, as it would even in code. Renderers disagree on a bar after two
// backslashes, so a word joiner parts the text's backslash from ours.
var cellEscapes = strings.NewReplacer(`\|`, "\\\u2060\\|", "|", `\|`)

func tableRow(cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + cellEscapes.Replace(cell) + " ")
	}
	return row.String() + "|\n"
}

func tableHead(titles ...string) string {
	return tableRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// fit joins as many of the lines as have room, and then a paragraph that counts the rest. That may pass the room.
func fit(lines []string, room int, noun string) string {
	var text strings.Builder
	for i, line := range lines {
		if text.Len()+len(line) > room {
			return text.String() + "\nLeft out for length: " + textutil.Count(len(lines)-i, noun) + ".\n"
		}
		text.WriteString(line)
	}
	return text.String()
}
