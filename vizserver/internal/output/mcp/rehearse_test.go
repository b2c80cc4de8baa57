package mcp

import (
	"path/filepath"
	"strings"
	"testing"
)

const scriptHead = "export const meta = {name: 'a', description: 'b'}\n"

func TestARehearsalIsGivenWithoutPromptsAndMessages(t *testing.T) {
	s := newSession(t)
	s.Write(filepath.Join(s.Cwd, ".claude", "workflows", "saved.js"), scriptHead+`const key = 'secret-key'
if (args?.stop) throw new Error('secret-message')
const found = await agent('secret-prompt ' + key)
await agent('secret-prompt ' + found + ' secret-prompt', {label: 'fix'})
log('secret-log' + (await agent('secret-prompt')).length)
return 'secret-result'`)
	s.call("rehearse_script", object{"script": "a"}, `"fatal":true`, `"agents":{"min":3,"max":3}`, `"label":"agent at line 4"`,
		`{"code":"crash-on-dead-agent","line":6,"fatal":true`, `{"code":"null-in-prompt","line":4`)
	s.call("rehearse_script", object{"script": "a", "args": object{"stop": true}}, `"fatal":false`, "the script throws on line 3")
	s.call("rehearse_script", object{"source": scriptHead + `globalThis.agent = prompt => undefined[prompt]; await workflow('a')`}, "was not found")
}

func TestASourceIsRehearsedWithItsArguments(t *testing.T) {
	s, source := newSession(t), scriptHead+`for (const file of args) await agent(file, {label: 'read'})`
	s.call("rehearse_script", object{"source": source, "args": []string{"a", "b", "c"}}, `"fatal":false,"agents":{"min":3,"max":3},"findings":[]`)
	s.call("rehearse_script", object{"source": source}, `"args_inferred":true`, `"code":"needs-args"`)
	s.call("rehearse_script", object{"source": "await agent('Go.')"}, `"fatal":true`, `"code":"missing-meta"`)
	s.call("rehearse_script", object{"source": source, "script": "a.js"}, "either")
	s.call("rehearse_script", nil, "either")
}

func TestTheLargestRehearsalIsBounded(t *testing.T) {
	call := "await agent('Go.', {label: '" + strings.Repeat("x", 200) + "', ['y'.repeat(500)]: 1})\n"
	newSession(t).call("rehearse_script", object{"source": scriptHead + strings.Repeat(call, 150)}, "more findings", "more nodes")
}
