package hub_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

var fileText = strings.Repeat("word ", 2000)

func readFile(path string) toolCall {
	return toolCall{tool: "Read", field: "file_path", input: path, output: fileText}
}

func slowCommand(took time.Duration) toolCall {
	return toolCall{tool: "Bash", field: "command", input: "make", output: "built", took: took}
}

// each has every one of some agents make the same calls, with its number for each "#" in them.
func each(count int, calls ...toolCall) func(*profiledRun) {
	return func(r *profiledRun) {
		r.fanOut(count, func(i int, a *profiledAgent) {
			own := strings.NewReplacer("#", fmt.Sprint(i), "$TREE", "/trees/"+a.id)
			for _, call := range calls {
				call.input, call.output = own.Replace(call.input), own.Replace(call.output)
				a.call(call)
			}
		})
	}
}

func summaryTaking(took time.Duration) func(*profiledRun) {
	return func(r *profiledRun) {
		each(4, slowCommand(time.Second))(r)
		r.start("sum up", 6*time.Second).call(slowCommand(took)).finish()
	}
}

func TestProfileFindings(t *testing.T) {
	const untracked = "fatal: no such thing as src/f#.c"
	for name, test := range map[string]struct {
		write func(*profiledRun)
		want  []string
	}{
		"a clean fan-out": {each(8, readFile("$TREE/f#.c"), bash("make f#", "ok", false)), nil},
		"a clean chain": {func(r *profiledRun) {
			for i, took := range []time.Duration{60 * time.Second, 100 * time.Second, 40 * time.Second, 80 * time.Second} {
				r.start(fmt.Sprint("part ", i), time.Duration(i)*110*time.Second).call(slowCommand(took)).finish()
			}
		}, nil},

		"stalls": {func(r *profiledRun) {
			r.start("write", 0).call(bash("ls", "", false)).stall().call(bash("ls", "", false)).stall().finish()
		}, []string{"stalled [0] The agent “write” stalled 2 times, in attempts that burned 67% of the run's cost"}},

		"an error with other paths": {each(4, bash("git mv f#.c", "Exit code 128\n"+untracked, true)),
			[]string{"repeated-error [0 1 2 3] All 4 agents hit the same Bash error: “fatal: no such thing as …”"}},
		"an error that most commands hide": {func(r *profiledRun) {
			r.fanOut(5, func(i int, a *profiledAgent) {
				if i == 0 {
					a.call(bash("git mv", "Exit code 128\nfatal: no such thing as a.c", true))
				} else if i < 4 {
					a.call(bash("git mv; ls", "error: another thing\nfatal: no such thing as b/c\nf.c", false))
				}
			})
		}, []string{"repeated-error [0 1 2 3] 4 of 5 agents hit the same Bash error: “fatal: no such thing as …”"}},
		"an error of two lines": {each(3, bash("make", "Exit code 2\nerror: no compiler\nfatal: giving up", true)),
			[]string{"repeated-error [0 1 2] All 3 agents hit the same Bash error: “error: no compiler”"}},
		"an error in a log that is read": {each(6, bash("tail log#", untracked, false)), nil},
		"tests that find nothing":        {each(6, bash("grep -q x notes", "Exit code 1", true)), nil},
		"calls that the user refused":    {each(6, bash("rm f#", "The user doesn't want to proceed with this tool use.", true)), nil},
		"unlike tests that end alike": {func(r *profiledRun) {
			r.fanOut(4, func(i int, a *profiledAgent) {
				name := []string{"Add", "Sub", "Mul", "Div"}[i]
				a.call(bash("go test", "Exit code 1\n--- FAIL: Test"+name+" (0.00s)\nFAIL", true),
					bash("pytest", "Exit code 1\ntest_"+name+"\n  except KeyError:\nE  AssertionError: assert 1 == 2\n1 failed in 0.1s", true),
					toolCall{tool: "Edit", field: "file_path", input: name, output: "String to replace not found in file.\nString: " + name, failed: true})
			})
		}, nil},
		"an error with no mark": {each(3, bash("npm run lint#", "Exit code 1\nnpm ERR! Missing script: lint#\nnpm ERR! See the log", true)),
			[]string{"repeated-error [0 1 2] All 3 agents hit the same Bash error: “npm ERR! See the log”"}},
		"a build that is being mended": {each(1, slices.Repeat([]toolCall{
			bash("make", "Exit code 2\na.c:1: error: expected ';'", true), {tool: "Edit", field: "file_path", input: "a.c"},
		}, 8)...), nil},
		"one agent at one error": {each(1, slices.Repeat([]toolCall{bash("./deploy", "Exit code 1", true)}, 25)...),
			[]string{"repeated-error [0] The agent “job:0” hit the same Bash error 25 times"}},

		"a miss after a slow tool": {func(r *profiledRun) { r.start("build", 0).call(slowCommand(7 * time.Minute)).loseCache().finish() },
			[]string{"cache-miss [0] The agent “build” lost the prompt cache once, after 7m 02s between requests"}},
		"a gap with no miss": {func(r *profiledRun) { r.start("build", 0).call(slowCommand(7 * time.Minute)).finish() }, nil},
		"a miss with no gap": {func(r *profiledRun) { r.start("build", 0).call(slowCommand(time.Minute)).loseCache().finish() }, nil},
		"a miss within the hour": {func(r *profiledRun) {
			a := r.start("build", 0)
			a.hourly = true
			a.call(slowCommand(7 * time.Minute)).loseCache().finish()
		}, nil},

		"one file in many worktrees": {each(4, readFile("$TREE/docs/plan.md")), []string{"shared-read [0 1 2 3] All 4 agents read the same file, plan.md"}},
		"one file printed": {each(4, bash("cat ./docs/plan.md; echo ---", fileText, false)),
			[]string{"shared-read [0 1 2 3] All 4 agents read the same file, plan.md"}},
		"a file in another folder each": {each(4, bash("cd part# && cat plan.md", fileText, false)), nil},
		"a part of one file each": {func(r *profiledRun) {
			r.fanOut(6, func(i int, a *profiledAgent) {
				call := readFile("/data/big.log")
				call.offset = 1 + 500*i
				a.call(call)
			})
		}, nil},
		"a file that three vote on": {each(3, readFile("$TREE/plan.md")), nil},
		"a file that all edit":      {each(5, readFile("$TREE/log.md"), toolCall{tool: "Edit", field: "file_path", input: "$TREE/log.md"}), nil},

		"a context that grows": {func(r *profiledRun) {
			r.start("survey", 0).call(slices.Repeat([]toolCall{bash("find .", strings.Repeat(fileText, 8), false)}, 8)...).finish()
		}, []string{"large-context [0] The agent “survey” grew to 171k tokens of context"}},

		"a prompt that is large": {func(r *profiledRun) {
			a := r.start("sum up", 0)
			a.added = 160_000
			a.finish()
		}, []string{"large-context [0] The agent “sum up” had 160k tokens of context"}},

		"a chain with one long link": {func(r *profiledRun) {
			for i, name := range []string{"plan", "check", "brief"} {
				r.start(name, time.Duration(i)*time.Minute).call(slowCommand(30 * time.Second)).finish()
			}
			r.start("build", 3*time.Minute).call(slowCommand(20 * time.Minute)).finish()
		}, nil},
		"a summary after quick look-ups": {summaryTaking(time.Minute), nil},
		"a summary that takes long":      {summaryTaking(20 * time.Minute), []string{"straggler [4] The agent “sum up” worked alone for 100% of the run's time"}},
		"a straggler": {func(r *profiledRun) {
			r.fanOut(4, func(i int, a *profiledAgent) {
				a.call(slowCommand(time.Duration([]int{16, 16, 96, 16}[i]) * time.Second))
			})
		}, []string{"straggler [2] The agent “job:2” worked alone for 80% of the run's time"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newProfiledRun(t)
			test.write(r)
			var got []string
			for _, found := range r.profile().Findings {
				got = append(got, fmt.Sprint(found.Code, " ", found.Steps, " ", found.Message))
			}
			is.New(t).Equal(got, test.want)
		})
	}
}

