package control_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// The log is a stored format: this text must open whole in every later release.
func TestALogOfVersion1(t *testing.T) {
	s := newScene(t)
	s.Write(s.log(), `{"version":1,"session":"/home/dev/.claude/projects/-shop/s"}
{"at":1,"kind":"gate","node":"job"}
{"at":2,"kind":"note","node":"job","text":"Slowly"}
{"at":3,"kind":"held","agent_id":"a0"}
{"at":4,"kind":"refuse","agent_id":"a0","text":"No"}
{"at":5,"kind":"delivered","agent_id":"a0","action":2}
`)
	shown := s.shown()
	s.is.True(shown.Graph.Nodes[0].Gate)
	s.is.Equal(shown.Steps[0].Cause, "refused by the user at its gate: No")
	s.is.Equal([]any{len(shown.Actions), shown.Actions[1].Text, shown.Actions[2].Delivery}, []any{3, "Slowly", api.Delivered})

	// Adding to it keeps every line, under the number of the format that it now has.
	s.act(api.ActionRequest{Kind: api.ActionUngate, Node: "job"})
	text, err := os.ReadFile(s.log())
	s.is.NoErr(err)
	s.is.True(strings.HasPrefix(string(text), `{"version":3,"session":"/home/dev/`))
	s.is.Equal(s.shown().Actions[:3], shown.Actions)
}

// So must this one.
func TestALogOfVersion2(t *testing.T) {
	s := newScene(t)
	s.Finish("a0", "x/job:r1", "Done.")
	s.Start("a1", "y/job:r1")
	s.Write(s.log(), `{"version":2,"session":"/home/dev/.claude/projects/-shop/s"}
{"at":1,"kind":"gated_file","text":"/home/dev/jobs.viz.yaml"}
{"at":2,"kind":"note","node":"job","text":"Slowly","key":"k"}
{"at":3,"kind":"withheld","agent_id":"a0"}
{"at":4,"kind":"passed","agent_id":"a0","text":"passed","steps":1}
{"at":5,"kind":"held","agent_id":"a1","text":"approval","after_pass":true}
{"at":6,"kind":"continue","agent_id":"a0"}
{"at":7,"kind":"released","agent_id":"a1"}
{"at":8,"kind":"held","agent_id":"a1","node":"job","text":"approval","unproved":true}
{"at":9,"kind":"proved","agent_id":"a1","node":"other"}
{"at":10,"kind":"released","agent_id":"a1"}
`)
	shown := s.shown()
	s.is.Equal([]any{len(shown.Actions), shown.Actions[0].Delivery, *shown.Steps[0].Hold, shown.Steps[1].Held}, []any{2, api.Withheld, api.Hold{Passed: true}, false})
}

func TestALaterVersionIsLeftAlone(t *testing.T) {
	s := newScene(t)
	const later = `{"version":4}` + "\nsomething new\n"
	s.act(gate)
	s.Write(s.log(), later)
	s.is.True(s.call("a0").Hold)
	_, err := s.store.Act(s.found(), gate)
	s.is.True(err != nil && strings.Contains(s.shown().Problems[0], "format version 4"))
	kept, err := os.ReadFile(s.log())
	s.is.NoErr(err)
	s.is.Equal(string(kept), later)
}

func TestDamageOpensNoGate(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	s.Append(s.log(), "not JSON\n", `{"at":9,"kind":"ungate","node":"jo`)
	s.is.True(s.call("a0").Hold)
	shown := s.shown()
	s.is.True(shown.Steps[0].Held && strings.HasPrefix(shown.Problems[0], "1 line of its controls"))
}

func TestALogThatCannotBeWrittenOpensNoGate(t *testing.T) {
	s := newScene(t)
	s.Write(s.stateDir, "not a folder")
	free := s.call("a0")
	s.is.True(!free.Hold && free.Fault != nil && s.shown().Problems == nil)

	s.saveGraph("jobs.viz.yaml", "jobs", "gate: true")
	s.is.True(s.call("a0").Hold)
	s.is.True(strings.HasPrefix(s.shown().Problems[0], "The state folder cannot be written"))
	s.is.NoErr(os.Remove(s.stateDir))
	s.is.True(s.call("a0").Hold && s.shown().Steps[0].Held)
}

func TestAnUnreadableStateFolderHoldsOnlyARunThatMayHaveGatesInIt(t *testing.T) {
	for began, wantHeld := range map[time.Duration]bool{-time.Hour: true, time.Hour: runtime.GOOS == "windows"} {
		s := newScene(t)
		s.wrap = func(found control.Run) control.Run { return startedRun{found, time.Now().Add(began)} }
		// A link to itself bars the way for root too, as a mode does not.
		if os.Symlink(s.stateDir, s.stateDir) != nil {
			t.Skip("no links here")
		}
		s.is.Equal(s.call("a0").Hold, wantHeld)
	}
}

// startedRun is a run that began at a given time.
type startedRun struct {
	control.Run
	at time.Time
}

func (r startedRun) ViewWithPlacement(needsProof func(view.Placed) bool) (view.Placed, source.Site, error) {
	placed, site, err := r.Run.ViewWithPlacement(needsProof)
	placed.Run.StartedAt = run.MillisOf(r.at)
	return placed, site, err
}

func TestAnswersWorkWithoutMarkers(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	for _, folder := range []string{controldir.In(s.stateDir).Held(), controldir.In(s.stateDir).Agents()} {
		s.Write(folder, "not a folder")
	}
	s.is.True(s.call("a0").Hold)
	s.act(api.ActionRequest{Kind: api.ActionRefuse, AgentID: "a0"})
	s.is.True(strings.Contains(string(s.call("a0").Output), `"continue":false`))
}
