package main

import (
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// launchField returns what the client's answer to a launch gives after a name such as "Run ID".
func launchField(req model.Request, name string) string {
	_, after, _ := strings.Cut(req.Seen, name+": ")
	value, _, _ := strings.Cut(after, "\n")
	return value
}

// continued stops a run whose agents have each made a tool call, and resumes it. The client goes on with the same
// agents. One of them dies, as does the new agent that the client then tries, and the other finishes well after that.
func continued(w *harness.World, script string) model.Script {
	var resumed atomic.Bool
	return model.Script{
		Main: func(req model.Request) model.Reply {
			stop := model.Use("TaskStop", model.Object{"task_id": launchField(req, "Task ID")})
			resume := model.Use("Workflow", model.Object{"scriptPath": launchField(req, "Script file"), "resumeFromRunId": launchField(req, "Run ID")})
			return model.Turns(model.Launch(script, nil), stop.After(3*time.Second), resume.After(3*time.Second))(req)
		},
		Agent: func(req model.Request) model.Reply {
			if strings.Contains(req.Seen, "You were paused") {
				resumed.Store(true)
			}
			switch {
			case asks(req, "List"):
				return model.Say("Listed.")
			case req.Turn == 0:
				return tools{w}.read("", "README.md")
			case !resumed.Load():
				return model.Say("Never.").After(time.Minute)
			case asks(req, "cart"):
				return model.Die("The cart is too large.").After(250 * time.Millisecond)
			}
			return model.Say("Tidied.").After(5 * time.Second)
		},
	}
}

// rateLimited has a 429 end one agent. The journal never gets a row for that.
func rateLimited(_ *harness.World, script string) model.Script {
	return model.Script{Main: launch(script, nil), Agent: func(req model.Request) model.Reply {
		if asks(req, "cart") {
			return model.Reply{Status: http.StatusTooManyRequests, Text: "Slow down."}
		}
		return model.Say("Tidied.").After(8 * time.Second)
	}}
}
