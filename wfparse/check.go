package wfparse

import "github.com/cwviz/cwviz/wfparse/internal/launch"

// MaxLaunchBytes is the size of the largest script that Claude Code launches.
const MaxLaunchBytes = launch.MaxBytes

// Check returns the faults for which Claude Code refuses to launch a script, in the order of their
// places. Each says how to mend it. Nothing is run, and any text is safe to give it.
//
// It is for scripts that are yet to run. [Parse] does not call it, so that a past run is drawn
// whatever the client that ran it allowed.
func Check(source string) []Finding { return launch.Check(source) }
