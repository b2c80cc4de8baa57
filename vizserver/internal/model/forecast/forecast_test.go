package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	start  run.Millis = 1_800_000_000_000
	minute run.Millis = 60_000
)

// A job is an agent of a made-up run, which spends a dollar a minute.
type job struct {
	node     string
	round    int
	from, to run.Millis
}

// A story is a whole run, which can be shown as it was at any moment.
type story struct {
	graph api.Graph
	jobs  []job
	end   run.Millis
}

// newStory takes edges such as "a>b", or "b<a" for one that goes back from b to a. A name that ends in s fans out.
func newStory(edges ...string) *story {
	s := &story{end: start}
	looped := strings.Contains(strings.Join(edges, ""), "<")
	for _, edge := range edges {
		ends := strings.FieldsFunc(edge, func(r rune) bool { return r == '<' || r == '>' })
		s.graph.Edges = append(s.graph.Edges, api.Edge{From: ends[0], To: ends[1], Back: strings.Contains(edge, "<")})
		for _, id := range ends {
			node := api.Node{ID: id, Label: id, Kind: "agent", FanOut: strings.HasSuffix(id, "s"), Looped: looped}
			if id == "end" || id == "fork" {
				node.Kind = id
			}
			if !slices.ContainsFunc(s.graph.Nodes, func(n api.Node) bool { return n.ID == id }) {
				s.graph.Nodes = append(s.graph.Nodes, node)
			}
		}
	}
	return s
}

// then adds a visit to a node after all that came before, with some agents at a time that take some minutes each.
func (s *story) then(node string, atOnce int, minutes ...float64) *story {
	round, free := 1, slices.Repeat([]run.Millis{s.end}, atOnce)
	for _, earlier := range s.jobs {
		if earlier.node == node {
			round = earlier.round + 1
		}
	}
	for _, took := range minutes {
		place := slices.Index(free, slices.Min(free))
		s.jobs = append(s.jobs, job{node, round, free[place], free[place] + run.Millis(took*float64(minute))})
		free[place] = s.jobs[len(s.jobs)-1].to
	}
	s.end = slices.Max(free)
	return s
}

func (s *story) at(now run.Millis) *api.Run {
	r := &api.Run{Graph: api.Graph{Nodes: slices.Clone(s.graph.Nodes), Edges: s.graph.Edges}}
	r.Status, r.Tokens, r.GraphSource = run.Running, &run.Tokens{}, "script"
	if now >= s.end {
		r.Status = run.Completed
	}
	spent := 0.0
	for _, j := range s.jobs {
		node := &r.Graph.Nodes[slices.IndexFunc(r.Graph.Nodes, func(n api.Node) bool { return n.ID == j.node })]
		if j.from > now {
			if node.Round == j.round {
				node.Queued, node.Expected, r.Queued = node.Queued+1, node.Expected+1, r.Queued+1
			}
			continue
		}
		took := min(now, j.to) - j.from
		step := api.Step{Cost: api.NewCost(float64(took)/float64(minute), false), StepState: api.StepState{
			Node: j.node, Round: j.round, Model: "m", Turns: 1, Status: run.Done, StartedAt: j.from, EndedAt: j.to, DurationMS: int64(took),
		}}
		if j.to > now {
			step.Status, step.EndedAt, step.ActiveAt = run.Running, 0, now
		}
		if node.Round != j.round {
			node.Round, node.Counts, node.Expected = j.round, api.Counts{}, 0
		}
		node.Counts[step.Status]++
		node.Expected++
		r.Steps, spent = append(r.Steps, step), spent+step.USD()
	}
	r.Cost = api.NewCost(spent, false)
	return r
}

func (s *story) past() PastRun { return PastRunOf(s.at(s.end)) }

func (s *story) forecast(minutes float64, past ...PastRun) *api.Forecast {
	now := start + run.Millis(minutes*float64(minute))
	return (&Forecaster{Past: past}).Update(s.at(now), now)
}

func each(count int, minutes float64) []float64 { return slices.Repeat([]float64{minutes}, count) }

func (s *story) endsWithin(f *api.Forecast) bool {
	return f != nil && !f.AtLeast && f.Range.EndsAt.Min <= float64(s.end) && float64(s.end) <= f.Range.EndsAt.Max
}

