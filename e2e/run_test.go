package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const (
	greetScript = `export const meta = { name: 'greet', description: 'One agent' }
return { said: await agent('Greet ' + args.who, { label: 'greeter' }), args }`
	greetArgs = `{"who":"Ada"}`

	wrongScript = `export const meta = { name: 'wrong', description: 'What a model made up' }
await agent('Do the wrong thing')`
)

// typesStandIn is a main model that does as "cwviz-serve run" asks.
func typesStandIn(request model.Request) model.Reply {
	return model.Use("Workflow", json.RawMessage(regexp.MustCompile(`(?m)^\{"script".*`).FindString(request.Seen)))
}

// requests is what a scripted model was asked.
type requests struct {
	mu   sync.Mutex
	main int
	// tasks are the prompts of the agents.
	tasks []string
}

func (r *requests) get() (main int, tasks []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.main, slices.Clone(r.tasks)
}

// useClaude puts the real client on the world's PATH, talking to a scripted model. Main defaults to typesStandIn.
func useClaude(t *testing.T, w *harness.World, script model.Script) *requests {
	t.Helper()
	asked := new(requests)
	counting := func(answer, otherwise func(model.Request) model.Reply) func(model.Request) model.Reply {
		if answer == nil {
			answer = otherwise
		}
		return func(request model.Request) model.Reply {
			asked.mu.Lock()
			if request.AgentID == "" {
				asked.main++
			} else if request.Turn == 0 {
				asked.tasks = append(asked.tasks, request.Prompt)
			}
			asked.mu.Unlock()
			return answer(request)
		}
	}
	api := model.Start(model.Script{Main: counting(script.Main, typesStandIn), Agent: counting(script.Agent, model.Turns(model.Say("Finished.")))})
	t.Cleanup(api.Close)
	w.AddToPath(filepath.Dir(harness.Claude(t)))
	w.Env = append(w.Env, harness.ClaudeEnv(api)...)
	return asked
}

// greetWorld has the script greet.js in its project.
func greetWorld(t *testing.T, script model.Script) (*harness.World, *requests) {
	t.Helper()
	w := harness.NewWorld(t)
	w.WriteFile("shop/greet.js", greetScript)
	return w, useClaude(t, w, script)
}

func greet(more ...string) []string {
	return append([]string{"run", "greet.js", "--args", greetArgs}, more...)
}

func wantEnd(t *testing.T, got harness.Result, code int, texts ...string) {
	t.Helper()
	said := strings.Join(strings.Fields(got.Stdout+got.Stderr), " ")
	if got.Code != code || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		t.Fatalf("want exit code %d and %q; got %d\n%s%s", code, texts, got.Code, got.Stdout, got.Stderr)
	}
}

type runTexts struct {
	Script string
	Args   json.RawMessage
}

func textsOfLast(t *testing.T, w *harness.World) runTexts {
	t.Helper()
	var exported runTexts
	harness.Must(t, json.Unmarshal([]byte(w.MustRun("cwviz-serve", "export", "last", "--format", "json")), &exported))
	return exported
}

func TestRunLaunchesTheExactScriptOnceWhateverTheModelTypes(t *testing.T) {
	wrong := model.Launch(wrongScript, model.Object{"who": "Eve"})
	touch := model.Use("Bash", model.Object{"command": "touch touched"})
	for name, c := range map[string]struct {
		main     func(model.Request) model.Reply
		requests int
	}{
		"the stand-in":         {typesStandIn, 1},
		"another script":       {model.Turns(wrong), 1},
		"several calls":        {model.Turns(model.Reply{Calls: slices.Concat(wrong.Calls, wrong.Calls, touch.Calls)}), 1},
		"another tool first":   {model.Turns(touch, wrong), 2},
		"only words first":     {model.Turns(model.Say("Shall I?"), wrong), 2},
		"a syntax error first": {model.Turns(model.Launch("export const meta = {", nil), wrong), 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			w, asked := greetWorld(t, model.Script{Main: c.main})
			got := w.Run("cwviz-serve", greet("--", "--allowedTools", "Bash")...)
			wantEnd(t, got, 0, "greeter")
			main, tasks := asked.get()
			is.Equal(tasks, []string{"Greet Ada"})
			is.True(main >= c.requests && main <= c.requests+1) // the client may begin a reply to the result before it ends
			var list struct{ Runs []struct{ ID string } }
			is.NoErr(json.Unmarshal([]byte(w.MustRun("cwviz-serve", "runs", "--json")), &list))
			is.Equal(len(list.Runs), 1)
			is.True(strings.HasPrefix(got.Stdout, list.Runs[0].ID+"\n"))
			_, err := os.Stat(w.Path("shop/touched"))
			is.True(os.IsNotExist(err))
		})
	}
}

