package export

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// concernWords has the concerns that no step's line tells.
var concernWords = map[api.Concern]string{
	api.Unseen:             "Its Claude Code can no longer be seen.",
	api.FailingResult:      "The script's own result says that it failed.",
	api.InconclusiveResult: "The script's own result is inconclusive.",
	api.UnknownVerdict:     "The script's result has a verdict that cwviz does not know.",
	api.LogsFull:           "Its log is full, so a parallel job may have thrown unseen.",
	api.GraphNotLoaded:     "Its graph file did not load, so that file's rules were not applied.",
}

// troubles lists what went wrong, the run's end first. Equal lines are given once, with their number.
func (s *summary) troubles() (items []string) {
	lines := []string{s.ending()}
	for _, concern := range s.Run.Concerns {
		lines = append(lines, concernWords[concern])
	}
	for _, thrown := range s.end.ThrownCauses {
		lines = append(lines, "A parallel job threw"+enclose(": ", code(s.errorText(thrown)), ""))
	}
	if problems := len(s.Run.Problems); problems > 0 {
		lines = append(lines, "Not all of the run could be read: `cwviz-serve show` has "+textutil.Count(problems, "warning")+".")
	}
	lines = append(lines, digest.Denials(s.Details.Denied, code))
	for _, step := range digest.Urgent(s.Run.Steps) {
		lines = append(lines, s.stepTrouble(step))
	}

	times := map[string]int{}
	for _, line := range lines {
		if times[line]++; times[line] == 1 && line != "" {
			items = append(items, line)
		}
	}
	for i, line := range items {
		if items[i] = "- " + line + "\n"; times[line] > 1 {
			items[i] = fmt.Sprintf("- %s (%d times)\n", line, times[line])
		}
	}
	return items
}

func (s *summary) ending() string {
	switch s.Run.Status {
	case run.Failed:
		return "The script threw" + atLine(s.end.Line) + enclose(": ", code(s.errorText(s.end.Cause)), "")
	case run.Stopped, run.Interrupted:
		return "The run was " + string(s.Run.Status) + enclose(": ", code(s.clientText(s.end.Cause)), "")
	default:
		return ""
	}
}

func atLine(line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprint(" at line ", line)
}

// stepTrouble is empty for a step that is well, or whose failure the run got over.
func (s *summary) stepTrouble(step *api.Step) string {
	var what, why string
	switch {
	case step.Superseded, step.Accepted:
		return ""
	case step.Status == run.Error && step.ByUser:
		what = "was stopped by the user"
	case step.Status == run.Error:
		what, why = "died", s.choose(s.clientText(knownStart(knownDeath(), step.Cause)), step.Cause)
	case step.Status == run.Fail:
		what, why = "gave a failing verdict", s.choose(s.names.verdict(step.Verdict), digest.Join(": ", step.Verdict, step.Reason))
	case step.Status == run.Interrupted:
		what = "was cut off"
	case step.Status == run.Waiting:
		what = "is waiting"
	default:
		return ""
	}
	name := code(s.choose(s.names.step(step), digest.Label(step)))
	return cmp.Or(name, "An agent") + " " + what + enclose(": ", code(why), "")
}

// clientText gives a cause that Claude Code or cwviz worded. In a posted run the same field holds a runner's summary.
func (s *summary) clientText(cause string) string {
	if s.Run.Source == view.FromPosts {
		return s.choose("", cause)
	}
	return cause
}

var (
	// thrownLiteral finds the text that a script throws, up to the first part that is computed.
	thrownLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:Error\\s*\\(|\\bthrow\\b)\\s*['\"`]([^'\"`$\\\\\n]+)")
	})
	errorKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:Type|Reference|Range|Syntax|URI)Error: `) })
	// engineFault matches the messages of the client's JavaScript engine for as long as they quote only names. The
	// expression that failed can be a whole call of agent(), with its prompt.
	engineFault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:TypeError: (?:null|undefined) is not an object(?: \(evaluating '[\w$.?\[\]]+'\)$)?|ReferenceError: [\w$]+ is not defined$)`)
	})
	// knownDeath matches the fixed words with which the cause of a death starts. What follows them is not safe: a
	// gateway can quote the prompt, a refused output is quoted, and an agent's options can be computed.
	knownDeath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + strings.Join([]string{
			`API Error(?:: \d{3}\b|: Request rejected \(\d{3}\))?`, `Prompt is too long`, `Credit balance is too low`, `Request timed out`,
			`agent\(\{\w+\}\)(?:: StructuredOutput retry cap \(\d+\) exceeded|: agent type| received an invalid JSON Schema)?`, `agent stalled`,
			`stalled`, `its structured output was refused`, `gave no structured output`, `reached its turn limit, or was ended by a hook`,
			`ended after a tool call`, `ended without a result`, `the agent gave no result`, `failed before it started`,
		}, "|") + `)`)
	})
)

// knownStart gives the start of a text that a pattern matches, and marks where there was more.
func knownStart(pattern *regexp.Regexp, text string) string {
	return markCut(pattern.FindString(text), text)
}

func markCut(start, whole string) string {
	if start == whole {
		return whole
	}
	return enclose("", strings.TrimSpace(start), " …")
}

// errorText gives as much of an error as the script spells out, since the rest can be a result or an argument.
func (s *summary) errorText(message string) string {
	if s.withResults {
		return message
	}
	if known := knownStart(engineFault(), message); known != "" {
		return known
	}
	kind := errorKind().FindString(message)
	var spelled string
	for _, match := range thrownLiteral().FindAllStringSubmatch(s.Details.Script, -1) {
		if literal := strings.TrimSpace(match[1]); len(literal) > len(spelled) && strings.HasPrefix(message[len(kind):], literal) {
			spelled = literal
		}
	}
	return markCut(kind+spelled, message)
}
