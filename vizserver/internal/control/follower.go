package control

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// recheckAfter is how long a look at the settings, or at whether the state folder can be written, stands.
const recheckAfter = time.Second

// Follower reads one run's control state as it changes. It is not safe for concurrent use.
type Follower struct {
	store  *Store
	runID  string
	isKept bool

	size    int64
	log     *runLog
	readErr error
	// held has the calls of each agent that waits.
	held map[string]*heldAgent
	// hookFaults is what readHookFaults returned at the last Poll.
	hookFaults map[string]string
	// outsideLog has the agents whose hold no line of the log will end: those that were ever in hookFaults, and those of a lost log.
	outsideLog map[string]bool

	installed   bool
	installedAt time.Time
	// standingCap is the cap for all runs in the settings.
	standingCap float64
	// writeFault is looked at only for a running run with a gate or an unrecorded hold, and writeFaultAt is zero for any other.
	writeFault   string
	writeFaultAt time.Time
}

type heldAgent struct {
	markerSize, transcriptSize int64
	transcript                 string
	calls                      []api.PendingCall
}

// Open returns a follower that has read nothing yet.
func (s *Store) Open(runID string) *Follower {
	return &Follower{store: s, runID: runID, log: newRunLog(), held: map[string]*heldAgent{}, outsideLog: map[string]bool{}}
}

// UseKept starts afresh. With isKept the follower goes by the text of a log that was kept with its run, and reads no file.
func (f *Follower) UseKept(text []byte, isKept bool) {
	*f = *f.store.Open(f.runID)
	if isKept {
		f.isKept, f.size = true, int64(len(text))
		f.log, f.readErr = parseLog("the kept log", text)
	}
}

