package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

func TestANoteReachesTheModel(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]func(*harness.World) model.Reply{
		"at a tool call":    readReadme,
		"before the finish": func(*harness.World) model.Reply { return model.Say("Planned.") },
	} {
		t.Run(name, func(t *testing.T) {
			is, w := is.New(t), controlWorld(t)
			c := startControlled(t, w, reply(w))
			planner := c.await("plan=running").Steps[0].AgentID
			is.Equal(c.act("note", planner, `Mind the "tax" </b>`), http.StatusOK)
			is.Equal(c.act("note", "ship", "Use the canary"), http.StatusOK)
			is.Equal(c.await("plan=running").Actions[0].Delivery, "queued")
			c.release()
			c.client.Succeed()
			is.Equal(c.act("note", planner, "One more thing"), http.StatusOK)
			is.Equal(fmt.Sprint(c.await(allPass).Actions), "[{delivered 1} {delivered 2} {too_late 0}]")
			is.True(c.timesSeen("Plan it.", `Mind the "tax" </b>`) > 0)
			is.Equal([]int{c.timesSeen("Plan it.", "canary"), c.timesSeen("Ship to eu", "canary"), c.timesSeen("Ship to us", "canary")}, []int{0, 1, 1})
		})
	}
}

func TestAStopEndsTheAgent(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startControlled(t, w, readReadme(w))
	is.Equal(c.act("stop", c.await("plan=running").Steps[0].AgentID, ""), http.StatusOK)
	c.release()
	c.client.Succeed()
	is.Equal(c.await("plan=error ship:eu=pass ship:us=pass").Steps[0].Cause, "stopped by the user")
	is.Equal(c.timesSeen("Plan it.", "# shop"), 0) // the tool never ran
	is.True(strings.Contains(string(w.Server().Get(c.path+"/details")), `"plan":""`))
	w.Server().Stop()
	is.True(strings.Contains(w.MustRun("cwviz-serve", "show", "last", "--json"), `"cause":"stopped by the user"`))
}

func TestANoteSentAgainArrivesOnce(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startWriters(t, w, releaseScript)
	c.await("draft=running")
	send := func() {
		is.Equal(w.Server().Do("POST", c.path+"/actions", `{"kind":"note","node":"draft","text":"Be brief","key":"k"}`).Status, http.StatusOK)
	}
	send()
	w.Server().Kill()
	w.Serve()
	send()
	c.release()
	c.client.Succeed()
	send()
	is.Equal(fmt.Sprint(c.await("draft=done publish=done").Actions), "[{delivered 1}]")
	is.Equal(c.timesSeen("draft", "Be brief"), 1)
}
