package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse"
)

func (r *record) describeEnd(status, failure string, logs []gjson.Result) {
	end := &r.end
	switch status {
	case "completed":
		end.Status = run.Completed
		for _, line := range logs {
			if thrown, ok := thrownInJob(line.Str); ok {
				end.Thrown, end.Summary = end.Thrown+1, cmp.Or(end.Summary, headline(thrown))
			}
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
	return textutil.OneLine(strings.TrimPrefix(message, "Error: "), maxCause)
}

// thrownInJob reads a log line such as "parallel[2] failed: …", the only trace of a job that threw.
// What agent() itself threw is left out, as its step shows that.
func thrownInJob(line string) (thrown string, ok bool) {
	job, thrown, ok := strings.Cut(line, "] failed: ")
	job = strings.TrimRight(job, "0123456789")
	return thrown, ok && (job == "parallel[" || job == "pipeline[") && !strings.HasPrefix(thrown, "agent({")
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
	if body := wfparse.BodyLine(script); body > 0 {
		return body + line - wrappedFrom
	}
	return 0
}
