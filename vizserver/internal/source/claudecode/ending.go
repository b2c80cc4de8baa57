package claudecode

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse"
)

// mostLogLines is how many log lines Claude Code keeps. It drops later ones and leaves no mark.
const mostLogLines = 1000

func (r *record) describeEnd(status, failure string, logs []gjson.Result) {
	end := &r.end
	switch status {
	case "completed":
		end.Status = run.Completed
		end.ThrownCauses, end.LogsFull = thrownInJobs(logs), len(logs) == mostLogLines && mayHaveJobs(rewound.Original(r.script))
		if len(end.ThrownCauses) > 0 {
			end.Summary = end.ThrownCauses[0]
		}
	case "failed":
		end.Status, end.Summary = run.Failed, headline(failure)
		// The stack of a child's error has lines of the child's script.
		if !slices.ContainsFunc(logs, func(line gjson.Result) bool { return isChildFailure(line.Str, failure) }) {
			end.Line = errorLine(failure, r.script)
		}
	case "killed":
		end.Status = run.Stopped
	default:
		// A record proves that the launch is over, and no more than that.
		end.Status, end.Summary = run.Stopped, "the record has the unknown status "+strconv.Quote(textutil.OneLine(status, 40))
	}
}

func headline(failure string) string {
	message, _, _ := strings.Cut(failure, "\n    at ")
	return textutil.OneLine(strings.TrimPrefix(message, "Error: "), run.MaxCause)
}

// mayHaveJobs is false of a script that cannot have called parallel() or pipeline(), itself or through a child.
func mayHaveJobs(script string) bool { return script == "" || jobStarter().MatchString(script) }

var jobStarter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:parallel|pipeline)\b|\bworkflow\s*\(`) })

// thrownInJobs reads the log lines such as "parallel[2] failed: …", which are the only sign of a job that threw.
// What agent() itself threw is left out, as its step shows that.
func thrownInJobs(logs []gjson.Result) (causes []string) {
	for _, line := range logs {
		job, thrown, ok := strings.Cut(line.Str, "] failed: ")
		job = strings.TrimRight(job, "0123456789")
		if ok && (job == "parallel[" || job == "pipeline[") && !isThrownByAgentCall(thrown) {
			causes = append(causes, headline(thrown))
		}
	}
	return causes
}

func isThrownByAgentCall(message string) bool {
	return strings.HasPrefix(message, "agent({") || strings.HasPrefix(message, "agent stalled") || strings.HasPrefix(message, "agent abandoned")
}

func isChildFailure(line, failure string) bool {
	return strings.HasPrefix(line, "▸ ") && strings.HasSuffix(line, " failed: "+failure)
}

// errorLine finds the script line in a stack, or gives zero. The client runs what follows meta as line 2 of a wrapper.
func errorLine(stack, script string) int {
	const wrappedFrom = 2
	_, position, _ := strings.Cut(stack, "workflow.js:")
	digits, _, _ := strings.Cut(position, ":")
	line, _ := strconv.Atoi(digits)
	if line < wrappedFrom {
		return 0
	}
	body := wfparse.BodyLine(script)
	line += body - wrappedFrom
	// A rewind has code of its own after the script's last line.
	if original := rewound.Original(script); body == 0 || original != script && line > strings.Count(original, "\n")+1 {
		return 0
	}
	return line
}
