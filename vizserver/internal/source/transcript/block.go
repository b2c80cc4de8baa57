package transcript

import (
	"cmp"
	"iter"
	"strings"
	"unique"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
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
	// typeName is the API's name for the block. A plain string has none.
	typeName string
}

// Blocks yields the parts of the message. A message that is a plain string has one part.
func (m *Message) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		switch {
		case m.content.IsArray():
			m.content.ForEach(func(_, block gjson.Result) bool {
				typeName := fieldOf(block, "type").Str
				return yield(Block{blockKind(typeName), block, typeName})
			})
		case m.content.Exists():
			yield(Block{Kind: Text, json: m.content})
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
	case blockType == "thinking", blockType == "redacted_thinking":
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
	return intern(textutil.FirstBytes(b.json.Get("name").Str, longest))
}

// intern returns a copy of a text that all equal texts share.
func intern(text string) string { return unique.Make(text).Value() }

// Input returns a call's input.
func (b Block) Input() gjson.Result { return b.json.Get("input") }

// IsError reports whether a result is that of a call that failed.
func (b Block) IsError() bool {
	return fieldOf(b.json, "is_error").Bool() || b.isOfServerTool() && strings.HasSuffix(b.json.Get("content.type").Str, "_error")
}

// fieldOf is Get for a field that is often the last or missing. It tells both without parsing the long texts before it.
func fieldOf(object gjson.Result, name string) gjson.Result {
	const longestLast = 48
	end, isObject := strings.CutSuffix(object.Raw[max(0, len(object.Raw)-longestLast):], "}")
	if _, value, found := strings.Cut(end, `,"`+name+`":`); isObject && found && !strings.ContainsAny(value, ",}") {
		return gjson.Parse(value)
	}
	if !strings.Contains(object.Raw, name) {
		return gjson.Result{}
	}
	return object.Get(name)
}

// isOfServerTool reports whether the block is a call or a result of a tool that ran at the API.
func (b Block) isOfServerTool() bool {
	return b.Kind == ToolCall && b.typeName != "tool_use" || b.Kind == ToolResult && b.typeName != "tool_result"
}

// isRedacted reports whether the API gave the block's text only encrypted.
func (b Block) isRedacted() bool {
	return b.typeName == "redacted_thinking" || b.isOfServerTool() && strings.Contains(b.json.Get("content.type").Str, "redacted")
}

// imageText stands for a picture in a block's text.
const imageText = "[image]"

// images returns copies of the pictures that the block is or holds.
func (b Block) images(withData bool) (images []api.TranscriptImage) {
	parts := []gjson.Result{b.json}
	if b.Kind == ToolResult {
		parts = b.json.Get("content").Array()
	}
	for _, part := range parts {
		if part.Get("type").Str != "image" {
			continue
		}
		data := part.Get("source.data").Str
		image := api.TranscriptImage{MediaType: strings.Clone(part.Get("source.media_type").Str), Size: len(strings.TrimRight(data, "=")) * 3 / 4}
		if withData && len(data) <= MaxTextBytes {
			image.Data = strings.Clone(data)
		}
		images = append(images, image)
	}
	return images
}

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
	typeName := content.Get("type").Str
	if strings.Contains(typeName, "redacted") {
		return ""
	}
	return cmp.Or(serverText(content), "["+typeName+"]")
}

// serverText gives what people can read of the objects in which server tools answer: a search hit, a fetched page, a
// program's output, the tools that were found, or an error.
func serverText(content gjson.Result) string {
	var parts []string
	for _, path := range []string{
		"error_code", "error_message", "title", "url", `content.[source].#(type=="text").data`, "stdout", "stderr", "tool_name", "tool_references.#.tool_name",
	} {
		if text := textOf(content.Get(path)); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// DescribeInput puts a tool's input in one line, using the field that says most of it.
func DescribeInput(input gjson.Result) string { return describe(mainField(input)) }

func describe(field gjson.Result) string {
	return textutil.OneLine(cmp.Or(field.Str, field.Raw), longestLine)
}

// mainField returns the text that says most of a tool's input, or else the whole input.
func mainField(input gjson.Result) gjson.Result {
	for _, field := range []string{"command", "file_path", "notebook_path", "pattern", "url", "query", "path", "skill", "description", "prompt"} {
		if value := fieldOf(input, field); value.Str != "" {
			return value
		}
	}
	return input
}
