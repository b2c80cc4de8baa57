package main

import (
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
)

func (b *bench) rehearse() {
	b.method = "`cwviz-serve rehearse SCRIPT --json` as a whole process, with its sandbox, on generated scripts of loops, fan-outs, pipelines and helpers."
	in := newInput(b, b.seed, nil)
	rehearse := func(script string) time.Duration {
		elapsed, printed := b.timeCommand(in.Command("cwviz-serve", "rehearse", in.WriteFile("script.js", script), "--json"), nil)
		report := decode[struct{ Routes, Deaths int }](b, printed)
		if report.Routes == 0 || report.Deaths == 0 {
			b.Fatalf("a script of %d bytes was not explored:\n%.2000s", len(script), printed)
		}
		return elapsed
	}
	draw := func(script string) time.Duration {
		return b.command(in.World, `"nodes"`, "cwviz-serve", "graph", in.WriteFile("script.js", script), "--format", "json")()
	}
	for _, size := range []struct {
		what           string
		scripts, bytes int
		goal           goal
	}{
		{"A typical script, of 8 KB", 31, smallScript, under(100, "ms")},
		{"A large script, of 200 KB", 5, largeScript, under(100, "ms")},
	} {
		scripts := corpus.Scripts(b.seed, size.scripts, size.bytes)
		times := b.race(size.scripts, inTurn(scripts, rehearse), inTurn(scripts, draw))
		b.add(row{size.what, times[0], times[1], "drawing its graph", size.goal})
	}
}
