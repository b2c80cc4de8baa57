package wfparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse"
)

func metaWith(fields string) string {
	return "export const meta = { name: 'test',\n" + fields + " }\n"
}

// The cases here and in the next test were tried on Claude Code 2.1.358.
func TestWhatTheClientRefuses(t *testing.T) {
	for script, want := range map[string]string{
		"await agent('Go.')":                                 "1 missing-meta must begin with",
		"\uFEFF#!/usr/bin/env node\n" + meta:                 "1 syntax-error byte order mark",
		"'use strict'\n" + meta:                              "2 invalid-meta move it above line 1",
		strings.TrimPrefix(meta, "export "):                  "1 invalid-meta not exported",
		strings.Replace(meta, "const", "let", 1):             "1 invalid-meta a const of its own",
		meta + "(async () => {})()":                          "1 invalid-meta semicolon",
		metaWith(""):                                         "1 invalid-meta add description",
		metaWith("description: ''"):                          "2 invalid-meta not empty",
		metaWith("description: 2"):                           "2 invalid-meta must be a string",
		metaWith("description: 'a' + 'b'"):                   "2 invalid-meta pure literal",
		metaWith("description: `${1}`"):                      "2 invalid-meta pure literal",
		metaWith("description: 'a', phases: [...all]"):       "2 invalid-meta pure literal",
		metaWith("description: 'a', x: undefined"):           "2 invalid-meta pure literal",
		metaWith("description: 'a', x: [1,,2]"):              "2 invalid-meta extra comma",
		metaWith("description: 'a', constructor: 1"):         "2 invalid-meta rename it",
		meta + "if (false) log(`${Date?.now()}`)":            "2 not-deterministic pass the time",
		meta + "const pick = Math.random":                    "2 not-deterministic pass a seed",
		meta + "\nlog(new Date)":                             "3 not-deterministic pass the time",
		meta + "const a = 1\nconst a = 2":                    "3 syntax-error rename one",
		meta + "function f() {}\nfunction f() {}":            "3 syntax-error rename one",
		meta + "function unused(a) {\nlet a }":               "3 syntax-error rename one",
		meta + "let meta":                                    "2 syntax-error rename one",
		meta + "async function* all() {}\nlog(010)":          "3 syntax-error leading zero",
		meta + "const package = 1":                           "2 syntax-error another name",
		meta + "args.map(x => await (x))":                    "2 syntax-error make the function async",
		meta + "await using lock = args":                     "2 syntax-error plain using",
		meta + "log(/(a/)":                                   "2 syntax-error regular expression",
		meta + "let name: string":                            "2 syntax-error Unexpected",
		meta + "log('\x1b[1m')":                              `2 control-character \x1b`,
		meta + strings.Repeat("é", wfparse.MaxLaunchBytes/2): "1 too-large 512 KiB",
	} {
		findings, parts := wfparse.Check(script), strings.SplitN(want, " ", 3)
		if len(findings) != 1 || fmt.Sprint(findings[0].Line) != parts[0] || string(findings[0].Code) != parts[1] || !strings.Contains(findings[0].Message, parts[2]) {
			t.Errorf("%.200q gives %v, want %s", script, findings, want)
		}
	}
}

func TestWhatTheClientLaunches(t *testing.T) {
	scripts := []string{
		"#!/usr/bin/env node\n" + meta,
		"\uFEFF/* First. */\r\n" + strings.ReplaceAll(meta, "\n", "\r\n"),
		metaWith("'description': `text`, x: [-1, null, true, /a/, { 1: 2n }], phases: 3"),
		meta + "log('Date.now()', new Date(0), args.Date.now(), Date['now']) // Math.random()",
		meta + "const agent = 1; var a; var a; { const meta = 0o10 }; function f() { function g() {} function g() {} }",
		meta + "using lock = null; for (using file of []); let using\nusing\nlet other",
		meta + `log(/[\p{L}--a]/v, /a/d, /(?<a>.)|(?<a>.)/, /(?i:a)/, /[\w-.]/, String.raw` + "`\\01`)",
		meta + "async function* all() { for await (const x of args) yield await x }",
		meta + "log(9n ** 9n ** 9n ** 9n)",
		meta + strings.Repeat(" ", wfparse.MaxLaunchBytes-len(meta)),
	}
	for _, name := range scriptNames(t) {
		scripts = append(scripts, read(t, name))
	}
	for _, script := range scripts {
		if findings := wfparse.Check(script); findings != nil {
			t.Errorf("%.200q gives %v", script, findings)
		}
	}
}

func TestARefusedScriptIsStillDrawn(t *testing.T) {
	script := "const meta = { name: 'old' }\nusing lock = args.lock\nawait agent('Go at ' + Date.now(), { label: 'go' })"
	is := is.New(t)
	is.Equal(len(wfparse.Check(script)), 3)
	is.Equal(wfparse.Parse(script, wfparse.Options{}).Graph.Entry, "go")
}
