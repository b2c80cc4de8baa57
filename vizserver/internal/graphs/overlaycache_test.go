package graphs_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestOverlayCacheFollowsTheChoice(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	source := script("ship", `
		for (let round = 1; round <= 2; round++) {
			await agent('Write it.', {label: 'write'})
			const test = await agent('Test it.', {label: 'test', schema: {}})
			if (test.verdict === 'PASS') return {status: 'DONE'}
		}
		return {status: 'BLOCKED'}`)
	r, overlays := new(run.Run), new(graphs.OverlayCache)
	for range 2 {
		addStep(r, "write", run.Done)
		addStep(r, "test", run.Fail)
	}
	r.Apply(&run.Event{Kind: run.RunStop, Status: run.Completed, Result: run.NewResult(`{"status":"BLOCKED"}`)})
	lit := func(source string) string {
		result, _ := overlays.Apply(w.Choose(w.subject, source), r, overlay.Options{})
		var edges []string
		for _, e := range result.Graph.Edges {
			if e.Taken {
				edges = append(edges, e.From+">"+e.To)
			}
		}
		return strings.Join(edges, " ")
	}
	for range 2 {
		is.Equal(lit(""), "write>test test>done")
		is.Equal(lit(source), "write>test test>write test>blocked")
	}
}