func TestAFanOutIsForecastFromItsQueueAndItsFinishedAgents(t *testing.T) {
	is := is.New(t)
	for _, atOnce := range []int{1, 4, 16} {
		s := newStory("ports>end").then("ports", atOnce, each(atOnce*10, 2)...)
		is.Equal(s.forecast(1), nil) // none has finished
		f := s.forecast(7)
		is.True(s.endsWithin(f))
		is.Equal(f.AgentsLeft, atOnce*7)
		is.True(math.Abs(*f.CostUSD/float64(atOnce*13)-1) < 0.2)
	}
	is.Equal(newStory("ports>end").then("ports", 4, each(40, 2)...).forecast(7).Text, "about 10 to 20 minutes and $45 to $70 to go")
}

func TestWhatIsLeftOfAPhaseIsNeverGivenAsTheEndOfTheRun(t *testing.T) {
	for gap, s := range map[string]*story{
		"merge":          newStory("ports>merge", "merge>end"),
		"fix":            newStory("ports>fix", "ports>end", "fix>end"),
		"further rounds": newStory("ports<ports", "ports>end"),
	} {
		f := s.then("ports", 4, each(40, 2)...).forecast(7)
		is := is.New(t)
		is.True(f.AtLeast && f.EndsAt == 0 && f.CostUSD == nil && f.Range.EndsAt.AtLeast)
		is.Equal(f.Text, "at least 10 minutes and $45 to go")
		is.Equal(f.Note, "It leaves out what cannot be told yet: "+gap+".")
	}
}

func TestPastRunsTellOfTheNodesAhead(t *testing.T) {
	is := is.New(t)
	tell := func() *story {
		return newStory("plan>ports", "ports>merge", "merge>end").then("plan", 1, 2).then("ports", 1, each(8, 3)...).then("merge", 1, 10)
	}
	s, past := tell(), tell().past()
	is.Equal(s.forecast(1), nil)
	for _, minutes := range []float64{1, 10, 28} {
		is.True(s.endsWithin(s.forecast(minutes, past)))
	}
	is.Equal(s.forecast(10, past).AgentsLeft, 7)

	otherModel, otherScript := tell().past(), tell().past()
	otherModel.Steps[0].Model = "other"
	otherScript.Elsewhere, otherScript.Steps[1].Node = true, "gone"
	is.Equal(s.forecast(1, otherModel, otherScript), nil)
}

func TestLoopsAndBranchesGoAsInCompletedRuns(t *testing.T) {
	is := is.New(t)
	rounds := func(count int) *story {
		s := newStory("fix>test", "test<fix", "test>end", "test>escalate", "escalate>end")
		for range count {
			s.then("fix", 1, 5).then("test", 1, 5)
		}
		return s
	}
	s, past := rounds(4), []PastRun{rounds(3).past(), rounds(5).past()}
	is.True(s.forecast(1, past[0]).AtLeast) // one run does not show how routes vary
	is.True(s.endsWithin(s.forecast(1, past...)))
	is.Equal(s.forecast(31, past...).AgentsLeft, 4) // only the longer run is still an example
	is.True(rounds(7).forecast(51, past...).AtLeast)
}

func TestTheBranchesOfAForkAllRunAndTakeAsLongAsTheLongest(t *testing.T) {
	edges := []string{"plan>fork", "fork>a", "fork>b", "a>end", "b>end"}
	past := newStory(edges...).then("plan", 1, 1).then("a", 1, 30).then("b", 1, 30).past()
	f := newStory(edges...).then("plan", 1, 1).forecast(0.5, past)
	is.New(t).True(f.AgentsLeft == 3 && f.EndsAt > start+30*minute && f.EndsAt < start+50*minute && *f.CostUSD > 55)
}

