package control

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// An agent can be held only at a tool call. One that finishes at a gate without making any has passed it,
// and the script has its answer. All that is left is to hold the agents that may act on that answer.

// How an agent got past its gate.
const (
	passedWithNoCall = "it finished with no tool call"
	passedUnseen     = "it finished while the hook could not hold it"
)

// addPass records a pass. Every step after the first so many follows it.
func (l *runLog) addPass(agentID string, missed hold, how string, steps int) {
	what := "may have passed a gate unheld"
	if missed.isCertain() {
		what = "passed its gate unheld"
	}
	pass := missed.entry(entryPassed, agentID, what+": "+how)
	pass.Steps = steps
	l.add(pass)
}

func hasResult(step *api.Step) bool {
	return (step.Status == run.Done || step.Status == run.Pass || step.Status == run.Fail) && !step.Replaced
}

// addMissedPasses records the agents that finished at a gate unanswered while the hook was at fault or not installed.
func (l *runLog) addMissedPasses(at *position) {
	shown := at.Run
	if !l.hasGate(shown) {
		return
	}
	var fileEditedAt run.Millis
	if info, err := os.Stat(shown.GraphFile); err == nil {
		fileEditedAt = run.MillisOf(info.ModTime())
	}
	for i := range shown.Steps {
		step := &shown.Steps[i]
		agent := l.agents[step.AgentID]
		if !hasResult(step) || step.AgentID == "" || agent.answer != nil || agent.endedBy != nil || agent.passed != "" {
			continue
		}
		placement := l.placement(at.Placed, step)
		node := l.gatedNode(shown, placement)
		if node == nil {
			continue
		}
		gatedAt := fileEditedAt
		if action := l.gates[node.ID]; action != nil {
			gatedAt = action.At
		}
		if gatedAt < max(step.EndedAt, shown.StartedAt) {
			l.addPass(step.AgentID, holdAt(node, placement), passedUnseen, step.Index+1)
		}
	}
}

// passesBefore looks at the agents that passed a gate before a step started. It returns what the step must wait for
// while one of them is unanswered, and the answers that the others got.
func (l *runLog) passesBefore(shown *api.Run, step *api.Step) (reason string, answers []*api.Action) {
	for _, pass := range l.passes {
		// A restarted agent keeps the place of its step, so only the time tells that it follows.
		if pass.AgentID == step.AgentID || step.Index < pass.Steps && step.StartedAt <= pass.At {
			continue
		}
		passed := stepOf(shown, pass.AgentID)
		// Once a resume has run the step again, the script does not have that agent's answer.
		if passed == nil || passed.Replaced || passed.AgentID != pass.AgentID {
			continue
		}
		if answer := l.agents[pass.AgentID].answer; answer != nil {
			answers = append(answers, answer)
		} else if reason == "" {
			what, _, _ := strings.Cut(pass.Text, ":")
			who := strconv.Quote(passed.Label)
			if passed.Name != "" {
				// Its label is the start of its prompt, and notifications show this reason.
				who = "an earlier agent"
			}
			reason = fmt.Sprintf("approval, as %s %s", who, what)
		}
	}
	return reason, answers
}
