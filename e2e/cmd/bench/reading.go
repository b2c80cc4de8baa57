package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

func (b *bench) start() {
	b.method = "From the start of the process to the answer to `GET /`, cold."
	past, none := b.input(archive), newInput(b, b.seed, nil)
	isPage := func(_ *server, answer []byte) { b.expect("the page", answer, "<title>") }
	times := b.race(60, b.firstAnswer(past, "/", isPage), b.firstAnswer(none, "/", isPage), b.emptyProgram(none.World))
	what := "First answer, " + count(pastRuns) + " past runs on disk"
	// A scan in the background takes a core from the first answer; waiting for one would take many times as long.
	noWait := goal{"no waiting on a scan (at most 2×)", atMost(2).met}
	b.add(row{what, times[0], times[2], emptyProgram, atMost(10)}, row{what, times[0], times[1], "no runs on disk", noWait})
}

func (b *bench) list() {
	in := b.input(archive)
	b.method = fmt.Sprintf("The newest %d of %s past runs, cold. Each row's status and counts are checked.", pageOfRuns, count(pastRuns))
	find := b.command(in.World, "journal.jsonl", harness.Need(b, "find"), in.home.Projects(), "-type", "f")
	times := b.race(15, find, b.listCommand(in), b.firstPage(in, func(*server) {}))
	b.add(
		row{"`runs --json`", times[1], times[0], "`find -type f`", atMost(1)},
		row{"Server start to `GET /api/runs`", times[2], times[0], "`find -type f`", atMost(1)})
}

// coldCommand returns a trial of cwviz-serve with no state.
func (b *bench) coldCommand(in *input, check func([]byte), args ...string) trial {
	return func() time.Duration {
		b.forget(in)
		elapsed, printed := b.timeCommand(in.Command("cwviz-serve", args...), nil)
		check(printed)
		return elapsed
	}
}

func (b *bench) listCommand(in *input) trial {
	return b.coldCommand(in, func(printed []byte) { b.checkList(printed, in.runs[:pageOfRuns]) }, "runs", "--json")
}

func (b *bench) firstPage(in *input, then func(*server)) trial {
	return b.firstAnswer(in, "/api/runs", func(s *server, answer []byte) {
		then(s)
		b.checkList(answer, in.runs[:pageOfRuns])
	})
}

func (b *bench) showCommand(in *input) trial {
	return b.coldCommand(in, func(printed []byte) { b.checkRun(printed, in.run) }, "show", in.run.ID, "--json")
}

// sumUsage counts each message once, by its last row.
const sumUsage = `reduce (inputs | select(.type == "assistant") | .message) as $m ({}; .[$m.id] = $m.usage) | [.[]] | {
	input: map(.input_tokens) | add, output: map(.output_tokens) | add,
	cache_read: map(.cache_read_input_tokens) | add, cache_write: map(.cache_creation_input_tokens) | add}`

func (b *bench) show() {
	in := b.input(largeRun)
	b.method = fmt.Sprintf("%s agents and %d MB of transcripts, cold. The tokens of cwviz, jq and the generator must be equal. jq uses one core, and cwviz all.",
		count(largeAgents), in.run.Bytes/1e6)
	var files []string
	for _, agent := range in.run.Agents {
		files = append(files, in.run.TranscriptPath(agent))
	}
	jq := func() time.Duration {
		elapsed, printed := b.timeCommand(in.Command(harness.Need(b, "jq"), slices.Concat([]string{"--null-input", sumUsage}, files)...), nil)
		if sum := decode[corpus.Tokens](b, printed); sum != in.run.Tokens {
			b.Fatalf("jq sums %+v, want %+v", sum, in.run.Tokens)
		}
		return elapsed
	}
	lines := b.command(in.World, "total", harness.Need(b, "wc"), slices.Concat([]string{"-l"}, files)...)
	profile := b.coldCommand(in, func(printed []byte) { b.expect("the profile", printed, `"critical_path"`) }, "profile", in.run.ID, "--json")
	times := b.race(3, b.showCommand(in), jq, lines, profile)
	b.add(
		row{"`show --json`", times[0], times[1], "jq, same sum", faster(10)},
		row{"`show --json`", times[0], times[2], "`wc -l`, same files", goal{}},
		row{"`profile --json`", times[3], times[0], "`show --json`", atMost(3)})
}

func transcriptRoute(run *corpus.Run, agent *corpus.Agent) string {
	return "/api/runs/" + run.ID + "/agents/" + agent.ID + "/transcript"
}

func (b *bench) transcript() {
	b.method = "`GET …/transcript`. A 200 KB transcript can have fewer entries than a full page, so pages of 20 are compared too."
	in := b.input(transcripts)
	long, short := transcriptRoute(in.run, in.run.Agents[0]), transcriptRoute(in.run, in.run.Agents[2])
	first := func(path string) trial {
		return func() time.Duration {
			s := b.serve(in)
			defer s.end()
			s.Get("/")
			return b.get(s, corpus.LastWords, path)()
		}
	}
	cold := b.race(21, first(long), first(short))
	s := b.serve(in)
	newest := func(path string) trial { return b.get(s, corpus.LastWords, path) }
	warm := b.race(200, newest(long), newest(short), newest(long+"?limit=20"), newest(short+"?limit=20"))
	b.add(
		row{"Newest page of 100 MB, cold", cold[0], cold[1], "of 200 KB", atMost(2)},
		row{"Newest page of 100 MB, again", warm[0], warm[1], "of 200 KB", atMost(2)},
		row{"Newest 20 entries of 100 MB", warm[2], warm[3], "of 200 KB", atMost(2)})
}