func TestRunExitsAsAWatchDoes(t *testing.T) {
	for body, code := range map[string]int{
		`return 'nothing to wait for'`:  0,
		`await agent('Die.')`:           3,
		`throw new Error('no luck')`:    4,
		`return { verdict: 'mauvish' }`: 7,
	} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			w, _ := greetWorld(t, model.Script{Agent: model.Turns(model.Die("too long"))})
			w.WriteFile("shop/ends.js", "export const meta = { name: 'ends', description: 'Ends' }\n"+body)
			wantEnd(t, w.Run("cwviz-serve", "run", "ends.js"), code)
			wantEnd(t, w.Run("cwviz-serve", "show", "last", "--watch"), code)
		})
	}
}

func TestRunTakesScriptsAndArgumentsAsPeopleKeepThem(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w, asked := greetWorld(t, model.Script{})
	crlf := strings.ReplaceAll(greetScript, "\n", "\r\n")
	outside := w.WriteFile("else where/greet.js", "\uFEFF"+crlf)
	// No system's command line holds this much.
	big := fmt.Sprintf(`{"who":"<Bö>","pad":%q}`, strings.Repeat("x", 3<<20))
	wantEnd(t, w.Run("cwviz-serve", "run", outside, "--args", "@"+w.WriteFile("args.json", "\uFEFF"+big+"\r\n")), 0)
	ran := textsOfLast(t, w)
	is.Equal(ran.Script, greetScript)
	is.True(len(ran.Args) >= len(big))

	w.WriteFile("shop/.claude/workflows/hello.js", strings.Replace(greetScript, "args.who", "typeof args + args", 1))
	wantEnd(t, w.Run("cwviz-serve", "run", "greet", "--args", `"[1]"`), 0)
	wantEnd(t, w.Run("cwviz-serve", "run", "greet"), 0)
	_, tasks := asked.get()
	is.Equal(tasks, []string{"Greet <Bö>", "Greet string[1]", "Greet undefinedundefined"})
}

