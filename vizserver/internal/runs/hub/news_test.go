package hub_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// Transcripts are counted 64 at a time. That of an agent with an empty answer has been read before, for its status.
func TestAPageGetsTokensWhenTheLastBatchHasNoNews(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := claudetest.NewRun(t, config, "wf_large")
	r.Do(slices.Repeat([]any{"PASS"}, 64)...)
	r.Do("")
	r.End("completed", nil)
	h := liveHub(t, config)
	p := openPage(t, h)
	is.Equal(list(t, h, catalog.Query{}).Runs[0].Tokens, nil)
	eventually(t, func() error {
		p.catchUp()
		if p.rows[r.ID].Tokens == nil {
			return errors.New("the page has no tokens")
		}
		return nil
	})
}

func TestARowIsNotKeptFromBeforeItsFilesChanged(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := claudetest.NewRun(t, config, "wf_resumed")
	r.Do("PASS")
	r.End("killed", nil)
	h := liveHub(t, config)
	// Asking for the run keeps it open, and listing it has it counted a moment later.
	found, err := h.Find(r.ID)
	is.NoErr(err)
	_, err = found.Transcript("a0")
	is.NoErr(err)
	list(t, h, catalog.Query{})
	r.End("completed", nil)
	is.Equal(len(h.Catalog.MayBeRunning()), 0) // this scans the folders, and reads no run
	entry := h.Catalog.Get(r.ID)
	eventually(t, func() error {
		if entry.State().Row.Tokens == nil {
			return errors.New("not yet counted")
		}
		return nil
	})
	is.Equal(list(t, h, catalog.Query{}).Runs[0].Status, run.Completed)
}

func TestEachLaunchIsAnnouncedOnceHoweverSoonItEnds(t *testing.T) {
	config := newConfig(t)
	r := claudetest.NewRun(t, config, "wf_brief")
	r.Do("PASS")
	r.End("completed", nil)
	h := coldHub(t, config)
	p := openPage(t, h)
	var announced []bool
	for _, task := range []string{"t1", "t1", "t2", "t2"} {
		sendHook(t, h, r.Hook("PostToolUse", row{"tool_name": "Workflow", "tool_response": row{"runId": r.ID, "taskId": task}}), 0)
		p.launched = ""
		p.catchUp()
		announced = append(announced, strings.Contains(p.launched, r.ID))
	}
	is.New(t).Equal(fmt.Sprint(announced), "[true false true false]")
}
