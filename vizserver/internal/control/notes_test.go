package control_test

import (
	"strings"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func TestANoteArrivesOnceAndAStopCanBeTooLate(t *testing.T) {
	s := newScene(t)
	s.act(api.ActionRequest{Kind: api.ActionNote, AgentID: "a0", Text: "Hello"})
	s.is.True(strings.Contains(string(s.call("a0").Output), "Hello"))
	s.is.Equal(s.call("a0"), control.Decision{})
	s.act(api.ActionRequest{Kind: api.ActionStop, AgentID: "a0"})
	s.Finish("a0", "x/job:r1", "PASS")
	shown := s.shown()
	s.is.Equal([]any{string(shown.Steps[0].Status), shown.Actions[1].Delivery}, []any{"pass", api.TooLate})
}

func TestARepeatedNoteIsOneNote(t *testing.T) {
	s := newScene(t)
	plain := api.ActionRequest{Kind: api.ActionNote, AgentID: "a0", Text: "Hello"}
	keyed := api.ActionRequest{Kind: api.ActionNote, Node: "job", Text: "Slowly", Key: "k1"}
	s.is.Equal([]int{s.act(plain).Index, s.act(keyed).Index, s.act(plain).Index}, []int{0, 1, 0})
	s.call("a0")
	s.is.Equal([]int{s.act(keyed).Index, s.act(plain).Index}, []int{1, 2})
	keyed.Key = "k2"
	s.is.Equal(s.act(keyed).Index, 3)
}

func TestANoteForANodeReachesNoAgentThatMayBeOnAnother(t *testing.T) {
	s := newScene(t)
	s.Write(s.SavedScript("jobs"), twins)
	s.act(api.ActionRequest{Kind: api.ActionNote, Node: s.firstAgentNode(), Text: "Slowly"})
	s.is.Equal([]control.Decision{s.call("a0"), s.call("a0")}, []control.Decision{{}, {}})
	note := s.shown().Actions[0]
	s.is.Equal([]any{note.Delivery, note.WithheldFrom}, []any{api.Withheld, 1})
}
