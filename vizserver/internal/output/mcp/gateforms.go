package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Claude Code shows three lines of a form's message, cuts each at the terminal's edge, and has no way to see the rest.
// So a call is spread over forms that each fit in 80 columns, and only the last one takes an answer.
const (
	formColumns   = 72
	callLinesEach = 2
	mostForms     = 8
)

// The fields of the last form, and the choices of its answer.
const (
	answerField, noteField      = "answer", "note"
	approveChoice, refuseChoice = "Approve", "Refuse"
)

var errCallTooLong = errors.New("the held call is too long to be shown whole in a dialog")

// gateForms returns the forms that show all that a held agent asks to do.
func gateForms(runID string, step *api.Step) (forms []*sdk.ElicitParams, err error) {
	lines, err := callLines(step.Hold.Calls)
	if err != nil {
		return nil, err
	}
	parts := slices.Collect(slices.Chunk(lines, callLinesEach))
	for i, part := range parts {
		asks, fields := "is held, and asks:", answerFields()
		if i < len(parts)-1 {
			asks, fields = fmt.Sprintf("asks (%d/%d, Accept for more):", i+1, len(parts)), map[string]any{"type": "object", "properties": map[string]any{}}
		} else if i > 0 {
			asks = fmt.Sprintf("asks (%d/%d):", i+1, len(parts))
		}
		rest := " of " + runID + " " + asks
		name, cut := textutil.SplitColumns(strconv.Quote(step.Title()), formColumns-len(rest)-1)
		if cut != "" {
			name += "…"
		}
		forms = append(forms, &sdk.ElicitParams{Mode: "form", Message: name + rest + "\n" + strings.Join(part, "\n"), RequestedSchema: fields})
	}
	return forms, nil
}

// answerFields has no default, so that a stray Enter approves nothing.
func answerFields() map[string]any {
	return map[string]any{"type": "object", "required": []string{answerField}, "properties": map[string]any{
		answerField: map[string]any{
			"type": "string", "title": "Answer", "enum": []string{approveChoice, refuseChoice},
			"description": "Approve covers its later calls too. Refuse stops it.",
		},
		noteField: map[string]any{"type": "string", "title": "Note", "maxLength": control.MaxText},
	}}
}

// callLines writes calls as Bash(command: "ls"). Values are quoted as in Go, which spells out line ends and invisible
// characters, so that none can pass for another field or call.
func callLines(calls []api.PendingCall) (lines []string, err error) {
	if len(calls) == 0 {
		return nil, errors.New("the held call is not known yet")
	}
	for _, call := range calls {
		if call.Unknown {
			return nil, errCallTooLong
		}
		fields := make([]string, len(call.Input))
		for i, field := range call.Input {
			fields[i] = quoteOdd(field.Name) + ": " + strconv.Quote(field.Value)
		}
		for rest := quoteOdd(call.Tool) + "(" + strings.Join(fields, ", ") + ")"; rest != ""; {
			if len(lines) == mostForms*callLinesEach || len(rest) > longList {
				return nil, errCallTooLong
			}
			head, _ := textutil.SplitColumns(rest, formColumns)
			// A space cannot be seen at the end of a line, so it starts the next.
			if trimmed := strings.TrimRight(head, " "); trimmed != "" {
				head = trimmed
			}
			lines, rest = append(lines, head), rest[len(head):]
		}
	}
	return lines, nil
}

// quoteOdd quotes a name that has more than letters, digits, hyphens and underscores.
func quoteOdd(name string) string {
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return strconv.Quote(name)
	}
	return name
}
