package check

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

// trialEvent comes before a launch. It has no run id, so it opens no browser.
const trialEvent = `{"hook_event_name":"PreToolUse","tool_name":"Workflow","session_id":"cwviz-check","tool_input":{}}`

// unknownEvent is one that a server takes and ignores.
const unknownEvent = `{"hook_event_name":"CwvizCheck"}`

func runningServer(ctx context.Context, server state.Server) Finding {
	if err := call(ctx, server, http.MethodPost, "/hook", unknownEvent); err != nil {
		return Finding{"server", fmt.Sprintf("process %d does not take events: %v", server.PID, err), "End that process. The next launch starts a new server."}
	}
	return Finding{Topic: "server", Fact: fmt.Sprintf("process %d answers on http://%s", server.PID, server.Address())}
}

// trialLaunch has the hook start a server in a scratch folder, asks it for its
// runs, and stops it. portInUse says that the real server holds any pinned port.
func trialLaunch(ctx context.Context, hook string, env environment, portInUse bool) Finding {
	scratch, err := os.MkdirTemp("", "cwviz-check-")
	if err != nil {
		return Finding{"launch", err.Error(), "Make the temporary folder writable."}
	}
	defer os.RemoveAll(scratch)
	env = append(slices.Clone(env), "CWVIZ_STATE_DIR="+scratch, "CLAUDE_CONFIG_DIR="+scratch, notifycmd.Variable+"="+notifycmd.Off)
	if portInUse || env.get("CWVIZ_PORT") == "" {
		env = append(env, "CWVIZ_PORT=0")
	}

	if err := setup.RunHook(ctx, hook, trialEvent, env); err != nil {
		return Finding{"launch", err.Error(), rebuild}
	}
	server, ok := state.ReadServer(scratch)
	if !ok {
		return Finding{"launch", "the hook started no server: " + firstLogLine(scratch),
			"Mend that. The server's flags come from the CWVIZ_* variables in your shell and in the env of Claude Code's settings."}
	}
	defer stop(context.WithoutCancel(ctx), server)
	if err := call(ctx, server, http.MethodGet, "/api/runs", ""); err != nil {
		return Finding{"launch", "the server that the hook started does not answer: " + err.Error(), rebuild}
	}
	return Finding{Topic: "launch", Fact: "the hook started a trial server, and it answered"}
}

// firstLogLine returns the cause of a failed start: the server's own word, or else the hook's.
func firstLogLine(stateDir string) string {
	log, _ := os.ReadFile(state.LogPath(stateDir))
	if line, _, _ := strings.Cut(string(log), "\n"); line != "" {
		return line
	}
	return "it logged nothing"
}

// stop ends the trial server, by force if it does not go when asked.
func stop(ctx context.Context, server state.Server) {
	_ = call(ctx, server, http.MethodPost, "/shutdown", "")
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if !server.Alive() {
			return
		}
	}
	if process, err := os.FindProcess(server.PID); err == nil {
		_ = process.Kill()
	}
}

func call(ctx context.Context, server state.Server, method, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+server.Address()+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	// A transport of its own has no proxy, which must never see the token.
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return nil
}
