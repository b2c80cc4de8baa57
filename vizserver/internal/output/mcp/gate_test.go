package mcp

import (
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func TestWithoutControlsNoToolActsOnARun(t *testing.T) {
	is := is.New(t)
	for tool, err := range newSession(t).client.Tools(t.Context(), nil) {
		is.NoErr(err)
		is.True(tool.Annotations.ReadOnlyHint || !*tool.Annotations.DestructiveHint)
	}
}

func TestALateAnswerApprovesNothing(t *testing.T) {
	q := &question{step: heldStep("a"), expires: time.Now().Add(-time.Second)}
	_, done, err := new(Tools).takeResponse(q, &sdk.ElicitResult{Action: "accept", Content: object{answerField: approveChoice}})
	is.New(t).True(done && strings.Contains(err.Error(), "too late"))
}

func TestAQuestionIsAnsweredOnceAndOnlyTheNewest(t *testing.T) {
	var open questions
	ask := func() string {
		return open.put(&question{step: new(api.Step), forms: []*sdk.ElicitParams{{}}, expires: time.Now().Add(time.Hour)}).state
	}
	older, newer := ask(), ask()
	is.New(t).Equal([]bool{open.take(older) != nil, open.take(newer) != nil, open.take(newer) != nil}, []bool{false, true, false})
}
