package transcript_test

import (
	"fmt"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// commands is a conversation with a turn for each command. One that starts with "!" fails.
func commands(all ...string) []row {
	rows := []row{claudetest.Message("user", "", "Go.")}
	for i, command := range all {
		id := fmt.Sprint("m", i)
		rows = append(rows,
			claudetest.Message("assistant", id, []row{{"type": "text", "text": "Trying."}}),
			claudetest.Message("assistant", id, []row{{"type": "tool_use", "id": id, "name": "Bash", "input": row{"command": command, "description": id}}}),
			claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": id, "is_error": command[0] == '!', "content": "<tool_use_error>no\nluck</tool_use_error>"}}))
	}
	return rows
}

func TestTurnsCallsAndTheLastAction(t *testing.T) {
	is := is.New(t)
	rows := commands("ls", "!make", "pwd")
	activity := activityOf(write(t, lines(rows...)))
	is.Equal([]int{activity.Turns, activity.ToolCalls, activity.ToolErrors}, []int{3, 3, 1})
	is.Equal([]string{activity.Last.Tool, activity.Last.Text}, []string{"Bash", "pwd"})

	filler := row{"type": "assistant", "message": row{"id": "x", "model": "<synthetic>", "content": []row{{"type": "text", "text": "No response requested."}}}}
	activity = activityOf(write(t, lines(append(rows, claudetest.Message("assistant", "end", "All\n done."), filler)...)))
	is.Equal(activity.Turns, 4)
	is.Equal([]string{activity.Last.Tool, activity.Last.Text}, []string{"", "All done."})
}

func TestRepeating(t *testing.T) {
	repeat := func(times int) run.Repeat {
		return run.Repeat{Tool: "Bash", Input: "!a", Error: "no luck", Times: times}
	}
	for name, test := range map[string]struct {
		commands []string
		want     run.Repeat
	}{
		"once":                   {[]string{"!a"}, run.Repeat{}},
		"in a row":               {[]string{"ok", "!a", "!a", "!a"}, repeat(3)},
		"between other failures": {[]string{"!a", "!b", "!a", "!b", "!a", "!c"}, repeat(3)},
		"with work between":      {[]string{"!a", "edit 1", "!a", "edit 2", "!a"}, run.Repeat{}},
		"in a loop":              {[]string{"!a", "sleep", "look", "!a", "sleep", "look", "!a", "sleep", "look", "!a", "sleep"}, repeat(3)},
		"and then got on":        {[]string{"!a", "!a", "!a", "ok"}, run.Repeat{}},
	} {
		if got := activityOf(write(t, lines(commands(test.commands...)...))).Repeating; got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
