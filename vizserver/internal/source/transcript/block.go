package transcript

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// BlockKind tells what a part of a message is.
type BlockKind int

// The kinds of block. One that is none of the others, such as an image, is Text that names its type.
const (
	Text BlockKind = iota
	Thinking
	ToolCall
	ToolResult
)

// Block is one part of a message. Its fields are decoded only when asked for, as a tool's output can be megabytes long.
type Block struct {
	Kind BlockKind
	json gjson.Result
}

// Blocks yields the parts of the message. A message that is a plain string has one part.
func (m *Message) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		switch {
		case m.content.IsArray():
			m.content.ForEach(func(_, block gjson.Result) bool { return yield(Block{blockKind(block.Get("type").Str), block}) })
		case m.content.Exists():
			yield(Block{Text, m.content})
		}
	}
}

// blockKind goes by suffixes, because tools that run at the API have types such as server_tool_use and advisor_tool_result.
func blockKind(blockType string) BlockKind {
	switch {
	case strings.HasSuffix(blockType, "tool_use"):
		return ToolCall
	case strings.HasSuffix(blockType, "tool_result"):
		return ToolResult
	case blockType == "thinking":
		return Thinking
	default:
		return Text
	}
}

// Text returns what the block says: for a call its input as JSON, and for a result the tool's output.
func (b Block) Text() string {
	switch b.Kind {
	case ToolCall:
		return b.Input().Raw
	case ToolResult:
		return textOf(b.json.Get("content"))
	case Thinking:
		return b.json.Get("thinking").Str
	default:
		return textOf(b.json)
	}
}

// ToolID returns the id that pairs a call with its result.
func (b Block) ToolID() string {
	if b.Kind == ToolResult {
		return b.json.Get("tool_use_id").Str
	}
	return b.json.Get("id").Str
}

// Tool returns the name of a call's tool, as a copy that may be kept.
func (b Block) Tool() string {
	const longest = 1000
	return strings.Clone(textutil.FirstBytes(b.json.Get("name").Str, longest))
}

// Input returns a call's input.
func (b Block) Input() gjson.Result { return b.json.Get("input") }

// IsError reports whether a result is that of a call that failed.
func (b Block) IsError() bool { return b.json.Get("is_error").Bool() }

// textOf gives the text of a string, of a block, or of a list of blocks.
func textOf(content gjson.Result) string {
	switch {
	case content.IsArray():
		var parts []string
		for _, block := range content.Array() {
			parts = append(parts, textOf(block))
		}
		return strings.Join(parts, "\n")
	case !content.IsObject():
		return content.String()
	}
	if text := content.Get("text"); text.Exists() {
		return text.Str
	}
	return "[" + content.Get("type").Str + "]"
}

// DescribeInput puts a tool's input in one line, using the field that says most of it.
func DescribeInput(input gjson.Result) string {
	const longest = 160
	for _, field := range []string{"command", "file_path", "notebook_path", "pattern", "url", "query", "path", "description", "prompt"} {
		if value := input.Get(field); value.Str != "" {
			return textutil.OneLine(value.Str, longest)
		}
	}
	return textutil.OneLine(input.Raw, longest)
}
