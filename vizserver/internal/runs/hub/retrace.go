package hub

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// A script can be slow, so it never runs under a run's lock. Under the lock the model only notes what there is to
// retrace. A goroutine does that, and takes the lock again to hand in the trace. Those who need the trace wait for it
// in between, each for as long as it can afford.
const (
	// pagePatience is how long a view waits. Past it the page is drawn without the trace, which follows on the stream.
	pagePatience = 100 * time.Millisecond
	// streamPatience is how long an update of a stream waits. A row mostly takes about a millisecond.
	streamPatience = 4 * time.Millisecond
	// hookPatience is how long a control waits. Past it a step is held by every gate that it may be at.
	hookPatience = time.Second
	// listPatience is how long a command's list waits for all its provisional rows together. A server's does not wait.
	listPatience = 400 * time.Millisecond
	// fullPatience is for commands and exports. The sandbox gives up on a script sooner.
	fullPatience = 15 * time.Second
)

// patience returns how long an answer may wait for the trace. Only a server can correct its answer later.
func (r *Run) patience() time.Duration {
	if r.hub.followers.started() {
		return pagePatience
	}
	return fullPatience
}

// retraceState is an open run's retrace. The run's lock guards it.
type retraceState struct {
	// from is nil for a run that cannot be retraced.
	from source.Journaled
	// wanted is set once someone has needed the trace. From then on it is kept up to date.
	wanted bool
	// trace is nil until the first has been made.
	trace *trace.Trace
	// needsPrompts tells that the journal's keys cannot be computed, so that only prompts pair its rows with calls.
	needsPrompts bool

	// last is what the latest trace is, or will be, made of. runChanged tells that the run has changed since.
	last       retraceInput
	runChanged bool
	// done is closed when the trace that is being made has been handed in. It is nil while none is.
	done     chan struct{}
	retracer *retracer
}

// isBehind reports whether a trace is still to come for what the run shows.
// A run that could not be retraced is tried again as it grows, but nothing is held back for that.
func (s *retraceState) isBehind() bool {
	return s.from != nil && (s.trace == nil || s.done != nil && s.trace.State != api.RetraceNone)
}

func (s *retraceState) close() {
	if s.retracer != nil {
		s.retracer.close()
	}
}

// mentionsArgs is false of a script that cannot read its arguments.
func mentionsArgs(script string) bool { return argsWord().MatchString(script) }

var argsWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bargs\b`) })

func (m *model) retraceSetup() retraceSetup {
	choice := m.chosen()
	setup := retraceSetup{script: m.source.Script().Source, locator: choice.Locator, children: choice.Children, rules: choice.Rules}
	if choice.Graph != nil {
		setup.verdicts = choice.Graph.Verdicts
	}
	setup.args, setup.argsKnown = m.retrace.from.Args()
	setup.rewound = m.retrace.from.Rewound()
	return setup
}

// journal returns the run's rows, with the results that count as failures marked.
func (m *model) journal() source.Journal {
	journal, rules := m.retrace.from.Journal(m.retrace.needsPrompts), m.rules()
	for i := range journal.Rows {
		row := &journal.Rows[i]
		if row.Kind != retrace.Result {
			continue
		}
		if step, attempt := m.run.Find(row.AgentID); step != nil {
			status := m.run.Judge(step, attempt, rules).Status
			row.Failing = status == run.Fail || status == run.Error
		}
	}
	return journal
}

// startRetrace has the trace brought up to date in the background. The caller holds r.mu.
func (r *Run) startRetrace(m *model) {
	s := &m.retrace
	s.wanted = true
	if s.from == nil || s.done != nil {
		return
	}
	in := retraceInput{retraceSetup: m.retraceSetup(), Journal: s.last.Journal}
	if s.runChanged {
		in.Journal, s.runChanged = m.journal(), false
	}
	if s.trace != nil && in.retraceSetup == s.last.retraceSetup && slices.EqualFunc(in.Rows, s.last.Rows, sameRow) {
		return
	}
	if s.retracer == nil {
		s.retracer = newRetracer(r.hub.Log.With("run", r.ID()))
	}
	s.last, s.done = in, make(chan struct{})
	if s.isBehind() {
		m.invalidate()
	}
	go func(retracer *retracer, done chan struct{}) {
		defer close(done)
		made, needsPrompts := retracer.retrace(in)
		r.withOpen(m, func() { r.takeTrace(m, made, needsPrompts) })
	}(s.retracer, s.done)
}

func (r *Run) takeTrace(m *model, made *trace.Trace, needsPrompts bool) {
	s := &m.retrace
	wasBehind, last := s.isBehind(), s.trace
	s.trace, s.done = made, nil
	if needsPrompts && !s.needsPrompts {
		s.needsPrompts, s.runChanged = true, true
	}
	if wasBehind || made.Retrace != last.Retrace {
		made.Name(m.run)
		m.invalidate()
		r.hub.changed(r.entry)
	}
	r.startRetrace(m)
}

// readRetraced is read, with a wait for the trace before use is called. prepare comes first, and tells whether the trace
// is worth waiting for. The run's lock is free during the wait.
func (r *Run) readRetraced(patience time.Duration, prepare func(m *model) (wait bool), use func(m *model)) error {
	defer r.keepOpen()()
	var done <-chan struct{}
	err := r.read(func(m *model) {
		if prepare(m) {
			done = r.catchUp(m)
		}
		if done == nil {
			use(m)
		}
	})
	if err != nil || done == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r.awaitTrace(ctx, done)
	return r.with(func(m *model) {
		// Only a panic closes a run that is kept open.
		if m.polled || r.refresh(m, time.Now()) {
			use(m)
		}
	})
}

// catchUp starts a retrace if one is due, and returns what to wait for, or nil if the trace is up to date.
func (r *Run) catchUp(m *model) <-chan struct{} {
	// A page that is drawing for the first time does not wait for transcripts. Its follower reads them next.
	mayCount := m.counting || !r.hub.followers.started()
	if m.retrace.needsPrompts && mayCount && m.source.Uncounted() > 0 {
		r.countAll(m)
	}
	r.startRetrace(m)
	return m.retrace.done
}

// awaitTrace waits until the trace covers what had been read when done was asked for, or until ctx ends.
func (r *Run) awaitTrace(ctx context.Context, done <-chan struct{}) {
	// One trace may be under way with older rows, and the next may find that it needs prompts, which may be unread.
	// A live run is not chased beyond that.
	const mostTraces = 4
	for traces := 0; done != nil && traces < mostTraces; traces++ {
		select {
		case <-done:
		case <-ctx.Done():
			return
		}
		done = nil
		_ = r.with(func(m *model) {
			if m.polled {
				done = r.catchUp(m)
			}
		})
	}
}

// awaitNextTrace waits for the trace that is being made, if one is, or until ctx ends.
func (r *Run) awaitNextTrace(ctx context.Context) {
	var done <-chan struct{}
	_ = r.locked(func() {
		if r.model != nil {
			done = r.model.retrace.done
		}
	})
	if done == nil {
		return
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// openAndCatchUp is catchUp for a run that may not have been read yet. The caller keeps it open.
func (r *Run) openAndCatchUp() (done <-chan struct{}) {
	_ = r.with(func(m *model) {
		if m.polled || r.refresh(m, time.Now()) {
			done = r.catchUp(m)
		}
	})
	return done
}

// retraceForList makes a provisional row final for a list that began at a time. A server does that in the background
// and tells its pages. A command cannot correct its output, so it waits for as long as listPatience allows.
func (h *Hub) retraceForList(entry *catalog.Entry, row *api.Summary, began time.Time) {
	r := h.runOf(entry)
	if h.followers.started() {
		r.queueCount(row)
		return
	}
	left := listPatience - time.Since(began)
	if left <= 0 {
		return
	}
	defer r.keepOpen()()
	done := r.openAndCatchUp()
	if done == nil {
		return
	}
	select {
	case <-done:
	case <-time.After(left):
	}
	_ = r.with(func(m *model) {
		// Labels alone are weak evidence, and a list has no time to read every transcript for its prompt.
		if m.retrace.needsPrompts && m.source.Uncounted() > 0 {
			r.close()
		}
	})
}
