package claudecode_test

import (
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestPagesLeadToForkedAgentsOfThisRunOnly(t *testing.T) {
	is := is.New(t)
	r := claudetest.NewRun(t, t.TempDir(), "wf_1")
	r.Start("a0", "job")
	for fork, parent := range map[string]string{"child": "a0", "grandchild": "child", "stranger": "another"} {
		path := filepath.Join(r.Session, "subagents", "agent-"+fork)
		r.Write(path+".meta.json", claudetest.JSON(claudetest.Row{"parentAgentId": parent}))
		r.Append(path+".jsonl", claudetest.Message("user", "", "Be "+fork))
	}
	reader := read(r.Config)

	for agent, fork := range map[string]string{"a0": "child", "child": "grandchild"} {
		pages, _ := reader.Pages(agent)
		page, err := pages.Before("", 10)
		is.NoErr(err)
		is.Equal(len(page.Forks), 1)
		is.Equal(page.Forks[0].AgentID, fork)
	}
	pages, _ := reader.Pages("grandchild")
	all, err := pages.All()
	is.NoErr(err)
	is.Equal(all.Entries[0].Text, "Be grandchild")
	for _, agent := range []string{"stranger", "../a0", ""} {
		_, found := reader.Pages(agent)
		is.True(!found)
	}
}
