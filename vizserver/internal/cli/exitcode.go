package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// The exit codes of show --watch.
const (
	exitFlawed         = 3
	exitFailed         = 4
	exitStopped        = 5
	exitInterrupted    = 6
	exitUnknownVerdict = 7
	exitUnseen         = 8
	exitCancelled      = 130
)

// exitCodeOf gives 0 only for a run that completed, was read whole, and has no concern of any kind.
func exitCodeOf(r *api.Head) int {
	switch {
	case r.Has(api.Unseen):
		return exitUnseen
	case r.Status == run.Failed:
		return exitFailed
	case r.Status == run.Interrupted:
		return exitInterrupted
	case r.Status != run.Completed:
		// A run that is running here was stopped, and resumed just as the watch ended.
		return exitStopped
	case len(r.Problems) > 0:
		return exitFlawed
	case len(r.Concerns) == 0:
		return 0
	case len(r.Concerns) == 1 && r.Has(api.UnknownVerdict):
		// The code promises that the word is all that stands between this run and 0.
		return exitUnknownVerdict
	default:
		return exitFlawed
	}
}

// howToTeach tells how to make a run's unknown verdict a known one.
func howToTeach(r *api.Head, details api.Details) string {
	// A nested verdict is shown after its field, as in "review: amber".
	word := r.Verdict
	if colon := strings.LastIndex(word, ": "); colon >= 0 {
		word = word[colon+len(": "):]
	}
	text := fmt.Sprintf("cwviz does not know whether the verdict %q is good. ", word)
	if strings.HasSuffix(word, "…") {
		return text + `Have the script open its verdict with a known word, as in "PASS: …" or "FAIL: …".`
	}
	file := r.GraphFile
	if file == "" {
		file = "the workflow's graph file"
	}
	text += fmt.Sprintf("To teach it the word, add one of these to %s:\n  verdicts: {pass: [%[2]s]}\n  verdicts: {fail: [%[2]s]}", file, strconv.Quote(word))
	if r.GraphFile == "" && r.Project != "" && !r.Has(api.GraphNotLoaded) {
		text += fmt.Sprintf("\nThat file is %s. It needs the whole graph too, which this prints:\n  cwviz-serve graph %s",
			graphs.ProjectFile(r.Project, r.Name), cmp.Or(details.ScriptPath, "SCRIPT"))
	}
	return text
}