func TestACacheMissCostsWhatItTookMoreThanAHit(t *testing.T) {
	is := is.New(t)
	hit, missed := newProfiledRun(t), newProfiledRun(t)
	hit.start("build", 0).call(slowCommand(time.Hour)).finish()
	missed.start("build", 0).call(slowCommand(time.Hour)).loseCache().finish()
	made := missed.profile()
	is.True(math.Abs(made.Findings[0].USD()-(made.USD()-hit.profile().USD())) < 1e-9)
	is.Equal(made.Findings[0].Evidence[1], "The gap was spent mostly waiting for a tool's result.")
}

func TestProfileOfAnAgent(t *testing.T) {
	is, r := is.New(t), newProfiledRun(t)
	r.start("write", 0).call(slowCommand(10*time.Second)).stall().call(bash("make", "Exit code 2", true), readFile("a")).finish()
	made := r.profile()
	is.Equal(*made.Agents[0].Work, api.AgentWork{Turns: 4, PeakContext: 12_702, ToolCalls: 3, ToolErrors: 1, ModelMS: 8000, ToolMS: 12_000, StalledMS: 180_000})
	is.Equal([]int64{made.Agents[0].DurationMS, made.Phases[0].DurationMS, made.DurationMS}, []int64{200_000, 200_000, 200_000})
	is.Equal(made.Agents[0].QueuedMS, nil)
	is.True(made.Findings[0].CostAtLeast) // the request that stalled is in no file
}

