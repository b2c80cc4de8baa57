package hub_test

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

const replayStep = 10 * time.Second

// BenchmarkForecastError replays the ended runs in the Claude Code folder $REPLAY_CONFIG, the oldest first, and logs
// how far their forecasts were off. docs/cost.md has the figures.
func BenchmarkForecastError(b *testing.B) {
	config := os.Getenv("REPLAY_CONFIG")
	if config == "" {
		b.Skip("REPLAY_CONFIG names no folder of runs")
	}
	h := coldHub(b, config)
	past := map[string][]forecast.PastRun{}
	for _, row := range slices.Backward(list(b, h, catalog.Query{}).Runs) {
		final := viewWithTokens(b, h, row.ID)
		whole, fanOut := score{Forecaster: forecast.Forecaster{Past: past[row.Name]}}, score{Forecaster: forecast.Forecaster{Past: past[row.Name]}}
		replayRun(b, config, final, func(shown *api.Run, now run.Millis) {
			whole.add(shown, now, final.EndedAt, final.USD()-shown.USD())
			if alone, end, usd := fanOutAlone(shown, final); alone != nil {
				fanOut.add(alone, now, end, usd)
			} else {
				fanOut.Update(&api.Run{}, now)
			}
		})
		b.Logf("%s, with %d past runs\n  whole run: %s\n  its fan-outs as runs of their own: %s", row.ID, len(past[row.Name]), &whole, &fanOut)
		past[row.Name] = append(past[row.Name], forecast.PastRunOf(final))
	}
}

// A replayedFile is a transcript or a journal, with the time of each row that is still to be written.
type replayedFile struct {
	path string
	rows []string
	at   []run.Millis
}

// replayRun writes a run's rows into a new folder as they were written, and shows the run every replayStep of its own time.
func replayRun(b *testing.B, config string, final *api.Run, show func(*api.Run, run.Millis)) {
	b.Helper()
	sessions, _ := filepath.Glob(filepath.Join(config, "projects", "*", final.SessionID))
	is.New(b).Equal(len(sessions), 1)
	live := claudetest.NewRun(b, newConfig(b), final.ID)
	live.StartedAt = final.StartedAt.Time()
	live.Own(nil)
	if main, err := os.ReadFile(sessions[0] + ".jsonl"); err == nil {
		live.Write(live.Session+".jsonl", string(main))
	}
	script, _ := fs.Glob(os.DirFS(sessions[0]), "workflows/scripts/*"+final.ID+".js")
	for _, name := range script {
		live.Write(filepath.Join(live.Session, name), strings.Join(rowsOf(b, filepath.Join(sessions[0], name)), ""))
	}
	files := timedFiles(b, filepath.Join(sessions[0], "subagents", "workflows", final.ID), live)
	h := coldHub(b, live.Config)
	for now := final.StartedAt; now < final.EndedAt; now += run.Millis(replayStep.Milliseconds()) {
		for _, file := range files {
			for ; len(file.rows) > 0 && file.at[0] <= now; file.rows, file.at = file.rows[1:], file.at[1:] {
				live.Append(file.path, file.rows[0])
			}
		}
		if shown, err := tryViewWithTokens(h, final.ID); err == nil {
			show(shown, now)
		}
	}
}

func rowsOf(b *testing.B, path string) []string {
	b.Helper()
	data, err := os.ReadFile(path)
	is.New(b).NoErr(err)
	return slices.Collect(strings.Lines(string(data)))
}

