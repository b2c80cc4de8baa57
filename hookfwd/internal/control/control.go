// Package control is the hook's synchronous mode, in which it can pass a note to an agent, end it or hold it.
//
// It looks at a few file names and, for nearly every call, stops there. When something may be pending it has
// "cwviz-serve control-hook" decide from the files. It never asks a server.
//
// Claude Code lets a tool call go ahead when a hook prints nothing. So when no decision can be had, the hook holds an agent that a gate
// or a cap may be meant for and keeps asking; any other agent goes on.
package control

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/internal/payload"
)

// inputWait is long because a payload that is cut short on a busy machine names no agent, and so passes every gate.
const inputWait = 9 * time.Second

// stillHeld refuses one call when the hook has to end before the user has answered.
const stillHeld = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",` +
	`"permissionDecisionReason":"The user has not approved this step yet. Make the same call again to go on waiting."}}`

// Run answers the event on stdin, or prints nothing. It calls mayWait before it does anything that can take long.
func Run(args []string, stdin io.Reader, stdout io.Writer, mayWait func()) {
	event := payload.Read(stdin, inputWait)
	if !controldir.IsName(event.Text("agent_id")) {
		return
	}
	mayWait()
	agent := newAgent(event)
	if text, found := controldir.CapIn(args); found {
		agent.maxUSD = text
	}
	if !agent.mayHavePending() && !agent.mayBeCapped() {
		return
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	hook := &waiter{agent: agent, decide: agent.runDecider, client: os.Getppid(), ended: ended, retryPause: time.Second, longestHold: controldir.LongestHold}
	_, _ = stdout.Write(hook.answer())
}
