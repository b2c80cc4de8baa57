package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/wfparse"
)

// launch is one call of the Workflow tool, from a hook or from the main transcript.
type launch struct {
	taskID, name       string
	script, scriptPath string
	args               string
	cwd                string
	at                 run.Millis
}

func parseLaunch(response, input gjson.Result) launch {
	return launch{
		taskID:     strings.Clone(response.Get("taskId").Str),
		name:       shortCopy(response.Get("workflowName").Str),
		scriptPath: strings.Clone(response.Get("scriptPath").Str),
		script:     strings.Clone(input.Get("script").Str),
		args:       strings.Clone(input.Get("args").Raw),
	}
}

// launchFinder finds a run's latest launch in main transcripts, reading each of their rows at most once or twice.
type launchFinder struct {
	latest   launch
	searched map[Session]int64
}

func (f *launchFinder) search(session Session, runID string) {
	if f.searched == nil {
		f.searched = map[Session]int64{}
	}
	withFile(session.transcript(), func(file *os.File, size int64) {
		floor := f.searched[session]
		if size < floor {
			floor = 0
		}
		f.searched[session], _ = rowsBefore(file, floor, size, func(r row) bool {
			if !strings.Contains(r.text, runID) || gjson.Get(r.text, "toolUseResult.runId").Str != runID {
				return true
			}
			found := parseLaunch(gjson.Get(r.text, "toolUseResult"), callInput(file, r))
			if found.at = parseTime(gjson.Get(r.text, "timestamp").Str); found.at >= f.latest.at {
				f.latest = found
			}
			return false
		})
	})
}

// callInput finds the input of the tool call that a row answers.
func callInput(file *os.File, answer row) (input gjson.Result) {
	id := gjson.Get(answer.text, "message.content.0.tool_use_id").Str
	if id == "" {
		return input
	}
	_, _ = rowsBefore(file, 0, answer.start, func(r row) bool {
		if !strings.Contains(r.text, id) {
			return true
		}
		if m, ok := parseMessage(strings.Clone(r.text)); ok {
			m.eachBlock(func(kind string, block gjson.Result) {
				if kind == "tool_use" && block.Get("id").Str == id {
					input = block.Get("input")
				}
			})
		}
		return !input.Exists()
	})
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

// Script is the source that a run was launched with.
type Script struct {
	Source string
	// Doubt says why the source may not be what ran, or why there is none.
	Doubt string
}

// readScript reads a script that a run named, which may lie anywhere and may have been edited since.
func readScript(path string, launchedAt run.Millis) Script {
	const clockSlack = 2 * time.Second
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return Script{Doubt: "The script " + path + " is no longer there."}
	}
	source, err := readFile(target, wfparse.MaxScriptBytes)
	if err != nil {
		return Script{Doubt: "The script could not be used: " + err.Error() + "."}
	}
	if info, err := os.Stat(target); err == nil && launchedAt != 0 && info.ModTime().After(launchedAt.Time().Add(clockSlack)) {
		return Script{source, "The script file was changed after this run was launched, so the graph may differ from what ran."}
	}
	return Script{Source: source}
}

// firstText reads a field from the first of a transcript's opening rows that has it.
func firstText(path, field string) (text string) {
	const mostRows = 50
	rows := 0
	firstRows(path, func(r row) bool {
		rows++
		text = strings.Clone(gjson.Get(r.text, field).Str)
		return text == "" && rows < mostRows
	})
	return text
}

// Cwd returns the folder that the session works in, or nothing if its transcript does not tell.
func (s Session) Cwd() string { return firstText(s.transcript(), "cwd") }

func (r *Reader) searchLaunches() {
	for _, session := range r.sessions {
		r.launches.search(session, r.id)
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