// timedFiles gives a journal's row, which has no time, that of its agent's first or last row.
func timedFiles(b *testing.B, from string, to *claudetest.Run) (files []*replayedFile) {
	b.Helper()
	journal := &replayedFile{path: to.Journal(), rows: rowsOf(b, filepath.Join(from, "journal.jsonl"))}
	agents := map[string]*replayedFile{"": {at: []run.Millis{0}}}
	for _, row := range journal.rows {
		id := gjson.Get(row, "agentId").Str
		if agents[id] == nil {
			agent := &replayedFile{path: to.Transcript(id), rows: rowsOf(b, filepath.Join(from, "agent-"+id+".jsonl"))}
			for _, row := range agent.rows {
				agent.at = append(agent.at, transcript.ParseTime(gjson.Get(row, "timestamp").Str))
			}
			agents[id], files = agent, append(files, agent)
		}
		at := slices.Max(agents[id].at)
		if gjson.Get(row, "type").Str == "started" {
			at = run.Earliest(agents[id].at...)
		}
		journal.at = append(journal.at, at)
	}
	return append(files, journal)
}

// fanOutAlone cuts a run down to the fan-out that is under way, with the true end and the true dollars to go of that.
// It returns nil if there is none, or if it never came to its end.
func fanOutAlone(shown, final *api.Run) (alone *api.Run, end run.Millis, usd float64) {
	at := slices.IndexFunc(shown.Graph.Nodes, func(n api.Node) bool { return n.FanOut && n.Status.Open() })
	if at < 0 {
		return nil, 0, 0
	}
	node := shown.Graph.Nodes[at]
	node.Looped = false
	for _, step := range final.Steps {
		if step.Node != node.ID || step.Round != node.Round {
			continue
		}
		if step.Status == run.Interrupted {
			return nil, 0, 0
		}
		end, usd = max(end, step.EndedAt), usd+step.USD()
		if step.Index < len(shown.Steps) {
			usd -= shown.Steps[step.Index].USD()
		}
	}
	return &api.Run{Head: shown.Head, Graph: api.Graph{Nodes: []api.Node{node}}, Steps: shown.Steps}, end, usd
}

// A score compares forecasts with what came of them.
type score struct {
	forecast.Forecaster
	moments, given, changes int
	text                    string
	minutes, usd            errorsOf
}

// errorsOf has the forecasts of one figure.
type errorsOf struct {
	// off has the distance of each middle guess from the truth, and shares each lower bound's share of it.
	off, truths, shares []float64
	held                int
}

func (s *score) add(shown *api.Run, now, end run.Millis, usd float64) {
	const minute = 60_000
	s.moments++
	made := s.Update(shown, now)
	if made == nil {
		return
	}
	if s.given++; made.Text != s.text {
		s.changes, s.text = s.changes+1, made.Text
	}
	minutes := func(at float64) float64 { return (at - float64(now)) / minute }
	span := api.Span{Min: minutes(made.Range.EndsAt.Min), Max: minutes(made.Range.EndsAt.Max), AtLeast: made.AtLeast}
	s.minutes.add(span, minutes(float64(made.EndsAt)), minutes(float64(end)))
	if made.Range.CostUSD != nil {
		s.usd.add(*made.Range.CostUSD, api.Cost{CostUSD: made.CostUSD}.USD(), usd)
	}
}

func (e *errorsOf) add(span api.Span, middle, truth float64) {
	if truth >= span.Min && (span.AtLeast || truth <= span.Max) {
		e.held++
	}
	if span.AtLeast {
		e.shares = append(e.shares, span.Min/max(truth, 1e-9))
	} else {
		e.off, e.truths = append(e.off, math.Abs(middle-truth)), append(e.truths, truth)
	}
}

func (s *score) String() string {
	return fmt.Sprintf("given at %d of %d moments, with %d changes of text\n    minutes: %s\n    dollars: %s", s.given, s.moments, s.changes, &s.minutes, &s.usd)
}

func (e *errorsOf) String() string {
	median := func(values []float64) float64 {
		if len(values) == 0 {
			return math.NaN()
		}
		return slices.Sorted(slices.Values(values))[len(values)/2]
	}
	return fmt.Sprintf("held %d times; %d ranges, median error %.2f of a median %.2f to go; %d lower bounds, at a median %.2f of the truth",
		e.held, len(e.off), median(e.off), median(e.truths), len(e.shares), median(e.shares))
}
