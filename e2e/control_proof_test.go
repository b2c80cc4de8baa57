package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/model"
)

// twoFanOuts takes labels and prompts from data, so nothing in an agent's files tells which fan-out it is in.
const twoFanOuts = `export const meta = { name: 'release', description: 'Two fan-outs' }
const jobs = JSON.parse(await agent('draft', { label: 'draft', phase: 'Plan' }))
const reads = await parallel(jobs.reads.map(job => () => agent(job, { label: job, phase: 'Work' })))
const writes = await parallel(jobs.writes.map(job => () => agent(job, { label: job, phase: 'Work' })))
await agent('zip', { label: 'zip', phase: 'Pack' })
`

// planThenTouch has "draft" list the jobs. Of the others, r2 answers with no tool call.
func planThenTouch(request model.Request) model.Reply {
	switch request.Prompt {
	case "draft":
		return model.Say(`{"reads": ["r1", "r2"], "writes": ["w1", "w2"]}`)
	case "r2":
		return model.Say("Nothing to read.")
	default:
		return touch(request)
	}
}

// nodeAt returns the first node on a line of the script.
func (c *controlled) nodeAt(line int) (id string) {
	var shown struct {
		Graph struct {
			Nodes []struct {
				ID   string
				Line int
			}
		}
	}
	c.w.Server().GetJSON(c.path, &shown)
	for _, node := range shown.Graph.Nodes {
		if node.Line == line {
			id = cmp.Or(id, node.ID)
		}
	}
	return id
}

func TestAGateAndANoteOnTheSecondOfTwoLookAlikeFanOuts(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startScripted(t, w, twoFanOuts, planThenTouch)
	c.await("draft=running")
	writes := c.nodeAt(4)
	is.Equal([]int{c.actOnNode("gate", writes, ""), c.actOnNode("note", writes, "Write little")}, []int{http.StatusOK, http.StatusOK})
	c.release()

	steps := c.await("draft=done r1=done r2=done w1=waiting w2=waiting").Steps
	is.Equal(c.made(), "r1")
	is.Equal([]string{steps[3].Node, steps[4].Node}, []string{writes, writes})
	is.Equal([]int{c.act("approve", steps[3].AgentID, ""), c.act("refuse", steps[4].AgentID, "")}, []int{http.StatusOK, http.StatusOK})

	// The last agent's label tells its node, and the first fan-out must not be in doubt again for that.
	shown := c.await("draft=done r1=done r2=done w1=done w2=error zip=done")
	c.client.Succeed()
	is.Equal(c.made(), "r1 w1 zip")
	is.Equal([]int{c.timesSeen("r1", "Write little"), c.timesSeen("r2", "Write little"), c.timesSeen("w1", "Write little")}, []int{0, 0, 1})
	is.Equal(shown.Actions[1].Delivery, "delivered")
	is.True(!strings.Contains(fmt.Sprint(shown.Steps), "unheld"))
}

// No agent waits for the test here, so each first call comes as early as the client can make it.
func TestAGateInAFileMadeFromTheScriptHoldsOnlyItsOwnFanOut(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	script := strings.ReplaceAll(twoFanOuts, ", phase: 'Work'", "")
	graph := w.MustRun("cwviz-serve", "graph", w.WriteFile("shop/release.js", "// The file's lines are not the run's.\n"+script))
	w.WriteFile(releaseFile, strings.Replace(graph, "- id: agent-2\n", "- id: agent-2\n    gate: true\n", 1))
	c := startRun(t, w, script, func(request model.Request, _ <-chan struct{}) model.Reply { return planThenTouch(request) }, "Bash")

	steps := c.await("draft=done r1=done r2=done w1=waiting w2=waiting").Steps
	is.Equal(c.made(), "r1")
	is.Equal([]int{c.act("approve", steps[3].AgentID, ""), c.act("approve", steps[4].AgentID, "")}, []int{http.StatusOK, http.StatusOK})
	c.client.Succeed()
	is.Equal(c.made(), "r1 w1 w2 zip")
	is.True(!strings.Contains(w.MustRun("cwviz-serve", "show", "last"), "unheld"))
}

// The engine is far slower than the client, so a script that is quick there can outlast any hook's patience here.
func TestAScriptThatCannotBeRetracedInTimeOpensNoGate(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]string{
		"a long loop": "let n = 0; for (let i = 0; i < 5e7; i++) n += i % 3; log(n)",
		"much memory": "const all = []; for (let i = 0; i < 40; i++) all.push(new Array(1e6).fill(i)); log(all.length)",
	} {
		t.Run(name, func(t *testing.T) {
			is, w := is.New(t), controlWorld(t)
			c := startScripted(t, w, strings.Replace(twoFanOuts, "const reads", work+"; const reads", 1), planThenTouch)
			c.await("draft=running")
			is.Equal(c.actOnNode("gate", c.nodeAt(4), ""), http.StatusOK)
			c.release()
			steps := c.await("draft=done r1=waiting r2=done").Steps
			is.True(strings.Contains(steps[1].Cause, "may be on the gated node"))
			is.Equal(steps[2].Cause, "may have passed a gate unheld: it finished with no tool call")
			is.Equal(c.made(), "")
			is.Equal(c.act("approve", steps[1].AgentID, ""), http.StatusOK)
			c.await("draft=done r1=done r2=done w1=waiting w2=waiting")
			is.Equal(c.made(), "r1")
		})
	}
}
