package claudecode

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// resumeCall returns the call of the Workflow tool that launches a run again over its journal.
func resumeCall(scriptPath, runID, args string) string {
	call := "Workflow({scriptPath: " + quote(scriptPath) + ", resumeFromRunId: " + quote(runID)
	if args != "" {
		call += ", args: " + gjson.Get(args, "@ugly").Raw
	}
	return call + "})"
}

// resumeSteps tells how to make the call work. Claude Code looks for a run's journal only in the folder of the
// current session, so the user first has to get back into the session that launched the run, even after /clear.
func (r *Reader) resumeSteps(call string) []api.ResumeStep {
	session := r.Session()
	if !exists(session.transcript()) {
		return []api.ResumeStep{{Text: "This run cannot be resumed: only its own session can do that, and Claude Code has not kept that session."}}
	}
	return []api.ResumeStep{
		{Text: "Go to the run's own session, as no other can resume it. If it is closed, open it with:", Code: reopenCommand(session, r.Cwd(), runtime.GOOS)},
		{Text: "There, ask Claude to make this call:", Code: call},
		{Text: "Claude Code reuses finished steps up to the first call that failed or was changed. Steps after that one may run again, even if they finished."},
	}
}

// reopenCommand returns the command line that continues a session, for PowerShell on Windows and a POSIX shell elsewhere.
func reopenCommand(session Session, cwd, goos string) string {
	separator, setConfig, afterConfig := " && ", "CLAUDE_CONFIG_DIR=", " "
	if goos == "windows" {
		separator, setConfig, afterConfig = "; ", "$env:CLAUDE_CONFIG_DIR = ", "; "
	}
	id := session.ID()
	if !isID(id) {
		id = textutil.ShellQuoted(id, goos)
	}
	command := "claude --resume " + id
	if home, _ := os.UserHomeDir(); session.Config() != CanonicalConfig(filepath.Join(home, ".claude")) {
		command = setConfig + textutil.ShellQuoted(session.Config(), goos) + afterConfig + command
	}
	if cwd != "" {
		command = "cd " + textutil.ShellQuoted(cwd, goos) + separator + command
	}
	return command
}