func TestOnlyTheModelsOfAShortStepAreLowerBounds(t *testing.T) {
	is, r := is.New(t), newProfiledRun(t)
	r.start("write", 0).call(bash("ls", "", false)).stall().finish()
	r.model = "claude-haiku-4-5"
	r.start("check", time.Hour).finish()
	found, err := coldHub(t, r.Config).Find(r.ID)
	is.NoErr(err)
	shown, err := found.ViewWithTokens()
	is.NoErr(err)
	haiku, sonnet := shown.Models[0], shown.Models[1]
	is.Equal([]bool{haiku.CostAtLeast, haiku.TokensAtLeast, sonnet.CostAtLeast, sonnet.TokensAtLeast}, []bool{false, false, true, true})
}

func TestAFindingWithNoPriceIsNotFree(t *testing.T) {
	is, r := is.New(t), newProfiledRun(t)
	r.model = "my-model"
	each(4, readFile("plan.md"))(r)
	is.Equal(r.profile().Findings[0].Cost, api.Cost{CostAtLeast: true})
}

func TestTheCriticalPathIsInferredWithNoRetrace(t *testing.T) {
	is, r := is.New(t), newProfiledRun(t)
	r.start("plan", 0).finish()
	slow, quick := r.start("slow", 2*time.Second), r.start("quick", 2*time.Second)
	quick.finish()
	slow.call(slowCommand(time.Second)).finish()
	r.start("sum up", 7*time.Second).finish()
	is.Equal(r.profile().CriticalPath, api.CriticalPath{Steps: []int{0, 1, 3}, Inferred: true})
}

func TestAProfileWithoutTranscriptsQuotesOnlyPaths(t *testing.T) {
	is, r := is.New(t), newProfiledRun(t)
	each(4, readFile("notes.md"), bash("secret", "Exit code 1\nfatal: secret", true))(r)
	found, err := coldHub(t, r.Config).Find(r.ID)
	is.NoErr(err)
	for _, quotes := range []bool{true, false} {
		snapshot, err := found.Snapshot(hub.Parts{Profile: true, Transcripts: quotes})
		is.NoErr(err)
		is.Equal(len(snapshot.Profile.Findings), 2)
		is.Equal(strings.Contains(string(encode(snapshot.Profile)), "secret"), quotes)
		is.True(strings.Contains(string(encode(snapshot.Profile)), "notes.md"))
	}
}

func TestAProfileAddsUpAndIsTheSameHoweverTheRunGrew(t *testing.T) {
	calls := []toolCall{
		readFile("plan.md"), bash("git mv", "Exit code 1\nfatal: no", true), slowCommand(6 * time.Minute), bash("find", strings.Repeat(fileText, 24), false),
	}
	for seed := range uint64(12) {
		is, random, r := is.New(t), rand.New(rand.NewPCG(seed, 0)), newProfiledRun(t)
		found, err := coldHub(t, r.Config).Find(r.ID)
		is.NoErr(err)
		var made *api.Profile
		for i := range 1 + random.IntN(7) {
			a := r.start(fmt.Sprint("job:", i), time.Duration(i)*time.Minute)
			for range random.IntN(9) {
				switch random.IntN(12) {
				case 0:
					a = a.stall()
				case 1, 2, 3:
					a.loseCache()
				}
				a.call(calls[random.IntN(len(calls))])
			}
			_, err = found.Profile(t.Context())
			is.NoErr(err)
			a.finish()
			made, err = found.Profile(t.Context())
			is.NoErr(err)
		}
		is.Equal(string(encode(made)), string(encode(r.profile())))

		var wasted, ofPhases float64
		for _, finding := range made.Findings {
			wasted += finding.USD()
		}
		for _, phase := range made.Phases {
			ofPhases += phase.USD()
		}
		ofKinds := made.Kinds.Input + made.Kinds.Output + made.Kinds.CacheRead + made.Kinds.CacheWrite
		is.True(wasted <= made.USD() && math.Abs(ofPhases-made.USD()) < 1e-6 && math.Abs(ofKinds-made.USD()) < 1e-6)
		for _, agent := range made.Agents {
			is.Equal(agent.Work.ModelMS+agent.Work.ToolMS+agent.Work.StalledMS, agent.DurationMS)
		}
	}
}
