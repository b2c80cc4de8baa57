package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/wfparse"
)

// launch is one call of the Workflow tool, from a hook or from the main transcript.
type launch struct {
	taskID, name       string
	script, scriptPath string
	args               string
	cwd                string
	at                 run.Millis
	// hasInput tells that the call's input was found, so that empty args mean that there were none.
	hasInput bool
}

func parseLaunch(response, input gjson.Result) launch {
	return launch{
		taskID:     strings.Clone(response.Get("taskId").Str),
		name:       shortCopy(response.Get("workflowName").Str),
		scriptPath: strings.Clone(response.Get("scriptPath").Str),
		script:     strings.Clone(input.Get("script").Str),
		args:       strings.Clone(input.Get("args").Raw),
		hasInput:   input.IsObject(),
	}
}

// launchFinder finds a run's latest launch in main transcripts, reading each of their rows at most once or twice.
type launchFinder struct {
	latest   launch
	searched map[Session]int64
}

// search reports whether it found a launch that it had not seen.
func (f *launchFinder) search(session Session, runID string) (isNew bool) {
	if f.searched == nil {
		f.searched = map[Session]int64{}
	}
	file, err := jsonl.Open(session.transcript())
	if err != nil {
		return false
	}
	defer file.Close()
	floor := f.searched[session]
	if file.Size < floor {
		floor = 0
	}
	for row := range file.Before(floor, file.Size) {
		if !strings.Contains(row.Text, runID) || gjson.Get(row.Text, "toolUseResult.runId").Str != runID {
			continue
		}
		found := parseLaunch(gjson.Get(row.Text, "toolUseResult"), callInput(file, row))
		found.at = transcript.ParseTime(gjson.Get(row.Text, "timestamp").Str)
		if found.at >= f.latest.at {
			f.latest, isNew = found, true
		}
		break
	}
	f.searched[session] = file.End
	return isNew
}

// callInput finds the input of the tool call that a row answers.
func callInput(file *jsonl.File, answer jsonl.Row) (input gjson.Result) {
	var id string
	answered := transcript.Decode(answer)
	for block := range answered.Blocks() {
		if block.Kind == transcript.ToolResult {
			id = strings.Clone(block.ToolID())
			break
		}
	}
	if id == "" {
		return input
	}
	for row := range file.Before(0, answer.Start) {
		if !strings.Contains(row.Text, id) {
			continue
		}
		row.Text = strings.Clone(row.Text)
		message := transcript.Decode(row)
		for block := range message.Blocks() {
			if block.Kind == transcript.ToolCall && block.ToolID() == id {
				return block.Input()
			}
		}
	}
	return input
}

// savedCopy finds the copy of an inline or named script, and the workflow's name as its file spells it.
func savedCopy(sessions []Session, runID string) (path, name string) {
	for _, session := range sessions {
		for _, file := range namesIn(session.scripts()) {
			if name, ok := strings.CutSuffix(file, "-"+runID+".js"); ok {
				return filepath.Join(session.scripts(), file), name
			}
		}
	}
	return "", ""
}

// readScript reads a script that a run named, which may lie anywhere and may have been edited since.
func readScript(path string, launchedAt run.Millis) source.Script {
	const clockSlack = 2 * time.Second
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return source.Script{Doubt: "The script " + path + " is no longer there."}
	}
	text, err := readFile(target, wfparse.MaxScriptBytes)
	if err != nil {
		return source.Script{Doubt: "The script could not be used: " + err.Error() + "."}
	}
	if info, err := os.Stat(target); err == nil && launchedAt != 0 && info.ModTime().After(launchedAt.Time().Add(clockSlack)) {
		return source.Script{Source: text, Doubt: "The script file was changed after this run was launched, so the graph may differ from what ran."}
	}
	return source.Script{Source: text}
}

// firstText reads a field from the first of a transcript's opening rows that has it.
func firstText(path, field string) (text string) {
	const mostRows = 50
	rows := 0
	for row := range jsonl.Rows(path, 0) {
		rows++
		text = strings.Clone(gjson.Get(row.Text, field).Str)
		if text != "" || rows == mostRows {
			break
		}
	}
	return text
}

// Cwd returns the folder that the session works in, or nothing if its transcript does not tell.
func (s Session) Cwd() string { return firstText(s.transcript(), "cwd") }

func (r *Reader) searchLaunches() {
	for _, session := range r.sessions {
		if r.launches.search(session, r.id) {
			r.launches.latest = r.asPinned(r.launches.latest)
		}
	}
}

// currentLaunch puts together what is known of the launch that is running or ran last.
// A hook knows most, but the main transcript tells which of several hooks was the last.
func (r *Reader) currentLaunch() launch {
	found := r.launches.latest
	hooked, ok := r.hooked[found.taskID]
	if found.taskID == "" {
		hooked, ok = r.hooked[r.lastHooked]
	}
	if !ok {
		return found
	}
	hooked.at = cmp.Or(found.at, hooked.at)
	return hooked
}
