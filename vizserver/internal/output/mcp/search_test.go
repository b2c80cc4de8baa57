package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func (s session) addCall(agent, id, tool string, input object, output string) {
	s.Append(s.Transcript(agent),
		claudetest.Message("assistant", id, []any{object{"type": "tool_use", "id": id, "name": tool, "input": input}}),
		claudetest.Message("user", "", []any{object{"type": "tool_result", "tool_use_id": id, "content": output}}))
}

func TestHitsAreShortAndHoldNoPartOfTheToken(t *testing.T) {
	s, token := newSession(t), "0123456789abcdef02468ace13579bdffedcba9876543210eca86420fdb97531"
	is.New(t).NoErr(state.WriteServer(s.stateDir, state.Server{Token: token, Port: 1, PID: 1}))
	s.Start("a", "look")
	for i := range 60 {
		s.addCall("a", fmt.Sprint(i), "Bash", object{"command": "ls"}, token+" needle "+strings.Repeat(`"`, 5000)+" secret")
	}
	s.call("search_runs", object{"text": "NEEDLE", "limit": 500}, `"label":"look"`, `"text":"[cwviz token] needle`, "more hits")
	s.call("search_runs", object{"text": token[20:40]}, `"hits":[]`)
	s.call("search_runs", object{"text": " "}, "is empty")
	s.call("search_runs", object{"text": "x", "run": "nope"}, "list_runs gives the ids")
}

func TestFilesComeByPagesAndWithoutTheirText(t *testing.T) {
	s := newSession(t)
	s.Start("a", "write")
	for i := range 400 {
		s.addCall("a", fmt.Sprint(i), "Write", object{"file_path": fmt.Sprintf("/far/%03d.txt", i), "content": "secret\n"}, "File created successfully")
	}
	s.addCall("a", "last", "Bash", object{"command": "echo secret > /far/shell.txt"}, "")
	s.Finish("a", "write", "ok")
	s.call("list_files", nil, `000.txt","added":1,"removed":0,"agents":1,"by":["write"]`, "more files; give offset")
	s.call("list_files", object{"offset": 400}, `shell.txt","added":null`, `"inferred":true`)
}
