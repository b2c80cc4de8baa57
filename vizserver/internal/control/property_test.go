package control_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Whatever happens to the notes, the graph file, the markers and the log, a gated agent's call runs only once it is approved.
func TestNoCallRunsUnapproved(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s, random := newScene(t), rand.New(rand.NewPCG(seed, 0))
			path, folders := s.saveGraph("jobs.viz.yaml", "jobs", "gate: true"), controldir.In(s.stateDir)
			s.is.True(s.call("a0").Hold)
			agents, approved := []string{"a0"}, map[string]bool{}
			for range 25 {
				agent := agents[random.IntN(len(agents))]
				switch random.IntN(8) {
				case 0:
					agent = fmt.Sprint("a", len(agents))
					agents = append(agents, agent)
					s.Start(agent, agent+"/job:r1")
				case 1:
					_, err := s.store.Act(s.found(), api.ActionRequest{Kind: api.ActionApprove, AgentID: agent})
					approved[agent] = approved[agent] || err == nil
				case 2:
					s.act(api.ActionRequest{Kind: api.ActionNote, AgentID: agent, Text: "Hello"})
				case 3:
					s.saveGraph("jobs.viz.yaml", "jobs", []string{"gate: true", "gaet: true", "gate: [true"}[random.IntN(3)])
				case 4:
					s.is.NoErr(os.RemoveAll(path))
				case 5:
					s.is.NoErr(os.RemoveAll([]string{folders.Held(), folders.Agents(), folders.Armed()}[random.IntN(3)]))
				case 6:
					s.Append(s.log(), []string{"junk\n", `{"kind":"approve","agent_id":"` + agent}[random.IntN(2)])
				}
				s.is.Equal(s.call(agent).Hold, !approved[agent])
			}
		})
	}
}
