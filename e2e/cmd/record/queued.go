package main

import (
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// leftQueued ends a run while agents wait for a place, and keeps the client alive after that.
func leftQueued(w *harness.World, script string) model.Script {
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "2")
	return model.Script{
		Main: model.Turns(model.Launch(script, nil), model.Say("Launched.").After(4*time.Second)),
		Agent: func(req model.Request) model.Reply {
			if asks(req, "List") || asks(req, "part 0") {
				return model.Say("Finished.").After(300 * time.Millisecond)
			}
			return model.Say("Never.").After(time.Minute)
		},
	}
}

// stoppedEarly stops a fan-out while the client still holds its other agents back for the first to warm the cache.
func stoppedEarly(w *harness.World, script string) model.Script {
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "3")
	return model.Script{
		Main: func(req model.Request) model.Reply {
			stop := model.Use("TaskStop", model.Object{"task_id": launchField(req, "Task ID")}).After(time.Second)
			return model.Turns(model.Launch(script, nil), stop, model.Say("Stopped.").After(3*time.Second))(req)
		},
		Agent: func(model.Request) model.Reply { return model.Say("Never.").After(time.Minute) },
	}
}
