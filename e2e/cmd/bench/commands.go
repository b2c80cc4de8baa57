package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
)

const smallAndLarge = "Large is a run of 1,000 agents, 2,000 past runs or a script of 200 KB; small is one run of 5 agents or a script of 8 KB. "

// compare adds a row for a trial on a large and on a small input.
func compare[V any](b *bench, what string, rounds int, large, small V, try func(V) trial) {
	times := b.race(rounds, try(large), try(small))
	b.add(row{what: what, figure: times[0], baseline: times[1]})
}

// alone adds a row for a trial that has no input to speak of.
func (b *bench) alone(what string, rounds int, try trial) {
	b.add(row{what: what, baseline: b.race(rounds, try)[0]})
}

// fill puts an input's newest run in the place of RUN, and that run's last agent in the place of AGENT.
func (in *input) fill(text string) string {
	return strings.NewReplacer("RUN", in.run.ID, "AGENT", in.run.Agents[len(in.run.Agents)-1].ID).Replace(text)
}

func (b *bench) commands() {
	b.method = smallAndLarge + "Each is a whole process of `cwviz-serve`, cold and with no server, unless the row says otherwise."
	small, large, past := b.input(smallRun), b.input(largeRun), b.input(archive)
	b.alone("An empty Go program", 50, b.emptyProgram(small.World))
	b.alone("`--version`", 50, b.command(small.World, "cwviz", "cwviz-serve", "--version"))
	for _, c := range []struct {
		args, want, note string
		large            *input
	}{
		{"runs", "wf_", "", past},
		{"runs RUN", "wf_", ", a search that reads every run", past},
		{"runs --json --limit 0", "RUN", "", past},
		{"show last", "completed", ", among past runs", past},
		{"session-start", "", "", past},
		{"show RUN", "report", "", large},
		{"show RUN --watch --json", "completed", "", large},
		{"files RUN --json", `"files"`, "", large},
		{"search zqabsent --run RUN --json", `"hits":[]`, ", which finds nothing", large},
		{"search the --limit 10 --json", `"entry"`, ", among past runs", past},
		{"export RUN --format html", "AGENT", "", large},
		{"export RUN --format html --transcripts", corpus.LastWords, "", large},
		{"export RUN --format json", "AGENT", "", large},
		{"export RUN --format mermaid", "flowchart", "", large},
		{"export RUN --format otlp", "resourceSpans", "", large},
	} {
		compare(b, "`"+c.args+"`"+c.note, 3, c.large, small, func(in *input) trial {
			want := strings.Replace(in.fill(c.want), "completed", in.run.Status, 1)
			return b.coldCommand(in, func(printed []byte) { b.expect(c.args, printed, want) }, strings.Fields(in.fill(c.args))...)
		})
	}
	b.scriptCommands()
	b.serverCommands(large, small)
	b.controlCommands()
}

func (b *bench) scriptCommands() {
	in := newInput(b, b.seed, nil)
	small, large := b.scripts(in)
	for _, format := range []struct{ name, want string }{{"yaml", "nodes:"}, {"json", `"nodes"`}, {"mermaid", "flowchart"}} {
		compare(b, "`graph SCRIPT --format "+format.name+"`", 9, large, small, func(script string) trial {
			return b.command(in.World, format.want, "cwviz-serve", "graph", script, "--format", format.name)
		})
	}
	compare(b, "`validate` of that script's `.viz.yaml`", 9, large, small, func(script string) trial {
		graph := in.WriteFile(filepath.Base(script)+".viz.yaml", in.MustRun("cwviz-serve", "graph", script))
		return b.command(in.World, "", "cwviz-serve", "validate", graph)
	})
	installer := func(args ...string) trial { return b.command(in.World, "", "cwviz-install", args...) }
	var checks, removals []time.Duration
	b.alone("`cwviz-install`", 9, func() time.Duration {
		elapsed := installer()()
		b.expect("the settings", []byte(in.ReadFile("shop/.claude/settings.local.json")), "cwviz-hook")
		checks, removals = append(checks, installer("--check")()), append(removals, installer("--uninstall")())
		return elapsed
	})
	b.add(row{what: "`cwviz-install --check`", baseline: took(median(checks))}, row{what: "`cwviz-install --uninstall`", baseline: took(median(removals))})
}

func (b *bench) serverCommands(large, small *input) {
	stops := map[*input][]time.Duration{}
	compare(b, "`open RUN --print`, which starts a server", 5, large, small, func(in *input) trial {
		return func() time.Duration {
			elapsed := b.coldCommand(in, func(printed []byte) { b.expect("open", printed, in.run.ID) }, "open", in.run.ID, "--print")()
			stops[in] = append(stops[in], b.command(in.World, "", "cwviz-serve", "stop")())
			return elapsed
		}
	})
	b.add(row{what: "`stop`", figure: took(median(stops[large])), baseline: took(median(stops[small]))})
	in := newInput(b, b.seed, nil)
	b.alone("`demo`, to its first answer", 5, func() time.Duration {
		s := b.listen(in.Command("cwviz-serve", "demo"))
		defer s.end()
		b.get(s, "<title>", "/")()
		return time.Since(s.began)
	})
}

// controlledRun returns a live run with controls installed, whose fan-out has started its last agent.
func (b *bench) controlledRun(agents int) served {
	in := newInput(b, b.seed, nil)
	s := b.serve(in)
	in.MustRun("cwviz-install", "--control")
	in.run = b.launch(in, corpus.Sweep(agents), agents-1)
	s.Get("/api/runs/" + in.run.ID)
	return served{in, s}
}

const noteText = "Look at the tests too."

func (b *bench) note(c served) trial {
	return b.request(c.server, noteText, http.MethodPost, c.fill("/api/runs/RUN/actions"), c.fill(`{"kind":"note","agent_id":"AGENT","text":"`+noteText+`"}`))
}

func (b *bench) controlCommands() {
	large, small := b.controlledRun(largeAgents), b.controlledRun(smallAgents)
	compare(b, "`POST /api/runs/{id}/actions`, a note to a live agent", 9, large, small, b.note)
	compare(b, "`cwviz-hook --control` as it delivers a note, through `control-hook`", 9, large, small, func(c served) trial {
		payload := c.run.ToolHook(c.run.Agents[len(c.run.Agents)-1], 200)
		return func() time.Duration {
			b.note(c)()
			elapsed, printed := b.timeCommand(c.Command("cwviz-hook", "--control"), payload)
			b.expect("the control hook", printed, noteText)
			return elapsed
		}
	})
	compare(b, "`cwviz-hook --control` as it lets an agent go on, with a gate on another node", 9, large, small, func(c served) trial {
		b.request(c.server, "gate", http.MethodPost, c.fill("/api/runs/RUN/actions"), `{"kind":"gate","node":"report"}`)()
		return b.runHook(c.input, c.run.ToolHook(c.run.Agents[len(c.run.Agents)-1], 200), "--control")
	})
}
