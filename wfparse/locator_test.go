package wfparse_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse"
)

// A marked script has a circled letter before each place that a test names.
type marked struct {
	wfparse.Result
	places map[rune]wfparse.Place
}

// parseMarked parses a script whose child workflow, if it has one, is called "child".
func parseMarked(t *testing.T, script, child string) marked {
	t.Helper()
	m := marked{places: map[rune]wfparse.Place{}}
	unmark := func(name, text string) string {
		var plain strings.Builder
		for _, r := range meta + text {
			if r < 'ⓐ' || r > 'ⓩ' {
				plain.WriteRune(r)
				continue
			}
			lines := strings.Split(plain.String(), "\n")
			m.places['a'+r-'ⓐ'] = wfparse.Place{Script: name, Line: len(lines), Column: utf8.RuneCountInString(lines[len(lines)-1]) + 1}
		}
		return plain.String()
	}
	child = unmark("child", child)
	m.Result = wfparse.Parse(unmark("", script), wfparse.Options{Resolve: func(ref wfparse.Ref) (string, bool) { return child, ref.Name == "child" }})
	checkResult(t, m.Result)
	return m
}

func (m marked) site(letters string) (site []wfparse.Place) {
	for _, letter := range letters {
		site = append(site, m.places[letter])
	}
	return site
}

func TestACallFindsItsNode(t *testing.T) {
	for name, test := range map[string]struct {
		script, child string
		// want maps a site, and after a space a label, to the id of the node.
		want map[string]string
	}{
		"uses of a helper": {
			script: "const ask = () => agentⓐ('Go.', { label: 'go' }); await askⓑ(); await askⓒ()",
			want:   map[string]string{"ba": "go", "ca": "go-2", "a": "", "b": "", "bba": "go"},
		},
		"look-alike calls": {
			script: "if (args) await agentⓐ('Go.', { label: 'go' }); else await agentⓑ('Go.', { label: 'go' })",
			want:   map[string]string{"a": "go", "b": "go-2"},
		},
		"uses that share a node": {
			script: "const ask = () => agentⓐ('Go.', { label: 'go' }); if (args) await askⓑ(); else await askⓒ()",
			want:   map[string]string{"ba": "go", "ca": "go"},
		},
		"stages from one factory": {
			script: "const stage = name => file => agentⓐ(file, { label: name + ':' + file }); await pipelineⓑ(args, stage('lint'), stage('test'))",
			want:   map[string]string{"ba lint:a.go": "lint", "ba test:a.go": "test", "ba": "", "ba other": ""},
		},
		"recursion": {
			script: "const ask = label => agentⓐ('Go.', { label })\nasync function f() { if (await askⓑ('one')) await fⓒ(); await askⓓ('two') }\nawait fⓔ()",
			want:   map[string]string{"eba": "one", "eccba": "one", "ecda": "two"},
		},
		"a job that another job's end runs": {
			script: `const queue = []; let active = 0
const next = () => { if (active >= 2 || !queue.length) return; active++; queue.shift()ⓐ().finallyⓑ(() => { active--; nextⓒ() }) }
const limit = job => new Promiseⓓ(resolve => { queue.push(() => jobⓔ().then(resolve)); nextⓕ() })
const ask = label => limitⓖ(() => agentⓗ('Go.', { label }))
await Promise.all([askⓘ('one'), askⓙ('two')])`,
			want: map[string]string{"igdfaeh one": "one", "igdfbcaeh two": "two", "igdfbcaeh": ""},
		},
		"a queue that was not interpreted": {
			script: `const queue = []; let active = 0
const limit = job => { const run = () => { active++; return jobⓐ().finallyⓑ(() => queue.shift()?.ⓒ()) }; return active < 9 ? runⓓ() : queue.push(run) }
const ask = label => limitⓔ(() => agentⓕ('Go.', { label }))
await Promise.all([askⓖ('one'), askⓗ('two')])`,
			want: map[string]string{"gedaf one": "one", "gedbcaf two": "two", "gedbcaf": ""},
		},
		"a replaced global": {
			script: "const real = agent; globalThis.agent = (prompt, options) => realⓐ(prompt, options); await agentⓑ('One.'); await agentⓒ('Two.')",
			want:   map[string]string{"ba": "one", "ca": "two"},
		},
		"a tag, and Reflect": {
			script: "const ask = () => agentⓐ('One.'), other = () => agentⓑ('Two.'); await ask`now`; await Reflect.applyⓒ(other, null, [])",
			want:   map[string]string{"a": "one", "cb": "two"},
		},
		"children": {
			script: "await workflowⓐ('child'); await workflowⓑ('child'); await workflowⓒ('lost')",
			child:  "await agentⓓ('Go.', { label: 'go' })",
			want:   map[string]string{"ad": "go", "bd": "go-2", "cd": "lost", "d": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := parseMarked(t, test.script, test.child)
			for call, want := range test.want {
				letters, label, _ := strings.Cut(call, " ")
				if got, ok := m.Locator.Node(wfparse.Call{Site: m.site(letters), Label: label}); got != want || ok != (want != "") {
					t.Errorf("%s is on %q, want %q", call, got, want)
				}
			}
		})
	}
}

func TestALoopIsFoundFromItsNode(t *testing.T) {
	m := parseMarked(t, `
async function insist(label) { ⓐwhile (!await agent('Go.', { label })) {} }
ⓑfor (const file of args.files) { await insist('one'); await insist('two') }
await agent('Go.', { label: 'last' })`, "")
	var got []string
	for _, query := range []string{"one a", "two a", "two b", "last b"} {
		node, letter, _ := strings.Cut(query, " ")
		id, _ := m.Locator.Loop(node, m.site(letter)[0])
		got = append(got, id)
	}
	is.New(t).Equal(got, []string{"one-loop", "two-loop", "each-files", ""})
}

func TestAnEndingFindsItsTerminal(t *testing.T) {
	m := parseMarked(t, `
const stop = why => { ⓐthrow new Error(why) }
const finish = status => ({ status })
if (!args) ⓑreturn { status: 'USAGE' }
const r = await agent('Go.')
if (r.a) stopⓒ('first')
if (r.b) stopⓓ('second')
if (r.c) ⓔreturn finish('BLOCKED')
if (r.d) ⓕreturn { status: r.e ? 'SHIPPED' : 'HELD' }
if (r.f) ⓖreturn r.g ? { status: 'CHECKED' } : r`, "")
	for ending, want := range map[string]string{
		"ca": "first", "da": "second", "a": "", "b": "", "e": "blocked", "": "done",
		`f {"status":"HELD"}`: "held", `f {"status":"SHIPPED"}`: "shipped", "f": "",
		`g {"status":"CHECKED"}`: "checked",
	} {
		letters, result, _ := strings.Cut(ending, " ")
		if got, _ := m.Locator.Terminal(m.site(letters), json.RawMessage(result)); got != want {
			t.Errorf("%q ends at %q, want %q", ending, got, want)
		}
	}
}
