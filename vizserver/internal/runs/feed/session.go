package feed

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// DefaultRun is the id of the run that events with no run_id belong to.
const DefaultRun = "default"

// statusFinished is the status of a run that has ended, or whose steps all have.
const statusFinished = "finished"

// overhead is roughly what a step, a run, an attempt or an event takes in memory besides its texts.
const overhead = 512

// Snapshot is the state of all sessions at one moment.
type Snapshot struct {
	Sessions map[string]Session `json:"sessions"`
}

// Session is one session in a snapshot.
type Session struct {
	Steps  map[string]Step `json:"steps"`
	Runs   map[string]Run  `json:"runs"`
	Events []*api.Event    `json:"events"`
}

// Step is one step in a snapshot.
type Step struct {
	Statuses   []string `json:"statuses"`
	Summary    string   `json:"summary"`
	Finished   bool     `json:"finished"`
	AgentID    string   `json:"agent_id"`
	RunID      string   `json:"run_id"`
	Slice      string   `json:"slice"`
	Stage      string   `json:"stage"`
	Round      *int     `json:"round"`
	Phase      string   `json:"phase"`
	Result     api.JSON `json:"result"`
	NodeStatus string   `json:"node_status"`
	SummaryCut bool     `json:"summary_cut,omitempty"`
	ResultCut  bool     `json:"result_cut,omitempty"`

	key   string
	bytes int
}

// Run is one run in a snapshot.
type Run struct {
	Status   string   `json:"status"`
	Stopped  bool     `json:"stopped"`
	StepKeys []string `json:"step_keys"`

	// steps are by their index in the run.
	steps map[int]*Step
	id    string
	// posted tells a run that was posted from one that is read from files.
	posted bool
	// agentIDs are the run's entries in session.agentRuns.
	agentIDs []string
	// firstStepAt and updatedAt are readings of session.clock. firstStepAt is zero while the run has no steps.
	firstStepAt, updatedAt int
	// bytes is what the run holds besides its steps.
	bytes int
}

type session struct {
	id     string
	posted bool
	steps  map[string]*Step
	runs   map[string]*Run
	events []*api.Event
	// suffixes counts the steps that wanted each key.
	suffixes map[string]int
	// agentRuns is the run_id that each posted agent first came with.
	agentRuns map[string]string
	// clock counts the updates of the session's runs, and so orders them whatever times their events give.
	clock int
	// droppedEarly holds hashes of the ids of the latest runs that were dropped before their run_stop.
	droppedEarly []uint64
	// bytes is what the session holds, and accounted is how much of that the feed has added up.
	bytes, accounted int
	// logBytes is the part of bytes that is in events.
	logBytes int
}

func newSession(id string) *session {
	return &session{
		id: id, steps: map[string]*Step{}, runs: map[string]*Run{},
		suffixes: map[string]int{}, agentRuns: map[string]string{}, bytes: overhead + len(id),
	}
}

// isRereadable reports whether nothing is lost by dropping the session: its runs have ended and are in files.
func (s *session) isRereadable() bool {
	for _, kept := range s.runs {
		if !kept.Stopped {
			return false
		}
	}
	return !s.posted
}

func (s *session) log(event *api.Event) {
	if len(s.events) == MaxEvents {
		s.dropOldestEvent()
	}
	size := eventBytes(event)
	s.events, s.bytes, s.logBytes = append(s.events, event), s.bytes+size, s.logBytes+size
}

func (s *session) dropOldestEvent() (freed int) {
	freed = eventBytes(s.events[0])
	s.events[0] = nil
	s.events, s.bytes, s.logBytes = s.events[1:], s.bytes-freed, s.logBytes-freed
	return freed
}

func eventBytes(e *api.Event) int {
	return overhead + len(e.SessionID) + len(e.StepKey) + len(e.Summary) + len(e.AgentID) + len(e.RunID) +
		len(e.Slice) + len(e.Stage) + len(e.Phase) + len(e.Workflow) + len(e.Result)
}

