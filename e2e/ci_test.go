package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/matryer/is"
	"gopkg.in/yaml.v3"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const reviewInCI = `export const meta = { name: 'review', description: 'Review a change' }
return await agent('Review the change since ' + args.base, { label: 'reviewer' })`

// runRecipe runs the shell steps of docs/ci.md as GitHub would, but for the one that installs, and returns their exit codes.
func runRecipe(t *testing.T, w *harness.World) (codes []int) {
	t.Helper()
	page, err := os.ReadFile("../docs/ci.md")
	harness.Must(t, err)
	var recipe struct {
		Jobs map[string]struct {
			Env   map[string]string
			Steps []struct {
				Name, If, Run string
				Env           map[string]string
			}
		}
	}
	harness.Must(t, yaml.Unmarshal(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1], &recipe))
	w.Setenv("GITHUB_OUTPUT", w.WriteFile("output", ""))
	w.Setenv("GITHUB_STEP_SUMMARY", w.WriteFile("summary", ""))
	w.Setenv("RUNNER_TEMP", w.Home)
	job, failed := recipe.Jobs["review"], false
	for _, step := range job.Steps {
		id := strings.TrimPrefix(strings.TrimSpace(w.ReadFile("output")), "id=")
		if step.Run == "" || step.Name == "Install" || step.If == "" && failed || step.If != "" && id == "" {
			continue
		}
		expressions := strings.NewReplacer("${{ steps.run.outputs.id }}", id, "${{ github.event.pull_request.base.sha }}", "abc123", "${{ secrets.ANTHROPIC_API_KEY }}", "not-a-key")
		cmd := w.Command(harness.Need(t, "bash"), "-e", "-c", step.Run)
		for _, variables := range []map[string]string{job.Env, step.Env} {
			for name, value := range variables {
				cmd.Env = append(cmd.Env, name+"="+expressions.Replace(value))
			}
		}
		result := w.StartCommand(cmd).Wait()
		t.Logf("%s: %+v", step.Name, result)
		codes, failed = append(codes, result.Code), failed || result.Code != 0
	}
	return codes
}

func TestTheRecipeForCI(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		reply  model.Reply
		codes  []int
		want   string
	}{
		"a good run":   {reviewInCI, model.Say("A private remark."), []int{0, 0, 0}, "### `review`: completed\n"},
		"a dead agent": {reviewInCI, model.Die("ask @ada"), []int{0, 3, 0}, "- `reviewer` died: `API Error: 400 …`"},
		"a bad script": {reviewInCI + "\nDate.now()", model.Reply{}, []int{1}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, w := is.New(t), harness.NewWorld(t)
			asked := useClaude(t, w, model.Script{Agent: model.Turns(c.reply)})
			w.WriteFile("shop/.claude/workflows/review.js", c.script)
			is.Equal(runRecipe(t, w), c.codes)
			summary := w.ReadFile("summary")
			main, tasks := asked.get()
			if c.want == "" {
				is.True(summary == "" && main == 0)
				return
			}
			is.Equal(tasks[0], "Review the change since abc123")
			if !strings.Contains(summary, c.want) || !strings.Contains(summary, "$0.0") || strings.Contains(summary, "private") {
				t.Errorf("want %q, dollars and no result in\n%s", c.want, summary)
			}
			colleague := harness.NewWorld(t)
			colleague.MustRun("cwviz-serve", "import", w.Path("run.cwviz"))
			is.True(strings.Contains(colleague.MustRun("cwviz-serve", "show", "last"), "reviewer"))
		})
	}
}
