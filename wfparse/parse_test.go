package wfparse_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

const meta = "export const meta = { name: 'test', description: 'A test script' }\n"

// read returns a file of testdata with Unix line ends, however it was checked out.
func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	is.New(t).NoErr(err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func scriptNames(t testing.TB) (names []string) {
	paths, _ := filepath.Glob("testdata/*.js")
	is.New(t).True(len(paths) > 0)
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

// checkResult checks what holds for any script: there is a valid graph, or a fatal finding says why not.
func checkResult(t testing.TB, result wfparse.Result) {
	t.Helper()
	is := is.New(t)
	fatal := false
	for _, finding := range result.Findings {
		fatal = fatal || finding.Fatal
		is.True(finding.Line > 0 && finding.Column > 0)
		is.True(!strings.Contains(finding.Message, "could not follow")) // the interpreter panicked
	}
	is.Equal(fatal, result.Graph == nil)
	if fatal {
		return
	}
	written, err := result.Graph.YAML()
	is.NoErr(err)
	loaded, err := vizgraph.Parse(written)
	is.NoErr(err)
	is.Equal(loaded, result.Graph)
}

// Each script's findings and graph stand beside it, in a .viz.yaml file.
func TestScripts(t *testing.T) {
	options := wfparse.Options{Resolve: func(ref wfparse.Ref) (string, bool) {
		if ref.Name == "" {
			return "", false
		}
		return read(t, ref.Name+".js"), true
	}}
	for _, name := range scriptNames(t) {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			result := wfparse.Parse(read(t, name), options)
			checkResult(t, result)
			var got []byte
			for _, finding := range result.Findings {
				got = fmt.Appendln(got, "#", finding)
			}
			if result.Graph != nil {
				written, _ := result.Graph.YAML()
				got = append(got, written...)
			}
			golden := strings.TrimSuffix(name, ".js") + ".viz.yaml"
			if *update {
				is.NoErr(os.WriteFile(filepath.Join("testdata", golden), got, 0o644))
			}
			is.Equal(string(got), read(t, golden))
		})
	}
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	clean := read(t, "retry.js")
	for name, text := range map[string]string{
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":                 "\uFEFF" + clean,
		"no-break spaces":     strings.Replace(clean, " ", "\u00a0", 2),
		"tabs":                strings.ReplaceAll(clean, "  ", "\t"),
		"export in a comment": "/* export const meta comes first */ " + clean,
		"Latin-1 comment":     clean + "// caf\xe9",
		"source map":          clean + "//# sourceMappingURL=/no/such/file",
	} {
		t.Run(name, func(t *testing.T) {
			got, want := wfparse.Parse(text, wfparse.Options{}), wfparse.Parse(clean, wfparse.Options{})
			got.Locator, want.Locator = nil, nil // they hold columns
			is.New(t).Equal(got, want)
		})
	}
}

func TestMetaIsReadWithoutAGraph(t *testing.T) {
	is := is.New(t)
	result := wfparse.Parse(read(t, "retry.js")+"const 日本 = ;", wfparse.Options{})
	is.Equal(result.Meta, wfparse.Meta{Name: "retry", Description: "A test script", Phases: []wfparse.Phase{
		{Title: "Draft", Detail: "until it is approved"}, {Title: "Publish"},
	}})
	is.Equal(fmt.Sprint(result.Findings), "[27:12: Unexpected token ; (syntax-error)]")
}

func TestFatalFindings(t *testing.T) {
	doubling := func(first, next string) string {
		script := []byte(meta + "const f0 = " + first + "\n")
		for i := range 60 {
			script = fmt.Appendf(script, "const f%d = "+next+"\n", i+1, i)
		}
		return string(script) + "await agent(await f60())"
	}
	for name, test := range map[string]struct {
		script string
		want   wfparse.Code
	}{
		"no meta":           {"await agent('Go.')", wfparse.CodeMissingMeta},
		"no agent":          {meta + "const unused = () => agent('Go.')", wfparse.CodeNoAgentCalls},
		"agent shadowed":    {meta + "const agent = text => text; agent('Go.')", wfparse.CodeNoAgentCalls},
		"import":            {meta + "import fs from 'fs'", wfparse.CodeSyntaxError},
		"stray brace":       {meta + "} function other() {", wfparse.CodeSyntaxError},
		"eval":              {meta + "eval(args)", wfparse.CodeUnsupportedControlFlow},
		"size":              {meta + strings.Repeat(" ", wfparse.MaxScriptBytes), wfparse.CodeTooLarge},
		"brackets":          {meta + strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000), wfparse.CodeTooComplex},
		"operators":         {meta + strings.Repeat("!", 100_000) + "a", wfparse.CodeTooComplex},
		"chain":             {meta + "a" + strings.Repeat(".b", 100_000), wfparse.CodeTooComplex},
		"nested parameters": {meta + "if (a) /`/.test(b);" + strings.Repeat("(a=", 50) + "0" + strings.Repeat(")=>0", 50), wfparse.CodeTooComplex},
		"doubling agents":   {doubling("() => agent('Go.')", "() => [f%[2]d(), f%[2]d()]"), wfparse.CodeTooComplex},
		"doubling work":     {doubling("() => 'text'", "() => f%[2]d() + f%[2]d()"), wfparse.CodeTooComplex},
	} {
		t.Run(name, func(t *testing.T) {
			result := wfparse.Parse(test.script, wfparse.Options{})
			checkResult(t, result)
			is.New(t).True(result.Graph == nil)
			is.New(t).Equal(result.Findings[0].Code, test.want)
		})
	}
}

