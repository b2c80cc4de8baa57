package hub_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestACauseQuotesNoPromptOfATranscriptThatIsNotRead(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := claudetest.NewRun(t, config, "wf_1")
	r.Append(r.Transcript("a0"), claudetest.Message("user", "", "Check the secret."))
	r.Append(r.Journal(), row{"type": "started", "key": "key-", "agentId": "a0", "label": "Check the secret."})
	r.Finish("a0", "", "FAIL")
	found, err := coldHub(t, config).Find("wf_1")
	is.NoErr(err)
	is.True(strings.HasSuffix(found.Row().Cause, "1 failed verdict at agent 1"))
}
