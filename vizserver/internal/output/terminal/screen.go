// Package terminal draws runs as text: coloured and fitted on a terminal, plain and whole in a pipe.
// All text goes through a cell, which takes out what a terminal would act on.
package terminal

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Screen describes where text goes. The zero value is a pipe.
type Screen struct {
	Width, Height int
	Colour        bool
}

// ScreenOf describes a writer as it is now. A terminal that takes no escape sequences counts as a pipe.
func ScreenOf(w io.Writer) Screen {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return Screen{}
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || !enableEscapes(file) {
		return Screen{}
	}
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	return Screen{width, height, os.Getenv("NO_COLOR") == ""}
}

// IsPipe reports whether the text is for a program or a file.
func (s Screen) IsPipe() bool { return s.Width == 0 }

// A style is the parameter of an SGR escape sequence. Only the basic colours are used, which every theme keeps readable.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
)

func lookOf(status run.Status) (mark string, colour style) {
	switch status {
	case run.Running:
		return "▸", cyan
	case run.Waiting:
		return "?", yellow
	case run.Pass:
		return "✓", green
	case run.Fail:
		return "✗", red
	case run.Error:
		return "!", red
	case run.Interrupted:
		return "~", magenta
	default:
		return "•", plain
	}
}

// A cell is a piece of one line.
type cell struct {
	text  string
	style style
}

func styled(look style, text string) cell {
	const longest = 2000
	return cell{textutil.Printable(textutil.OneLine(text, longest)), look}
}

func text(text string) cell { return styled(plain, text) }

// status gives words the mark and colour of a step status.
func (s Screen) status(look run.Status, words string) cell {
	mark, colour := lookOf(look)
	if s.IsPipe() {
		mark = ""
	}
	return styled(colour, mark+" "+words)
}

func gap(columns int) cell { return cell{text: strings.Repeat(" ", max(0, columns))} }

func (c cell) width() int { return uniseg.StringWidth(c.text) }

// cut shortens a cell to a number of columns, between characters as a reader sees them.
func (c cell) cut(columns int) cell {
	if c.width() <= columns {
		return c
	}
	head, _ := textutil.SplitColumns(c.text, columns-1)
	c.text = head
	if columns > 0 {
		c.text += "…"
	}
	return c
}

// line joins cells, and cuts what is past the screen's edge.
func (s Screen) line(cells ...cell) string {
	var line strings.Builder
	room := s.Width
	for _, c := range cells {
		if !s.IsPipe() {
			c = c.cut(room)
			room -= c.width()
		}
		if s.Colour && c.style != plain && c.text != "" {
			c.text = "\x1b[" + string(c.style) + "m" + c.text + "\x1b[0m"
		}
		line.WriteString(c.text)
	}
	return strings.TrimRight(line.String(), " ")
}

// wrap breaks a cell into indented lines that fit, at spaces where it can. An empty cell gives none.
func (s Screen) wrap(indent int, c cell) (lines []string) {
	for rest := c.text; rest != ""; {
		head, tail := textutil.SplitColumns(rest, max(2, s.Width-indent))
		space := strings.LastIndexByte(head, ' ')
		if s.IsPipe() || head == "" {
			head = rest
		} else if tail != "" && tail[0] != ' ' && space > 0 {
			head = head[:space]
		}
		lines, rest = append(lines, s.line(gap(indent), cell{head, c.style})), strings.TrimLeft(rest[len(head):], " ")
	}
	return lines
}

// Print writes lines.
func Print(w io.Writer, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
