package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runner/launches"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Source is a run in Claude Code's files. It holds a Reader while it is open, and while it is closed only what
// hooks have said and no file would tell again.
type Source struct {
	// Started has what cwviz stored of the runs that it started. It is set before the first use, if at all.
	Started launches.Store
	// Unjudged leaves out what the journal's results say, which is most of the work of opening a run. Steps and their
	// files are then right, but their statuses are not, and must not be shown. It too is set before the first use.
	Unjudged bool

	id      string
	clients *Clients
	// sessions returns the sessions in which files of the run have been seen.
	sessions func() []Session

	// reader is nil while the source is closed.
	reader *Reader
	// included are the sessions last passed to the reader, which drops those that the run has left.
	included  []Session
	launcher  *Client
	announced bool
}

// NewSource returns the source of the run with an id. It reads nothing yet.
func NewSource(runID string, clients *Clients, sessions func() []Session) *Source {
	return &Source{id: runID, clients: clients, sessions: sessions}
}

func (s *Source) open() *Reader {
	if s.reader == nil {
		s.reader = NewReader(s.id, s.clients, s.launcher)
		s.reader.started, s.reader.unjudged = s.Started, s.Unjudged
	}
	return s.reader
}

// Close implements source.Source.
func (s *Source) Close() { s.reader, s.included, s.announced = nil, nil, false }

// HandleHook takes note of what only a hook can tell. It shows at the next Poll.
func (s *Source) HandleHook(hook *Hook) {
	s.open().HandleHook(hook)
	s.launcher = s.reader.Launcher()
	s.announced = s.announced || hook.Kind == HookLaunch
}

// Traits implements source.Source.
func (s *Source) Traits() source.Traits {
	return source.Traits{Kind: view.FromClaude, Stored: true, Journal: s}
}

// Poll implements source.Source.
func (s *Source) Poll(since time.Time) source.Update {
	reader := s.open()
	if sessions := s.sessions(); !slices.Equal(sessions, s.included) {
		s.included = sessions
		reader.Include(sessions...)
	}
	update := reader.Poll(since)
	update.Gone = !reader.Exists()
	return update
}

// Facts implements source.Source.
func (s *Source) Facts() source.Facts {
	session, cwd := s.reader.Session(), s.reader.Cwd()
	return source.Facts{
		Site:     source.Site{SessionID: session.ID(), SessionDir: string(session), ConfigDir: session.Config(), Cwd: cwd, Project: source.ProjectOf(cwd)},
		Problems: s.reader.Problems(), UnseenSince: s.reader.UnseenSince(), Announced: s.announced,
	}
}

// Script implements source.Source.
func (s *Source) Script() source.Script { return s.reader.Script() }

// Details implements source.Source.
func (s *Source) Details() api.Details {
	details := s.reader.Details()
	details.Denied = s.reader.deniedTools()
	return details
}

// Step implements source.Source.
func (s *Source) Step(step *run.Step) api.StepDetails {
	return s.reader.StepDetails(step.Latest().AgentID)
}

// Result implements source.Source.
func (s *Source) Result(step *run.Step) string { return s.reader.Result(step.Latest().AgentID) }

// Watched implements source.Source.
func (s *Source) Watched() []string { return s.reader.Watched() }

// Count implements source.Transcripts.
func (s *Source) Count(limit int) source.Update { return s.reader.Count(limit) }

// Uncounted implements source.Transcripts.
func (s *Source) Uncounted() int { return s.reader.Uncounted() }

// Recount implements source.Transcripts.
func (s *Source) Recount() { s.reader.Recount() }

// Transcript implements source.Transcripts.
func (s *Source) Transcript(agentID string) (source.Transcript, bool) { return s.reader.Pages(agentID) }
