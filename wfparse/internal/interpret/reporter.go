package interpret

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// maxFindings bounds the findings, though the first fatal one is always kept.
const maxFindings = 100

// A Reporter gathers the findings of one script.
type Reporter struct {
	// LatestCall is where the interpreter last was. A finding that has no place of its own is put there.
	LatestCall file.Idx

	script *script.Script
	// child is the child workflow that is being interpreted, or nil.
	child    *flow.Child
	found    []finding.Finding
	reported map[reportKey]bool
}

type reportKey struct {
	code finding.Code
	at   file.Idx
}

// Note reports something unknown that leaves the structure certain.
func (r *Reporter) Note(code finding.Code, at file.Idx, message string) {
	r.report(code, at, message, false)
}

// Fail reports something that leaves the structure uncertain.
func (r *Reporter) Fail(code finding.Code, at file.Idx, message string) {
	r.report(code, at, message, true)
}

// report adds a finding, once. One in a child workflow is placed at the call of that child.
func (r *Reporter) report(code finding.Code, at file.Idx, message string, fatal bool) {
	if r.child != nil {
		at, message = r.child.At, fmt.Sprintf("in workflow %q: %s", r.child.Name, message)
	}
	key := reportKey{code, at}
	if !r.reported[key] && (len(r.found) < maxFindings || fatal && !r.Failed()) {
		r.reported[key] = true
		r.found = append(r.found, r.script.Finding(code, at, message, fatal))
	}
}

// Failed tells whether a finding is fatal.
func (r *Reporter) Failed() bool {
	return slices.ContainsFunc(r.found, func(f finding.Finding) bool { return f.Fatal })
}

// Sorted returns the findings in the order of their places.
func (r *Reporter) Sorted() []finding.Finding {
	finding.Sort(r.found)
	return r.found
}

// Guard runs work, and turns a panic into a fatal finding.
func (r *Reporter) Guard(work func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case flow.TooComplex:
			r.Fail(finding.TooComplex, r.LatestCall, cause.Message)
		default:
			// No script may crash the program, so a bug here only leaves this script undrawn.
			r.Fail(finding.UnsupportedControlFlow, r.LatestCall, fmt.Sprint("cwviz could not follow the script: ", cause))
		}
	}()
	work()
}
