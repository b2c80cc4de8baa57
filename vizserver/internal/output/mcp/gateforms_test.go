package mcp

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"
	"github.com/rivo/uniseg"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func heldStep(label string, calls ...api.PendingCall) *api.Step {
	return &api.Step{StepState: api.StepState{Label: label}, Hold: &api.Hold{Calls: calls}}
}

func bash(command string) api.PendingCall {
	return api.PendingCall{Tool: "Bash", Input: []api.InputField{{Name: "command", Value: command}}}
}

func TestFormsShowAWholeCallInWhatTheClientDraws(t *testing.T) {
	is, random := is.New(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"rm", " ", "  ", "\n", "\u202e", "\u200b", "\x1b[2J", `")`, "界", "é", "/tmp/x"}
	some := func(most int) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 200 {
		command := some(120)
		forms, err := gateForms("wf_0123abcd-0ef", heldStep(some(40), bash(command)))
		is.NoErr(err)
		var shown []string
		for i, form := range forms {
			lines := strings.Split(form.Message, "\n")
			is.True(len(lines) <= 3 && !strings.ContainsAny(form.Message, "\u202e\u200b\x1b"))
			for _, line := range lines {
				is.True(uniseg.StringWidth(line) <= formColumns && !strings.HasSuffix(line, " "))
			}
			shown = append(shown, lines[1:]...)
			is.Equal(strings.Contains(string(encode(form.RequestedSchema)), approveChoice), i == len(forms)-1)
		}
		is.Equal(strings.Join(shown, ""), "Bash(command: "+strconv.Quote(command)+")")
	}
}

func TestACallThatCannotBeShownWholeIsNotAskedAbout(t *testing.T) {
	for _, call := range []api.PendingCall{bash(strings.Repeat("x", 1200)), {Tool: "Write", Unknown: true}} {
		_, err := gateForms("wf_1", heldStep("a", bash("ls"), call))
		is.New(t).True(errors.Is(err, errCallTooLong))
	}
	_, err := gateForms("wf_1", heldStep("a"))
	is.New(t).True(err != nil)
}
