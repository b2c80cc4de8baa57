package overlay_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// TestStories plays the files in testdata. Each is a graph, then stories that begin with "== name".
// A story's lines, or parts of a line between semicolons, are events (see story.tell) and checks (see story.look).
func TestStories(t *testing.T) {
	for file, stories := range storyFiles(t) {
		for _, text := range stories.texts {
			name, lines, _ := strings.Cut(text, "\n")
			t.Run(file+"/"+name, func(t *testing.T) {
				s := newStory(stories.graph)
				for line := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' || r == ';' }) {
					verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
					if s.tell(verb, rest) {
						checkInvariants(t, s)
					} else if got := s.look(verb, rest); got != rest {
						t.Errorf("%s\n got: %s\nwant: %s", verb, got, rest)
					}
				}
			})
		}
	}
}

type storyFile struct {
	graph *vizgraph.Graph
	texts []string
}

func storyFiles(t testing.TB) map[string]storyFile {
	is := is.New(t)
	paths, err := filepath.Glob("testdata/*.txt")
	is.NoErr(err)
	files := map[string]storyFile{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		is.NoErr(err)
		parts := strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n== ")
		graph, err := vizgraph.Parse([]byte(parts[0]))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		files[strings.TrimSuffix(filepath.Base(path), ".txt")] = storyFile{graph, parts[1:]}
	}
	return files
}

type story struct {
	graph   *vizgraph.Graph
	overlay *overlay.Overlay
	run     *run.Run
	now     run.Millis
	slice   string
}

func newStory(g *vizgraph.Graph) *story {
	return &story{graph: g, overlay: overlayOf(g), run: new(run.Run)}
}

// overlayOf takes a graph with lines for that of the run's script.
func overlayOf(g *vizgraph.Graph) *overlay.Overlay {
	if slices.ContainsFunc(g.Nodes, func(n vizgraph.Node) bool { return n.Line > 0 }) {
		return overlay.NewForScript(g)
	}
	return overlay.New(g)
}

func (s *story) apply(e run.Event) {
	s.now++
	e.At = s.now
	s.run.Apply(&e)
}

// agentOf returns the agent of the oldest open step with a label, else of the last one.
func (s *story) agentOf(label string) (call, agent string) {
	for _, step := range s.run.Steps {
		if step.Label == label {
			call, agent = strconv.Itoa(step.Index), step.Latest().AgentID
			if step.Latest().Ended == 0 {
				break
			}
		}
	}
	return call, agent
}

// tell applies an event, and reports false if verb is none. A result is JSON, or a word for {"verdict": word}.
func (s *story) tell(verb, rest string) bool {
	label, value, _ := strings.Cut(rest, " ")
	call, agent := s.agentOf(label)
	var result *run.Result
	if value != "" && strings.ContainsAny(value[:1], `{"[`) {
		result = run.NewResult(value)
	} else if value != "" {
		result = run.NewResult(fmt.Sprintf(`{"verdict":%q}`, value))
	}
	switch verb {
	case "start":
		call = strconv.Itoa(len(s.run.Steps))
		fallthrough
	case "restart":
		s.apply(run.Event{Kind: run.StepStart, Call: call, AgentID: fmt.Sprint("a", s.now), Label: label})
	case "stop":
		s.apply(run.Event{Kind: run.StepStop, Call: call, AgentID: agent, Status: run.Done, Result: result})
	case "die":
		s.apply(run.Event{Kind: run.StepStop, Call: call, AgentID: agent, Status: run.Error})
	case "step":
		return s.tell("start", label) && s.tell("stop", rest)
	case "wait":
		s.apply(run.Event{Kind: run.StepWait, AgentID: agent, Summary: "permission"})
	case "prompt":
		s.apply(run.Event{Kind: run.StepActivity, AgentID: agent, Activity: &run.Activity{Prompt: value}})
	case "obsolete":
		s.apply(run.Event{Kind: run.StepReport, AgentID: agent, Report: &run.Report{Obsolete: true}})
	case "open":
		s.run.Unattended = true
		round, _ := strconv.Atoi(value)
		s.apply(run.Event{Kind: run.StepStart, Label: label, Stage: strings.TrimRight(label, "0123456789"), Round: round})
	case "close":
		s.apply(run.Event{Kind: run.StepStop, Label: label, Status: run.Status(value)})
	case "post":
		return s.tell("open", label) && s.tell("close", rest)
	case "end":
		s.apply(run.Event{Kind: run.RunStop, Status: run.Status(label), Result: result})
	case "throw":
		line, _ := strconv.Atoi(label)
		s.apply(run.Event{Kind: run.RunStop, Status: run.Failed, Line: line, Summary: value})
	case "slice":
		s.slice = label
	default:
		return false
	}
	return true
}

// look describes what a check asks about, in the form that the check is written in.
func (s *story) look(verb, want string) string {
	result := s.overlay.Apply(s.run, overlay.Options{Slice: s.slice, History: true})
	first, _, _ := strings.Cut(want, " ")
	node := func(id string) api.Node {
		return result.Graph.Nodes[slices.IndexFunc(result.Graph.Nodes, func(n api.Node) bool { return n.ID == id })]
	}
	var words []string
	add := func(format string, values ...any) { words = append(words, fmt.Sprintf(format, values...)) }
	switch verb {
	case "nodes":
		for word := range strings.FieldsSeq(want) {
			id, _, _ := strings.Cut(word, "=")
			add("%s=%s", id, stateText(node(id).Status, node(id).Round))
		}
	case "lit":
		for _, e := range result.Graph.Edges {
			if e.Taken {
				add("%s>%s", e.From, e.To)
			}
		}
	case "counts":
		add("%s", first)
		for _, status := range slices.Sorted(maps.Keys(node(first).Counts)) {
			add("%s=%d", status, node(first).Counts[status])
		}
	case "tally":
		add("%s", first)
		for _, tally := range node(first).Tally {
			add("%s=%d", tally.Word, tally.Count)
		}
	case "history":
		add("%s", first)
		for _, change := range node(first).History {
			add("%d:%s", change.At, stateText(change.Status, change.Round))
		}
	case "bound":
		add("%s %d", first, node(first).MaxRounds)
	case "slices":
		words = result.Graph.Slices
	case "wants":
		for _, step := range result.WantsPrompts {
			add("%d", step)
		}
	case "steps":
		// A star marks a superseded step.
		for _, step := range result.Steps {
			add("%s%s", stateText(run.Status(cmp.Or(step.Node, "?")), step.Round), map[bool]string{true: "*"}[step.Superseded])
		}
	default:
		return "an unknown verb"
	}
	return strings.Join(words, " ")
}

func stateText(status run.Status, round int) string {
	if round > 1 {
		return fmt.Sprintf("%s@%d", status, round)
	}
	return string(status)
}
