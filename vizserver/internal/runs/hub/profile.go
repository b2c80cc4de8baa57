package hub

import (
	"context"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/profile"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// workCache has what was read of each transcript, by its activity. A transcript that changes gets a new activity, so a
// live run's profile reads only those again. Profiles use it outside the run's lock, so it is replaced and never changed.
type workCache map[*run.Activity]*run.Work

// Profile returns where the run's dollars and time went.
func (r *Run) Profile(ctx context.Context) (*api.Profile, error) {
	var pending pendingProfile
	if err := r.readCounted(func(m *model) { pending = r.startProfile(m) }); err != nil {
		return nil, err
	}
	return pending.finish(ctx)
}

// CriticalPath returns that part of the profile, for which no transcript has to be read again.
func (r *Run) CriticalPath() (path api.CriticalPath, err error) {
	err = r.readCounted(func(m *model) { path = profile.CriticalPath(r.profileInput(m)) })
	return path, err
}

// pendingProfile is a run at one moment, with the transcripts that are yet to be read outside its lock.
type pendingProfile struct {
	run    *Run
	model  *model
	input  *profile.Input
	known  workCache
	unread []source.AgentFiles
	// activities has that of each unread transcript.
	activities []*run.Activity
}

func (r *Run) startProfile(m *model) pendingProfile {
	pending := pendingProfile{run: r, model: m, input: r.profileInput(m), known: m.works}
	pending.unread = slices.DeleteFunc(m.source.AgentFiles(), func(files source.AgentFiles) bool {
		_, attempt := m.run.Find(files.AgentID)
		if attempt == nil || attempt.Activity == nil || m.works[attempt.Activity] != nil {
			return true
		}
		pending.activities = append(pending.activities, attempt.Activity)
		return false
	})
	return pending
}

func (p *pendingProfile) finish(ctx context.Context) (*api.Profile, error) {
	read, err := transcript.Walk(ctx, p.unread, transcript.ReadWork)
	if err != nil {
		return nil, err
	}
	works := make(workCache, len(p.input.Steps))
	for i, activity := range p.activities {
		works[activity] = read[i]
	}
	for _, step := range p.input.Steps {
		for i := range step.Attempts {
			attempt := &step.Attempts[i]
			if known := p.known[attempt.Activity]; known != nil {
				works[attempt.Activity] = known
			}
			attempt.Work = works[attempt.Activity]
		}
	}
	p.run.withOpen(p.model, func() { p.model.works = works })
	return profile.New(p.input), nil
}

func (r *Run) profileInput(m *model) *profile.Input {
	in := &profile.Input{Run: r.view(m), Steps: make([]profile.Step, len(m.run.Steps)), Prices: m.prices, Now: m.facts.UnseenSince}
	if in.Now == 0 {
		in.Now = run.MillisOf(time.Now())
	}
	holdsOf := func(string) []run.Interval { return nil }
	if m.controls != nil {
		holdsOf = m.controls.State(m.facts.Site, in.Run.Status == run.Running).PastHolds
	}
	for i, step := range m.run.Steps {
		in.Steps[i] = profile.Step{WaitedFor: m.retrace.trace.WaitedFor(m.run, step), Began: step.Attempts[0].Began, Ended: step.Latest().Ended}
		for _, attempt := range step.Attempts {
			in.Steps[i].Attempts = append(in.Steps[i].Attempts, profile.Attempt{Holds: holdsOf(attempt.AgentID), Activity: attempt.Activity})
		}
	}
	return in
}
