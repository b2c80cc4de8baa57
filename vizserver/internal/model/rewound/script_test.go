package rewound

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
)

const testMeta = "export const meta = {name: 'w', description: 'd'}"

func partPath(part int) string { return fmt.Sprintf("/parts/%d.js", part) }

func partReader(parts []Part) func(string) (string, error) {
	return func(path string) (string, error) {
		for _, part := range parts {
			if part.Path == path {
				return part.Text, nil
			}
		}
		return "", errors.New("no such file")
	}
}

// launch runs what Write made, with agents that answer with their prompts.
func launch(t *testing.T, script string, parts []Part) *engine.Ending {
	t.Helper()
	compile := func(source string) *engine.Script {
		compiled, err := engine.Compile(source)
		if faults := wfparse.Check(source); err != nil || len(faults) > 0 {
			t.Fatal(err, faults)
		}
		return compiled
	}
	run := compile(script).Start(engine.Options{MaxTime: 1 << 40, Child: func(path string, _ bool) (*engine.Script, error) {
		text, err := partReader(parts)(path)
		return compile(text), err
	}})
	for run.Ending() == nil {
		c := run.Pending()[0]
		value, _ := json.Marshal(c.Prompt)
		run.Answer(c, engine.Answer{Value: value})
	}
	return run.Ending()
}

func TestAnyTextComesBackAsItWas(t *testing.T) {
	pieces := []string{`"`, `\`, "`${x}`", "\n", "\u2028", "\u202e", "\x00", "\x7f", "😀", "Date.now()", `\Math`, "*/", opening, closing, beforeIndex, afterJSON}
	for seed := range uint64(40) {
		is, random := is.New(t), rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		size := 20
		if seed == 0 {
			size = 40_000
		}
		for range size {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		value, _ := json.Marshal(map[string]string{"__proto__": text.String()})
		note := pieces[random.IntN(len(pieces))]
		original := testMeta + []string{";", "\r\n", " // x\n"}[seed%3] + "return [(await agent('a')).__proto__, args, (await agent('a')).slice(-args.length)] // end"
		args, _ := json.Marshal(note)
		script, parts, err := Write(original, &Run{Parent: "wf_1", Args: args, Note: note, Steps: []Step{{Prompt: "a", After: 1, Value: value}}}, partPath)
		is.NoErr(err)
		is.Equal(len(parts) > 1, seed == 0)
		is.Equal(len(Parts(script)), len(parts))
		is.Equal(Original(script), original)

		read, err := Read(script, partReader(parts))
		is.NoErr(err)
		var field map[string]string
		is.NoErr(json.Unmarshal(read.Step("reused-0").Value, &field))
		is.True(field["__proto__"] == text.String() && read.Note == note)

		var returned [3]string
		ending := launch(t, script, parts)
		is.Equal(ending.Throw, nil)
		is.NoErr(json.Unmarshal(ending.Result, &returned))
		is.True(returned == [3]string{text.String(), note, note})
	}
}

func TestAScriptThatLeavesThePlanIsGivenUp(t *testing.T) {
	is := is.New(t)
	script, _, err := Write(testMeta+"\nawait new Promise(() => {})", &Run{Parent: "wf_1", Steps: []Step{{Prompt: "a", Label: "a", After: 1}}}, partPath)
	is.NoErr(err)
	is.Equal(launch(t, script, nil).Throw.Message, `The rewind was given up: the script did not reach "a" as it had in wf_1.`)
}

func TestAScriptMayDeclareTheNamesOfGlobals(t *testing.T) {
	is := is.New(t)
	child := Child{Reference: "kid", Source: testMeta + "\nconst agent = p => globalThis.agent(p + args); return await agent('k')"}
	body := "\nconst run = 1, real = 2, args = 3; const agent = p => globalThis.agent(p + args); return [await agent('a'), await workflow('kid', 4)]"
	steps := []Step{{Prompt: "a3", After: 1, Value: []byte(`"x"`)}, {Prompt: "k4", Index: 1, After: 2, Value: []byte(`"y"`)}}
	script, _, err := Write(testMeta+body, &Run{Steps: steps, Children: []Child{child}}, partPath)
	is.NoErr(err)
	is.Equal(string(launch(t, script, nil).Result), `["x","y"]`)
}

func TestWhatCannotBeReadIsSaid(t *testing.T) {
	is := is.New(t)
	plain, err := Read(testMeta+"\nfunction f() { return 1 }\n", nil)
	is.True(plain == nil && err == nil)

	script, _, err := Write(testMeta, &Run{Parent: "wf_1", Note: "n", Args: []byte(`"` + strings.Repeat("x", 600_000) + `"`)}, partPath)
	is.NoErr(err)
	for damaged, want := range map[string]string{script: "no such file", strings.Replace(script, `"format":1`, `"format":2`, 1): "format 2"} {
		read, err := Read(damaged, partReader(nil))
		is.True(strings.Contains(err.Error(), want))
		is.Equal(read.Parent, "wf_1")
	}
	_, _, err = Write(testMeta+"\n//"+strings.Repeat("x", wfparse.MaxLaunchBytes-100), &Run{}, partPath)
	is.True(strings.Contains(err.Error(), "512 KiB"))
}
