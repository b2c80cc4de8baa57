package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/replay"
)

func TestPageGoesToEachFailure(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop")
	for _, tab := range []pageTab{scene.open(ids[0], ""), scene.openAddress(exportFrom(scene, ids[0], "Offline page"))} {
		tab.shows(".run-header", "Completed")
		tab.shows("[data-next-failure]")
		is.New(t).True(tab.count(".scrubber-failure") > 0)
		tab.Type(">")
		tab.shows(".run-header", "Running")
		tab.shows(".replay-mark", "As it was")
		tab.shows(".node[data-status=fail]")
		tab.Click("[data-tab=script]")
		tab.WaitFor(`document.querySelector('.line-margin [data-look=fail]') !== null`)
		tab.Type("r")
		tab.shows(".run-header", "Completed")
		tab.WaitFor(`document.querySelector('.line-margin [data-look=fail]') === null`)
		tab.Close()
	}
}

func TestPageListsTheFaultsOfAGraphFile(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop")
	scene.WriteFile("shop/.claude-local/viz/implement.viz.yaml", "name: implement\nentry: a\nnodes:\n- {id: a, lable: A, on_pass: nowhere}\n")
	tab := scene.open(ids[0], "")
	tab.shows("[data-attention=graph-file]", "implement.viz.yaml is not in use", "Line 4", `"lable"`, `"nowhere"`)
	tab.shows("#graph-source", "not in use")
}

func TestPageShowsAResumedRunAndItsAgentsAsTheyWere(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	start := time.Now().Add(-time.Hour)
	played := scene.Player("2.1.358/continued", replay.Options{Start: start})
	played.End()
	at := func(ms int64) string { return fmt.Sprint("&at=", start.UnixMilli()+ms) }

	tab := scene.open(played.RunID, "&step=2"+at(2000))
	tab.shows(".run-header", "Running")
	tab.shows(".run-header", "As it was at")
	tab.shows(".drawer-head", "Running")
	tab.shows(".transcript .tool-call")
	is.New(t).Equal(tab.count(".drawer [data-section=Result]"), 0)
	earlier := tab.count(".transcript > *")
	tab.Type("r")
	tab.shows(".drawer [data-section=Result]")
	tab.WaitFor(fmt.Sprint(`document.querySelectorAll('.transcript > *').length > `, earlier))

	scene.open(played.RunID, at(5000)).shows(".run-header", "Stopped")
}