func TestStepsFindTheirNodes(t *testing.T) {
	graph := wfparse.Parse(meta+`
const PREAMBLE = 'You work in a shared repository, with many others beside you.\n'
const ask = (task, label) => agent(PREAMBLE + task, { label })
phase('One')
await ask('Find the bug.', 'look')
await ask('Find the bug.\nThen find another.', 'look')
phase('Two')
await ask(`+"`Fix ${args.bug} for good.`"+`, 'look')
await agent('Sum   up what was done, in plain words, for the people who asked for it.')
`, wfparse.Options{}).Graph
	const preamble = "You work in a shared repository, with many others beside you.\n"
	const unlabelled = "Sum   up what was done, in plain words, for the people who asked for it."
	steps := map[string]vizgraph.Step{
		"look":        {Label: "look", Phase: "One", Prompt: preamble + "Find the bug."},
		"look-2":      {Label: "look", Phase: "One", Prompt: preamble + "Find the bug.\nThen find another."},
		"look-3":      {Label: "look", Phase: "Two", Prompt: preamble + "Fix the crash for good."},
		"sum-up-what": {Label: "Sum up what was done, in plain words, for the people who a", Phase: "Two", Prompt: unlabelled},
	}
	is := is.New(t)
	for node, step := range steps {
		is.Equal(vizgraph.NewMatcher(graph).Match(step).Node, node)
		is.Equal(vizgraph.NewMatcher(graph).Match(vizgraph.Step{Prompt: step.Prompt}).Node, node) // as an old client writes it
	}
}

func TestUsesOfOneHelperAreToldApartByTheFlow(t *testing.T) {
	graph := wfparse.Parse(meta+`
const check = names => parallel(names.map(name => () => agent('Check.', { label: 'check:' + name })))
const vote = ballots => parallel(ballots.map(() => () => agent('Vote.', { label: 'vote' })))
await check(['api', 'web'])
await check(await agent('Find more.', { label: 'find' }))
await vote(args.first)
await vote(args.second)
`, wfparse.Options{}).Graph
	matcher, is := vizgraph.NewMatcher(graph), is.New(t)
	var lines []int
	for _, step := range []vizgraph.Step{
		{Label: "check:api"}, {Label: "check:web"}, {Label: "find"}, {Label: "check:api"},
		{Label: "vote"}, {Label: "vote", Overlaps: true}, {Label: "vote"},
	} {
		lines = append(lines, graph.Node(matcher.Match(step).Node).CallLine)
	}
	is.Equal(lines, []int{5, 5, 0, 6, 7, 7, 8})
}

func TestARepeatedLabelDoesNotPassAnAgentThatNeverRan(t *testing.T) {
	graph := wfparse.Parse(meta+`
const verify = findings => parallel(findings.map(f => () => agent('Verify.', { label: 'verify:' + f.file })))
await verify(args.findings)
if (args.deep) await verify(await agent('Sweep.', { label: 'sweep' }))
`, wfparse.Options{}).Graph
	matcher := vizgraph.NewMatcher(graph)
	var nodes []string
	for _, label := range []string{"verify:a.go", "verify:b.go", "verify:a.go", "sweep", "verify:c.go"} {
		nodes = append(nodes, matcher.Match(vizgraph.Step{Label: label}).Node)
	}
	is.New(t).Equal(nodes, []string{"verify", "verify", "verify", "sweep", "verify-2"})
}

func FuzzParse(f *testing.F) {
	for _, name := range scriptNames(f) {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, script string) {
		itself := func(wfparse.Ref) (string, bool) { return script, true }
		checkResult(t, wfparse.Parse(script, wfparse.Options{Resolve: itself}))
		wfparse.Check(script)
	})
}

func BenchmarkParse(b *testing.B) {
	large := meta
	for i := 0; len(large) < 200<<10; i++ {
		prompt := strings.Repeat(fmt.Sprintf("Step %d has instructions that run on for a whole line, about ${args.topic}.\n", i), 40)
		large += fmt.Sprintf("const r%d = await agent(`%s`, { label: 'step-%[1]d' })\nif (!r%[1]d.ok) return { status: 'BLOCKED' }\n", i, prompt)
	}
	for name, script := range map[string]string{"small": read(b, "retry.js"), "200KB": large} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(script)))
			for b.Loop() {
				if wfparse.Parse(script, wfparse.Options{}).Graph == nil {
					b.Fatal("no graph")
				}
			}
		})
	}
}