// Poll reads what has changed, and reports whether Events or State would now say something else.
func (f *Follower) Poll() (changed bool) {
	if f.isKept {
		return false
	}
	if size := sizeOf(f.store.folders.Log(f.runID)); size != f.size || f.readErr != nil {
		log, err := f.store.read(f.runID)
		changed = size != f.size || err == nil
		for id := range f.log.agents {
			// An agent that a deleted log no longer names needs an event that ends its hold.
			if _, known := log.agents[id]; !known {
				f.outsideLog[id] = true
			}
		}
		f.size, f.log, f.readErr = size, log, err
	}
	if faults := f.readHookFaults(); !maps.Equal(faults, f.hookFaults) {
		f.hookFaults, changed = faults, true
		for id := range faults {
			f.outsideLog[id] = true
		}
	}
	if last := f.writeFault; !f.writeFaultAt.IsZero() {
		changed = f.checkWriteFault() != last || changed
	}
	return f.readHeldCalls() || changed
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// readHeldCalls keeps up with what held agents wait to do. The hook sees only the calls that have begun;
// the others of the same message are in the transcript, where they can arrive later.
func (f *Follower) readHeldCalls() (changed bool) {
	maps.DeleteFunc(f.held, func(id string, _ *heldAgent) bool { return !f.log.agents[id].isHeld() })
	for id, agent := range f.log.agents {
		if !agent.isHeld() {
			continue
		}
		last, markerSize := f.held[id], sizeOf(f.store.heldMarker(id))
		// The marker is gone for a moment whenever its hook is woken.
		if last != nil && (markerSize == 0 || markerSize == last.markerSize) && sizeOf(last.transcript) == last.transcriptSize {
			continue
		}
		begun, session := f.store.heldCalls(id), f.log.Session
		if len(begun) > 0 {
			session = begun[0].Session
		}
		now := &heldAgent{markerSize: markerSize, transcript: session.AgentTranscript(f.runID, id)}
		now.transcriptSize = sizeOf(now.transcript)
		now.calls = claudecode.PendingCalls(now.transcript, begun)
		f.held[id], changed = now, true
	}
	return changed
}

// Events tell which agents are held or were stopped. They can be applied again and again.
func (f *Follower) Events() (events []run.Event) {
	const longestCause = 300
	for _, id := range slices.Sorted(maps.Keys(f.outsideLog)) {
		events = append(events, run.Event{Kind: run.StepHold, AgentID: id, Summary: f.hookFaults[id]})
	}
	for _, id := range slices.Sorted(maps.Keys(f.log.agents)) {
		agent := f.log.agents[id]
		switch _, faulted := f.hookFaults[id]; {
		case faulted:
		case agent.waits():
			events = append(events, run.Event{Kind: run.StepHold, AgentID: id, Summary: agent.heldFor})
		case agent.waitsAtCap():
			events = append(events, run.Event{Kind: run.StepHold, AgentID: id, Summary: agent.capHold})
		case agent.everHeld:
			events = append(events, run.Event{Kind: run.StepHold, AgentID: id})
		}
		if agent.endedBy != nil {
			events = append(events, run.Event{Kind: run.StepAbort, AgentID: id, Summary: textutil.OneLine(stopCause(agent.endedBy, id), longestCause)})
		}
	}
	return events
}

// readHookFaults returns, by agent, what a hold that is not in the log waits for.
func (f *Follower) readHookFaults() map[string]string {
	const longest = 300
	faults := map[string]string{}
	for _, id := range freshMarkers(controldir.Unrecorded()) {
		if f.readErr != nil {
			faults[id] = "a repair of the state folder, as it may be gated or capped and the run's controls cannot be read"
		} else if f.checkWriteFault() != "" {
			faults[id] = "a repair of the state folder, as it may be gated or capped and no answer can be stored"
		}
	}
	for _, id := range freshMarkers(f.store.folders.Faults()) {
		cause, _ := os.ReadFile(filepath.Join(f.store.folders.Faults(), id))
		faults[id] = "a repair of cwviz, as it may be gated or capped and the hook got no decision (" + textutil.OneLine(string(cause), longest) +
			"); install cwviz again, or remove the gate"
	}
	return faults
}

// State is what the view needs besides the events.
func (f *Follower) State(site source.Site, running bool) view.Controls {
	if running && time.Since(f.installedAt) > recheckAfter {
		hooks := controlHooks(site.ConfigDir, site.Project, site.Cwd)
		f.installed, f.standingCap, f.installedAt = len(hooks) > 0, standingCap(hooks), time.Now()
	}
	if !running {
		f.writeFaultAt = time.Time{}
	}
	controls := view.Controls{
		Installed: f.installed, Off: f.store.Off, Used: f.size > 0, WriteFault: f.checkWriteFault, Cap: f.log.shownCap(f.standingCap),
		Gates: map[string]bool{}, Holds: map[string]api.Hold{}, Passes: map[string]string{},
	}
	controls.PastHolds = func(agentID string) []run.Interval { return f.log.agents[agentID].pastHolds }
	for node := range f.log.gates {
		controls.Gates[node] = f.log.isGated(node, false)
	}
	for _, action := range f.log.actions {
		controls.Actions = append(controls.Actions, *action)
	}
	for id, held := range f.held {
		agent := f.log.agents[id]
		controls.Holds[id] = api.Hold{Calls: held.calls, AtGate: agent.waits() && agent.heldFor == atGate, AtCap: !agent.waits()}
	}
	for id := range f.hookFaults {
		controls.Holds[id] = api.Hold{Calls: controls.Holds[id].Calls, Faulty: true}
	}
	for _, pass := range f.log.passes {
		controls.Holds[pass.AgentID] = api.Hold{Passed: true, Unanswered: running && f.log.agents[pass.AgentID].answer == nil}
		controls.Passes[pass.AgentID] = pass.Text
	}
	if f.readErr != nil {
		controls.Problems = append(controls.Problems, fmt.Sprintf("Its controls could not be read (%v). Agents that a gate may be meant for are held until they can.", f.readErr))
	}
	if f.log.damaged > 0 {
		controls.Problems = append(controls.Problems, textutil.Count(f.log.damaged, "line")+" of its controls could not be read, so an action may be missing.")
	}
	return controls
}

// checkWriteFault returns why the state folder cannot be written, or nothing.
func (f *Follower) checkWriteFault() string {
	if time.Since(f.writeFaultAt) < recheckAfter {
		return f.writeFault
	}
	f.writeFault, f.writeFaultAt = "", time.Now()
	if err := f.store.checkWritable(); err != nil {
		// The path is that of a probe, and differs each time.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		f.writeFault = fmt.Sprintf("%s: %v", f.store.stateDir, err)
	}
	return f.writeFault
}
