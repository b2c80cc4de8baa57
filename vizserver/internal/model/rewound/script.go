package rewound

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/cwviz/cwviz/wfparse"
)

const (
	// format numbers the layout of the script, the JSON in it, and the words that go before a note.
	format = 1
	// MaxData bounds the JSON of a Run.
	MaxData = 24 << 20

	// The original's body stands between opening, which is on the last line of its meta, and closing.
	opening = ";return await cwvizReplay((args) => async () => {"
	closing = "\n}) // The workflow ends here. cwviz added the rest, to reuse the results of an earlier run.\n"
	// The last line of the script, and of each part, is JSON between these.
	beforeIndex, beforePart, afterJSON = "\nfunction cwvizIndex() { return ", "\nreturn /* results */ ", " }\n"
	partMeta                           = "export const meta = {name: '" + partName + "', description: 'Results of an earlier run'}"
	partName                           = "cwviz-reused-results"
)

//go:embed replay.js
var replaySource string

// index is the last line of a script. It holds the JSON of the Run as a text, or the paths of the parts that do.
// As one text, results are never read as code, and a field such as __proto__ stays a field.
type index struct {
	Format int      `json:"format"`
	Parent string   `json:"parent"`
	Suffix string   `json:"suffix,omitempty"`
	Data   string   `json:"data,omitempty"`
	Parts  []string `json:"parts,omitempty"`
}

// Part is a file that holds some of the results, where they do not fit in the script.
type Part struct{ Path, Text string }

// Write returns the script that runs original with the answers of run. A child workflow runs where the script cannot
// reach its calls, so the children become functions of the script. pathOf gives the path of each part, from 1.
func Write(original string, run *Run, pathOf func(part int) string) (string, []Part, error) {
	meta, body, ok := wfparse.SplitMeta(original)
	if !ok {
		return "", nil, errors.New("the script does not begin with its meta, or cannot be parsed")
	}
	inlined, err := childFunctions(run.Children)
	if err != nil {
		return "", nil, err
	}
	data, err := marshal(run)
	if err != nil {
		return "", nil, err
	}
	if len(data) > MaxData {
		return "", nil, fmt.Errorf("the prompts and results to reuse have %d MiB, and a rewind carries at most %d", len(data)>>20, MaxData>>20)
	}
	code := meta + opening + body + closing + inlined + replaySource + beforeIndex
	last := index{Format: format, Parent: run.Parent, Suffix: run.suffix(), Data: data}
	var parts []Part
	if len(code)+len(literal(last))+len(afterJSON) > wfparse.MaxLaunchBytes {
		last.Data, parts = "", split(data, pathOf)
		for _, part := range parts {
			last.Parts = append(last.Parts, part.Path)
		}
	}
	script := code + literal(last) + afterJSON
	if len(script) > wfparse.MaxLaunchBytes {
		return "", nil, fmt.Errorf("the script and its child workflows together pass the %d KiB that Claude Code launches", wfparse.MaxLaunchBytes>>10)
	}
	if Original(script) != meta+body {
		return "", nil, errors.New("the script holds the text with which cwviz marks a rewind")
	}
	return script, parts, nil
}

func childFunctions(children []Child) (string, error) {
	var text strings.Builder
	text.WriteString("function cwvizChildren() { return [\n")
	for _, child := range children {
		_, body, ok := wfparse.SplitMeta(child.Source)
		if !ok {
			return "", fmt.Errorf("the child workflow %q does not begin with its meta, or cannot be parsed", child.Reference)
		}
		fmt.Fprintf(&text, "{reference: %s, isPath: %t, name: %s, bind: ({agent, workflow, phase, log, console, args}, globalThis) => async () => {%s\n}},\n",
			literal(child.Reference), child.IsPath, literal(wfparse.ReadMeta(child.Source).Name), body)
	}
	text.WriteString("] }\n")
	return text.String(), nil
}

// split cuts data, which is ASCII, into child workflows that each return a piece of it.
func split(data string, pathOf func(int) string) (parts []Part) {
	for data != "" {
		size := min(len(data), wfparse.MaxLaunchBytes*7/8)
		var text string
		for {
			text = partMeta + beforePart + literal(data[:size]) + "\n"
			if len(text) <= wfparse.MaxLaunchBytes {
				break
			}
			size = size * 3 / 4
		}
		parts, data = append(parts, Part{pathOf(len(parts) + 1), text}), data[size:]
	}
	return parts
}

// marshal returns JSON in ASCII, since Claude Code refuses a script with some invisible characters.
func marshal(value any) (string, error) {
	var encoded, ascii strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	for _, r := range strings.TrimSuffix(encoded.String(), "\n") {
		if r <= '~' {
			ascii.WriteByte(byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return ascii.String(), err
}

// clockWords hides from a search of the script's text the calls that Claude Code refuses, where a result quotes one.
var clockWords = strings.NewReplacer("Date", `Dat\u0065`, "Math", `Mat\u0068`)

// literal returns JavaScript for a text or an index.
func literal(value any) string {
	text, _ := marshal(value) // neither can fail to encode
	return clockWords.Replace(text)
}

// cut returns the original in a script, and the JSON of its index.
func cut(script string) (original, last string, ok bool) {
	rest, ok := strings.CutSuffix(script, afterJSON)
	if !ok {
		return "", "", false
	}
	at := max(0, strings.LastIndexByte(rest, '\n'))
	last, ok = strings.CutPrefix(rest[at:], beforeIndex)
	if !ok {
		return "", "", false
	}
	meta, rest, opens := strings.Cut(rest[:at], opening)
	body, _, closes := strings.Cut(rest, closing)
	return meta + body, last, opens && closes
}

// Original returns the script within one that Write made. Any other is returned as it is.
func Original(script string) string {
	if original, _, ok := cut(script); ok {
		return original
	}
	return script
}

// Parts returns the paths of the files that a script needs beside it. Most have none.
func Parts(script string) []string {
	var last index
	if _, text, ok := cut(script); !ok || json.Unmarshal([]byte(text), &last) != nil {
		return nil
	}
	return last.Parts
}

// Read returns what a script that Write made was given, and nil for any other script. With an error, the run has no
// more than its Parent.
func Read(script string, readPart func(path string) (string, error)) (*Run, error) {
	_, text, ok := cut(script)
	if !ok {
		return nil, nil //nolint:nilnil // Most scripts are no rewinds, which is no error.
	}
	var last index
	if err := json.Unmarshal([]byte(text), &last); err != nil {
		return &Run{}, errors.New("the end of its script is damaged")
	}
	lost := &Run{Parent: last.Parent}
	if last.Format != format {
		return lost, fmt.Errorf("they are in format %d, which needs another version of cwviz", last.Format)
	}
	data := []byte(last.Data)
	for _, path := range last.Parts {
		part, err := readPart(path)
		if err != nil {
			return lost, err
		}
		var piece string
		if json.Unmarshal([]byte(strings.TrimPrefix(part, partMeta+beforePart)), &piece) != nil || len(data)+len(piece) > MaxData {
			return lost, fmt.Errorf("%s is damaged", path)
		}
		data = append(data, piece...)
	}
	run := new(Run)
	if json.Unmarshal(data, run) != nil {
		return lost, errors.New("their JSON is damaged")
	}
	return run, nil
}

// IsAboutPart tells whether Claude Code wrote a log line, or named a phase, because it loaded a part.
func IsAboutPart(text string) bool {
	return strings.HasPrefix(text, "▸ ") && strings.Contains(text, partName)
}