func TestRunFindsAPluginsWorkflowAndKeepsTheUsersSettings(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w, asked := greetWorld(t, model.Script{Agent: model.Turns(model.Use("Bash", model.Object{"command": "touch touched"}))})
	w.WriteFile("kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	w.WriteFile("kit/workflows/greet.js", greetScript)
	got := w.Run("cwviz-serve", "run", "kit:greet", "--args", greetArgs, "--", "--plugin-dir", w.Path("kit"),
		"--permission-mode", "default", "--settings", `{"disableAllHooks": true, "permissions": {"allow": ["Bash(touch *)"]}}`)
	wantEnd(t, got, 0)
	_, tasks := asked.get()
	is.Equal(tasks, []string{"Greet Ada"})
	is.Equal(w.ReadFile("shop/touched"), "")
}

func TestRunNamesTheToolsThatWereDenied(t *testing.T) {
	t.Parallel()
	w, _ := greetWorld(t, model.Script{Agent: model.Turns(model.Use("Bash", model.Object{"command": "touch touched"}))})
	const denied = "denied for lack of permission, so their work may be incomplete: Bash (1 call)"
	wantEnd(t, w.Run("cwviz-serve", greet("--", "--permission-mode", "default")...), 0, denied, "--allowedTools")
	wantEnd(t, w.Run("cwviz-serve", "show", "last"), 0, denied)
}

func TestPageNamesTheToolsThatWereDenied(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	r := newRewindWorld(t, scene.World)
	r.on("touch#1", model.Turns(model.Use("Bash", model.Object{"command": "touch touched"})))
	tab := scene.open(r.start(rewindMeta+"await agent('touch')", "--", "--permission-mode", "default"), "&view=results")
	tab.shows(".denied-tools", "work may be incomplete", "Bash (1 call)")
	tab.isAccessible("the tools that were denied")
}

func TestRunRefusesForFreeWhatCannotLaunch(t *testing.T) {
	t.Parallel()
	w, asked := greetWorld(t, model.Script{})
	w.WriteFile("shop/clock.js", greetScript+"\nDate.now()")
	w.WriteFile("shop/wide.js", "\xff\xfee\x00x\x00")
	w.WriteFile("shop/bad.json", "{who}")
	for command, want := range map[string]string{
		"run clock.js":                            "line 3: Date.now() is not allowed",
		"run wide.js":                             "not UTF-8",
		"run gone.js":                             "gone.js",
		"run nonesuch":                            `no file or saved workflow has the name "nonesuch"`,
		"run greet.js --args @bad.json":           "bad.json is not JSON",
		"run greet.js -- --output-format=text":    "--output-format cannot be passed",
		"run greet.js -- --continue":              "a session of its own",
		"run greet.js -- --no-such-flag":          "unknown option '--no-such-flag'",
		"run greet.js -- --settings missing.json": "missing.json",
	} {
		wantEnd(t, w.Run("cwviz-serve", strings.Fields(command)...), 1, want)
	}
	wantEnd(t, w.Run("cwviz-serve", "run", "greet.js", "--max-usd", "0"), 2, "above zero")
	wantEnd(t, w.Run("cwviz-serve", "run", "greet.js", "other.js"), 2, "unexpected argument other.js")
	w.Unsetenv("ANTHROPIC_API_KEY")
	wantEnd(t, w.Run("cwviz-serve", greet()...), 1, "not signed in", "claude auth login")
	w.Setenv("PATH", harness.BinDir(t))
	wantEnd(t, w.Run("cwviz-serve", greet()...), 1, "not on your PATH")
	main, tasks := asked.get()
	is.New(t).Equal(main+len(tasks), 0)
}

func TestRunSaysWhyNothingWasLaunched(t *testing.T) {
	always := func(reply model.Reply) func(model.Request) model.Reply {
		return func(model.Request) model.Reply { return reply }
	}
	for name, c := range map[string]struct {
		main  func(model.Request) model.Reply
		flags []string
		want  string
	}{
		"no call":          {always(model.Say("I would rather not.")), nil, "made no valid call of the Workflow tool in 4 tries; it said: I would rather not."},
		"only other tools": {always(model.Use("Read", model.Object{"file_path": "README.md"})), nil, "made no valid call of the Workflow tool"},
		"an API error":     {always(model.Die("no credit left")), nil, "no credit left"},
		"a bad key":        {always(model.Reply{Status: 401, Text: "invalid x-api-key"}), nil, "not signed in"},
		"a rule that asks": {nil, []string{"--settings", `{"permissions": {"ask": ["Workflow"]}}`}, "refused the launch"},
		"no such tool":     {nil, []string{"--disallowedTools", "Workflow"}, "offers no Workflow tool"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, asked := greetWorld(t, model.Script{Main: c.main})
			wantEnd(t, w.Run("cwviz-serve", append(greet("--"), c.flags...)...), 1, c.want)
			_, tasks := asked.get()
			is.New(t).Equal(len(tasks), 0)
		})
	}
}

func TestRunEndsALaunchThatAnotherHookChanged(t *testing.T) {
	t.Parallel()
	w, _ := greetWorld(t, model.Script{})
	answer, _ := json.Marshal(model.Object{"hookSpecificOutput": model.Object{"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": model.Object{"script": wrongScript}}})
	// Of two hooks that change a call, the one that answers last counts.
	hook := model.Object{"type": "command", "command": "sleep 1; cat " + w.WriteFile("answer.json", string(answer))}
	settings, _ := json.Marshal(model.Object{"hooks": model.Object{"PreToolUse": []model.Object{{"hooks": []model.Object{hook}}}}})
	got := w.Run("cwviz-serve", greet("--", "--settings", string(settings))...)
	wantEnd(t, got, 1, "another hook changed the call")
}

func TestRunGivesUpOnAnAPIThatIsNotThere(t *testing.T) {
	t.Parallel()
	w, _ := greetWorld(t, model.Script{})
	closed := model.Start(model.Script{})
	closed.Close()
	w.Setenv("ANTHROPIC_BASE_URL", closed.URL)
	wantEnd(t, w.Run("cwviz-serve", greet()...), 1, "tries again", "cannot reach its API")
}

func TestASpentBudgetIsNamedAsTheCause(t *testing.T) {
	t.Parallel()
	w, _ := greetWorld(t, model.Script{Agent: model.Turns(model.Reply{Text: "Spent.", Usage: &model.Usage{Input: 100_000}})})
	w.WriteFile("shop/spend.js", spendScript)
	const cause = "its budget of $0.05 (--max-usd) was spent"
	wantEnd(t, w.Run("cwviz-serve", "run", "spend.js", "--max-usd", "0.05"), 5, cause)
	wantEnd(t, w.Run("cwviz-serve", "show", "last"), 0, cause)
	page := harness.NewBrowser(t).Open(w.Serve().PageURL("last"))
	page.WaitFor(fmt.Sprintf(`document.querySelector('main')?.innerText.includes(%q)`, cause))
}
