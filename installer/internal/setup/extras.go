package setup

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/installer/internal/settings"
)

// Extra is a set of hooks that a user opts in to.
type Extra struct {
	// Name is one word for it, and Flag turns it on.
	Name, Flag string
	// Effect says what it does.
	Effect string
	// Entries returns its hooks, given the path of cwviz-hook.
	Entries func(hook string) []settings.Entry
}

// Extras lists all that a user can opt in to.
var Extras = []Extra{
	{"briefing", "session-start", "a new session is told of its project's unfinished runs", briefing},
	{"controls", "control", "the page can steer, stop and gate agents", controls},
}

// In reports whether any of its hooks is among entries. One is enough to show that the user opted in.
func (x Extra) In(entries []settings.Entry) bool {
	return slices.ContainsFunc(x.Entries("cwviz-hook"), func(own settings.Entry) bool { return slices.ContainsFunc(entries, own.SameRole) })
}

// briefing is not async, since the session has to read what it prints.
func briefing(hook string) []settings.Entry {
	return []settings.Entry{{Event: "SessionStart", Type: "command", Command: ServerBeside(hook), Args: []string{"session-start"}, Timeout: 10}}
}

// controls are waited for by Claude Code, and for longer than the hook ever holds an agent.
func controls(hook string) []settings.Entry {
	on := func(event string) settings.Entry {
		timeout := (controldir.LongestHold + time.Hour).Seconds()
		return settings.Entry{Event: event, Type: "command", Command: hook, Args: []string{"--control"}, Timeout: timeout}
	}
	return []settings.Entry{on("PreToolUse"), on("SubagentStop")}
}

// CapOf returns the cap that some entries have, as it is written there, or nothing.
func CapOf(entries []settings.Entry) string {
	for _, entry := range entries {
		if text, found := controldir.CapIn(entry.Args); found {
			return text
		}
	}
	return ""
}

// Wanted returns the observers, and each extra that is chosen or, with no choice, installed.
func Wanted(options Options, installed []settings.Entry) []settings.Entry {
	entries := Observers(options.Hook)
	for _, extra := range Extras {
		if on, chosen := options.Choices[extra.Flag]; on || !chosen && extra.In(installed) {
			entries = append(entries, extra.Entries(options.Hook)...)
		}
	}
	for i, entry := range entries {
		if maxUSD := cmp.Or(options.MaxUSD, CapOf(installed)); maxUSD != controldir.NoCap && slices.Contains(entry.Args, "--control") {
			entries[i] = entry.WithCap(maxUSD)
		}
	}
	return entries
}
