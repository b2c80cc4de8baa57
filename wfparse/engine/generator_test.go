package engine_test

import (
	"testing"

	"github.com/cwviz/cwviz/wfparse/engine"
)

func TestAsyncGenerators(t *testing.T) {
	const two = "async function* two() { try { yield agent('a'); try { yield await agent('b') } catch { await agent('caught') } } finally { await agent('end') } }\n"
	eachCall(t, map[string]string{
		two + "two()": "",
		two + "for await (const text of two()) await agent(text)":                              "a; Done.; b; Done.; end",
		two + "for await (const text of two()) break":                                          "a; end",
		two + "const g = two(); g.next(); g.next(); await g.return()":                          "a; b; end",
		two + "const g = two(); g.next(); g.next(); await g.throw(1)":                          "a; b; caught; end",
		two + "class C { async *all() { yield* two() } } await Array.fromAsync(new C().all())": "a; b; end",
	}, func(_ *engine.Run, c *engine.Call) string { return c.Prompt })
}
