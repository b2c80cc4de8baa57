package transcript

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// This file keeps Activity.Ending true to the transcript's newest rows, and notes the pauses between an ending and
// the rows that follow it.

const (
	// interruptionNote is written whoever interrupts an agent: the user, the stall watchdog or a stop of the run.
	interruptionNote = "[Request interrupted by user"
	outputReminder   = "[structured-output-enforce]"
	outputTool       = "StructuredOutput"
	// stallSilence is a little under the three minutes for which Claude Code lets an agent be silent by default.
	stallSilence run.Millis = 175_000
)

// marksInterruptionsSince is the oldest version of Claude Code that is known to write interruptedBySystem.
var marksInterruptionsSince = []int{2, 1, 358}

// resume notes that the agent goes on at a time, after a pause that began with its last row.
func (f *Facts) resume(at run.Millis) {
	if last := f.activity.LastAt; last != 0 {
		f.activity.Pauses = append(f.activity.Pauses, run.Interval{From: last, To: max(last, at)})
	}
	f.activity.Ending, f.OpenCalls = run.Ending{}, nil
}

// isHalted reports whether the agent was cut off, so that any further message means that it was continued.
func (f *Facts) isHalted() bool {
	kind := f.activity.Ending.Kind
	return kind == run.EndedByAPI || kind.IsInterruption()
}

func (f *Facts) noteReply(m *Message) {
	if f.isHalted() {
		// After /clear the files are read one by one, so a row can be older than the ending.
		if m.At < f.activity.LastAt {
			return
		}
		f.resume(m.At)
	}
	f.activity.Ending = run.Ending{}
	if f.remindedOfOutput {
		f.activity.Ending.Kind = run.EndedWithoutOutput
	}
}

func (f *Facts) noteCall() {
	if !f.isHalted() {
		f.activity.Ending = run.Ending{Kind: run.EndedInToolUse}
	}
}

func (f *Facts) noteResult(m *Message, tool string, result Block) {
	addToolUse(&f.activity, tool, result)
	switch {
	case f.isHalted():
	case m.Kind == Assistant:
		// The tool ran at the API, within the model's own message.
		f.activity.Ending = run.Ending{}
	case tool != outputTool:
	case result.IsError():
		f.activity.Ending = run.Ending{Kind: run.EndedWithBadOutput, Text: textutil.OneLine(result.Text(), run.MaxCause)}
	default:
		f.activity.Ending = run.Ending{}
	}
}

func (f *Facts) noteAPIError(m *Message) {
	if f.isHalted() {
		f.resume(m.At)
	}
	f.activity.Ending = run.Ending{
		Kind: run.EndedByAPI, Text: textutil.OneLine(textOf(m.content), run.MaxCause),
		// Claude Code puts off the journal's row for an agent that was rate limited, possibly for ever.
		Unreported: m.Field("error").Str == "rate_limit" || m.Field("apiErrorStatus").Int() == http.StatusTooManyRequests,
		ResetsAt:   run.Millis(m.Field("quotaLimits.resetsAt").Float() * 1000),
	}
}

func (f *Facts) noteUserText(m *Message, text string) {
	switch {
	case strings.HasPrefix(text, interruptionNote):
		f.noteInterruption(m, strings.Contains(text, "for tool use") || len(f.OpenCalls) > 0)
	case strings.HasPrefix(text, outputReminder):
		f.remindedOfOutput = true
	case f.isHalted() && m.At > f.activity.LastAt:
		f.resume(m.At)
	}
}

func (f *Facts) noteInterruption(m *Message, inTool bool) {
	kind := run.EndedByUserOrClient
	switch {
	case m.Field("interruptedBySystem").Bool():
		kind = run.EndedByClient
	case marksInterruptions(m.Field("version").Str):
		kind = run.EndedByUser
	case !inTool && f.activity.LastAt != 0 && m.At-f.activity.LastAt >= stallSilence:
		kind = run.EndedByClient
	}
	f.activity.Ending = run.Ending{Kind: kind}
	// What a request had used when it was cut off is written nowhere.
	f.activity.UseMissing = f.activity.UseMissing || !inTool
}

func marksInterruptions(version string) bool {
	numbers := make([]int, 3)
	_, err := fmt.Sscanf(version, "%d.%d.%d", &numbers[0], &numbers[1], &numbers[2])
	return err == nil && slices.Compare(numbers, marksInterruptionsSince) >= 0
}
