package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cwviz/cwviz/e2e/internal/model"
)

// ClaudeVersion is the Claude Code that the tests run. The Makefile reads it from this line.
const ClaudeVersion = "2.1.358"

var launchedRun = regexp.MustCompile(`Run ID: (wf_[\w-]+)`)

// Client is a running Claude Code. Its standard output is one JSON event a line.
type Client struct {
	*Process
}

// Claude returns the path of the real client; see [Missing].
func Claude(t T) string {
	t.Helper()
	if path := os.Getenv("E2E_CLAUDE"); path != "" {
		return path
	}
	// npm installs the one package that fits this system.
	packages := Checkout(t, ".tools/claude-"+ClaudeVersion+"/node_modules/@anthropic-ai")
	found, _ := filepath.Glob(filepath.Join(packages, "claude-code-*", Exe("claude")))
	if len(found) == 0 {
		Missing(t, "Claude Code "+ClaudeVersion+" is not installed (`make tools` fetches it with npm)")
	}
	return found[0]
}

// StartClaude starts the real client in Dir with the prompt "Run the workflow.", talking to a scripted model.
// It may use the Workflow, Read and Skill tools; args follow the harness's own, and can allow more with --allowedTools.
func (w *World) StartClaude(script model.Script, args ...string) *Client {
	w.t.Helper()
	cmd := w.Command(Claude(w.t), append([]string{
		"--print", "Run the workflow.", "--output-format=stream-json", "--verbose", "--allowedTools", "Workflow", "Read", "Skill",
	}, args...)...)
	api := model.Start(script)
	w.t.Cleanup(api.Close)
	cmd.Env = append(cmd.Env, ClaudeEnv(api)...)
	return &Client{w.StartCommand(cmd)}
}

// ClaudeEnv returns the variables that have the client talk to a scripted model, and to nothing else.
func ClaudeEnv(api *model.Server) []string {
	return []string{"ANTHROPIC_BASE_URL=" + api.URL, "ANTHROPIC_API_KEY=not-a-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"}
}

// AnyModelAndSize are the variables with which the client keeps a retired model, and goes on after a prompt of any size.
var AnyModelAndSize = []string{"CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1", "DISABLE_COMPACT=1", "CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE=99999999"}

// RunClaude is [World.StartClaude], and waits for the client to succeed.
func (w *World) RunClaude(script model.Script, args ...string) *Client {
	w.t.Helper()
	client := w.StartClaude(script, args...)
	client.Succeed()
	return client
}

// RunID waits until the client has launched a workflow, and returns the first run's id.
func (c *Client) RunID() string {
	c.t.Helper()
	var match []string
	Eventually(c.t, func() error {
		exited := c.Exited()
		match = launchedRun.FindStringSubmatch(c.Stdout())
		if match != nil {
			return nil
		}
		err := fmt.Errorf("the client launched no run:\n%s%s", c.Stdout(), c.Stderr())
		if exited {
			Must(c.t, err)
		}
		return err
	})
	return match[1]
}
