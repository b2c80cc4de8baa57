package hub_test

import (
	"fmt"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
)

// BenchmarkPost fills a session: the start and the stop of each step, without HTTP.
func BenchmarkPost(b *testing.B) {
	const form = `{"session_id":"s","run_id":"r","workflow":"w","ts":1798893061.5,"kind":%q,"status":"pass","step_key":"s%d/work:r1","agent_id":"a%[2]d","summary":"Did it","result":{"verdict":"PASS"}}`
	var bodies [][]byte
	for i := range feed.MaxSteps {
		bodies = append(bodies, fmt.Appendf(nil, form, "step_start", i), fmt.Appendf(nil, form, "step_stop", i))
	}
	config := newConfig(b)
	for b.Loop() {
		h := coldHub(b, config)
		for _, body := range bodies {
			if event, fault := ingest.Parse(body); fault != nil || h.Post(event) != nil {
				b.Fatal("refused", fault)
			}
		}
	}
}
