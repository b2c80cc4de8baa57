package hub_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestAStepIsNotUnmappedWhileItsPromptIsUnread(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	// Without its arguments the script cannot be retraced, and the journal has no labels.
	r := launch(t, config, "wf_unread", "if (args.early) await agent('Plan the work.'); else await agent('Build the thing.')", "")
	for i, prompt := range []string{"Build the thing.", "Build the thing.", "Something else.", "Build the thing."} {
		agent := fmt.Sprint("a", i)
		r.Append(r.Transcript(agent), claudetest.Message("user", "", "[Workflow harness — computed task] It follows:\n  "+prompt))
		r.Append(r.Journal(), row{"type": "started", "key": agent, "agentId": agent}, row{"type": "result", "key": agent, "agentId": agent, "result": "Done."})
	}
	r.End("completed", row{"script": r.script})
	h := liveHub(t, config)
	found, err := h.Find(r.ID)
	is.NoErr(err)
	eventually(t, func() error {
		shown, err := found.View()
		is.NoErr(err)
		is.True(shown.Steps[1].Node != "" || shown.Steps[1].Placing)
		if shown.Retrace.State == api.RetracePending {
			return errors.New("the retrace is pending")
		}
		return nil
	})
	read := viewWithTokens(t, h, r.ID).Steps
	is.True(read[1].Node != "" && !read[1].Placing)
	is.True(read[2].Node == "" && !read[2].Placing)
}
