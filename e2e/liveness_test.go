package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// No hook is installed, so only the files and the process tell of the teammate.
func TestATeammatesRunIsRunningUntilItIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells which session a teammate is in")
	}
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	w.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
	const script = "export const meta = {name: 'slow', description: 'One slow agent'}\nawait agent('Wait.')"
	client := w.StartClaude(model.Script{
		Main:  model.Turns(model.Launch(script, nil), model.Say("Launched.")),
		Agent: func(r model.Request) model.Reply { <-r.Gone; return model.Say("Too late.") },
	}, "--agent-id", "helper@red", "--agent-name", "helper", "--team-name", "red")
	id := client.RunID()
	becomes := func(want string) {
		harness.Eventually(t, func() error {
			var shown struct {
				Status      string
				UnseenSince int64 `json:"unseen_since"`
			}
			output := w.Run("cwviz-serve", "show", id, "--json").Stdout
			if json.Unmarshal([]byte(output), &shown) != nil || shown.Status != want || shown.UnseenSince != 0 {
				return fmt.Errorf("the run is not plainly %s: %s", want, output)
			}
			return nil
		})
	}
	becomes("running")
	sessionFiles, err := filepath.Glob(w.Path(".claude/sessions/*.json"))
	is.NoErr(err)
	is.Equal(len(sessionFiles), 0)
	client.Kill()
	becomes("interrupted")
}