// run finds or adds the kept form of a run, and brings its status up to date.
func (s *session) run(id string, state *run.Run) *Run {
	id = cmp.Or(id, DefaultRun)
	kept := s.runs[id]
	if kept == nil {
		kept = &Run{StepKeys: []string{}, steps: map[int]*Step{}, id: id, bytes: 4*overhead + 3*len(id) + len(s.id) + len(state.Name)}
		s.runs[id] = kept
		s.bytes += kept.bytes
	}
	s.clock++
	kept.updatedAt = s.clock
	kept.Status, kept.Stopped = statusFinished, state.End != nil
	if state.Status() == run.Running {
		kept.Status = "running"
	}
	return kept
}

// step returns the kept form of a step, under a key of its own. It is nil for a new step past the limit.
func (s *session) step(kept *Run, step *run.Step, key string) *Step {
	if known := kept.steps[step.Index]; known != nil || len(s.steps) == MaxSteps {
		return known
	}
	unique := key
	for s.steps[unique] != nil {
		s.suffixes[key]++
		unique = key + "#" + strconv.Itoa(s.suffixes[key]+1)
	}
	added := &Step{key: unique}
	kept.firstStepAt = cmp.Or(kept.firstStepAt, s.clock)
	s.steps[unique], kept.steps[step.Index], kept.StepKeys = added, added, append(kept.StepKeys, unique)
	return added
}

// update copies what the fold has decided of a step, after an event about it.
func (s *session) update(kept *Step, step *run.Step, status run.Status, event *api.Event) {
	latest := step.Latest()
	slice, stage, round := vizgraph.ReadLabel(step.Label)
	round = cmp.Or(step.Round, round)
	if round != 0 {
		kept.Round = &round
	}
	kept.AgentID, kept.RunID = latest.AgentID, cmp.Or(kept.RunID, event.RunID)
	kept.Slice, kept.Stage, kept.Phase = cmp.Or(step.Slice, slice), cmp.Or(step.Stage, stage), step.Phase
	kept.Finished, kept.NodeStatus = !status.Open(), nodeStatus(status, round > 1 || latest.Trip > 0)
	// A start that arrives after its own stop is not recorded, or the step would seem to run again.
	if event.Kind == run.StepStop || !kept.Finished || latest.Ended == 0 {
		kept.Statuses = append(kept.Statuses[max(0, len(kept.Statuses)+1-MaxStatuses):], event.Status)
		if event.Result != "" || latest.Result == nil {
			kept.Result, kept.ResultCut = event.Result, event.ResultCut
		}
		if event.Summary != "" {
			kept.Summary, kept.SummaryCut = event.Summary, event.SummaryCut
		}
	}
	s.bytes -= kept.bytes
	kept.bytes = overhead + 2*len(kept.key) + len(kept.Result) + len(kept.AgentID) + len(kept.Slice) + len(kept.Stage) + len(kept.Phase)
	for _, attempt := range step.Attempts {
		kept.bytes += overhead + len(attempt.Summary)
		if attempt.Result != nil {
			kept.bytes += len(attempt.Result.Facts)*overhead/2 + attempt.Result.Counts.Size()
		}
	}
	s.bytes += kept.bytes
}

func nodeStatus(status run.Status, again bool) string {
	switch {
	case status.Open() && again:
		return "retry"
	case status.Open():
		return "running"
	case status == run.Pass, status == run.Done:
		return "pass"
	default:
		return "fail"
	}
}

// snapshot copies the session, so that it can be encoded with no lock held.
func (s *session) snapshot() Session {
	copied := Session{Steps: make(map[string]Step, len(s.steps)), Runs: make(map[string]Run, len(s.runs)), Events: append([]*api.Event{}, s.events...)}
	for key, step := range s.steps {
		copied.Steps[key] = *step
	}
	for id, kept := range s.runs {
		copied.Runs[id] = Run{Status: kept.Status, Stopped: kept.Stopped, StepKeys: slices.Clip(kept.StepKeys)}
	}
	return copied
}