func TestNothingIsSaidWhenItCannotBeKnown(t *testing.T) {
	s, now := newStory("ports>end").then("ports", 4, each(40, 2)...), start+7*minute
	for name, change := range map[string]func(*api.Run){
		"ended":        func(r *api.Run) { r.Status = run.Failed },
		"waiting":      func(r *api.Run) { r.Outcome = run.Waiting },
		"out of sight": func(r *api.Run) { r.UnseenSince = now },
		"not counted":  func(r *api.Run) { r.Tokens = nil },
		"overdue":      func(r *api.Run) { r.Steps[len(r.Steps)-1].DurationMS = (7 * time.Minute).Milliseconds() },
	} {
		r := s.at(now)
		change(r)
		if f := new(Forecaster).Update(r, now); f != nil {
			t.Errorf("%s: %s", name, f.Text)
		}
	}
	for name, change := range map[string]func(*api.Run){
		"no script":  func(r *api.Run) { r.GraphSource = "linear" },
		"no retrace": func(r *api.Run) { r.Queued, r.Graph.Nodes[0].Queued, r.Graph.Nodes[0].Expected = 0, 0, 0 },
		"on no node": func(r *api.Run) { r.Steps[len(r.Steps)-1].Node = "" },
	} {
		r := s.at(now)
		change(r)
		if f := new(Forecaster).Update(r, now); !f.AtLeast {
			t.Errorf("%s: %s", name, f.Text)
		}
	}
	r := s.at(now)
	r.Unpriced = []string{"other"}
	f := new(Forecaster).Update(r, now)
	is.New(t).True(f.CostUSD == nil && f.Range.CostUSD == nil && f.Text == "about 10 to 20 minutes to go")
}

func randomFanOut(random *rand.Rand, agents int) *story {
	minutes, spread := make([]float64, agents), 0.2+0.6*random.Float64()
	for i := range minutes {
		minutes[i] = 5 * math.Exp(spread*random.NormFloat64())
	}
	return newStory("ports>end").then("ports", 16, minutes...)
}

func TestTheRangeHoldsAboutAsOftenAsItClaims(t *testing.T) {
	const runs = 100
	random, given, held := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range runs {
		s := randomFanOut(random, 20+random.IntN(40))
		if f := s.forecast(float64(s.end-start) / float64(minute) * (0.2 + 0.6*random.Float64())); f != nil {
			given++
			if s.endsWithin(f) {
				held++
			}
		}
	}
	if share := float64(held) / float64(given); given < runs*3/4 || share < 0.7 || share > 0.95 {
		t.Errorf("the range held %d times of %d", held, given)
	}
}

func TestTheWordsAreCalm(t *testing.T) {
	s, f := randomFanOut(rand.New(rand.NewPCG(5, 6)), 60), new(Forecaster)
	var texts []string
	for now := start; now < s.end; now += 5000 {
		if made := f.Update(s.at(now), now); made != nil {
			texts = append(texts, made.Text)
		}
	}
	texts = slices.Compact(texts)
	returns := len(texts) - len(slices.Compact(slices.Sorted(slices.Values(texts))))
	if len(texts) < 5 || len(texts) > 2*int((s.end-start)/minute) || returns > 2 {
		t.Errorf("in %d minutes it said:\n%s", (s.end-start)/minute, strings.Join(texts, "\n"))
	}
}

func BenchmarkUpdate(b *testing.B) {
	s := randomFanOut(rand.New(rand.NewPCG(1, 2)), 1000)
	now := (start + s.end) / 2
	r, kept := s.at(now), new(Forecaster)
	b.Run("simulated", func(b *testing.B) {
		for b.Loop() {
			new(Forecaster).Update(r, now)
		}
	})
	b.Run("between", func(b *testing.B) {
		for b.Loop() {
			kept.Update(r, now)
		}
	})
}

func TestAPipelineEndsWithTheLastItemsLastStage(t *testing.T) {
	s := newStory("ports>checks", "checks>end").then("ports", 2, each(8, 2)...)
	s.end = start + 2*minute
	s.then("checks", 2, each(8, 2)...)
	now := start + 5*minute
	r := s.at(now)
	// Those items are still at the first stage, so their checks have not been called.
	r.Queued, r.Graph.Nodes[1].Queued = r.Graph.Nodes[0].Queued, 0
	f := new(Forecaster).Update(r, now)
	is.New(t).True(s.endsWithin(f) && f.AgentsLeft == 10)
}

func TestAStageThatHasOnlyAQueueStillHasAllItsItemsToCome(t *testing.T) {
	s := newStory("ports>checks", "checks>end").then("ports", 2, each(8, 2)...).then("checks", 2, each(8, 2)...)
	now := start + 3*minute
	r := s.at(now)
	// The checks of the first two items wait behind the other ports.
	r.Queued, r.Graph.Nodes[1].Queued, r.Graph.Nodes[1].Expected = r.Queued+2, 2, 8
	f := (&Forecaster{Past: []PastRun{s.past()}}).Update(r, now)
	is.New(t).Equal(f.AgentsLeft, 14)
}
