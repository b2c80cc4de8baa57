// Command cwviz-hook passes the Claude Code hook payload on its standard input to
// cwviz-serve, which it starts when a workflow launches.
//
// It always exits 0, and prints only with --control: Claude Code acts on a hook's
// output, and takes exit code 2 as an order to block the tool. So it has no help
// or version, and ignores arguments that it does not know.
package main

import (
	"os"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/internal/control"
	"github.com/cwviz/cwviz/hookfwd/internal/forward"
)

func main() {
	// The hook is gone within 10 s, even when a file system hangs, unless it holds an agent.
	guard(forward.MaxWait+500*time.Millisecond, func(liftLimit func()) {
		if slices.Contains(os.Args[1:], "--control") {
			control.Run(os.Args[1:], os.Stdin, os.Stdout, liftLimit)
		} else {
			forward.Run(os.Stdin)
		}
	})
}

// guard runs work and ends the process with code 0, even if work panics or outlasts limit.
func guard(limit time.Duration, work func(liftLimit func())) {
	exit := func() { os.Exit(0) }
	timer := time.AfterFunc(limit, exit)
	// Deferred calls run before a panic is printed.
	defer exit()
	work(func() { timer.Stop() })
}
