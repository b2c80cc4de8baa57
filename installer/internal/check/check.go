// Package check tests the chain from Claude Code's settings to a server that
// answers, and says how to fix each part that is broken.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/launch"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/installer/internal/settings"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

// Finding is the result of testing one part.
type Finding struct {
	// Topic names the part, and Fact is what was found.
	Topic, Fact string
	// Remedy says what to do. It is empty when the part works.
	Remedy string
}

// Failed reports whether the part is broken.
func (f Finding) Failed() bool {
	return f.Remedy != ""
}

// pluginHook is the plugin's command, which Claude Code looks up on PATH.
const pluginHook = "cwviz-hook"

const rebuild = "Put cwviz-hook, cwviz-serve and cwviz-install of one release in one folder, as make install does."

// registered is a cwviz-hook that Claude Code runs, with the way to register it anew.
type registered struct{ hook, reinstall string }

// Chain tests the install that a Claude Code started in dir would use. With an
// empty dir it tests the user's settings alone. It leaves a running server as it is.
func Chain(ctx context.Context, dir string) []Finding {
	layers, findings := readLayers(dir)
	findings = append(findings, layers.blockers()...)

	hooks, registration := layers.registration()
	findings = append(findings, registration...)

	env := layers.environment()
	folder, stateDir := stateFolder(env)
	findings = append(findings, folder)
	findings = append(findings, notifications(env)...)
	findings = append(findings, keeping(stateDir)...)
	server, running := launch.Running(stateDir)
	if running {
		findings = append(findings, runningServer(ctx, server))
	}

	for _, r := range hooks {
		found := programs(ctx, r.hook, r.reinstall)
		findings = append(findings, found)
		if !found.Failed() {
			findings = append(findings, trialLaunch(ctx, r.hook, env, running))
		}
	}
	return findings
}

// Blockers returns the settings that would keep a Claude Code started in dir from running any hook of cwviz's.
func Blockers(dir string) []Finding {
	layers, _ := readLayers(dir)
	return layers.blockers()
}

// registration finds cwviz's hooks, and returns the programs that they run.
func (all layers) registration() (hooks []registered, findings []Finding) {
	for _, l := range all {
		if len(l.Entries) == 0 {
			continue
		}
		findings = append(findings, l.completeness()...)
		for _, entry := range l.Entries {
			if entry.Program() == "cwviz-hook" && !slices.ContainsFunc(hooks, func(r registered) bool { return r.hook == entry.Command }) {
				hooks = append(hooks, registered{entry.Command, l.reinstall()})
			}
		}
	}
	if path, ok := all.plugin(); ok {
		findings = append(findings, Finding{Topic: "hooks", Fact: "the plugin is enabled in " + path})
		hooks = append(hooks, registered{hook: pluginHook})
	}
	if findings == nil {
		findings = []Finding{{"hooks", "cwviz is not in any settings that Claude Code reads here", "Run cwviz-install, or cwviz-install --user for every project."}}
	}
	return hooks, findings
}

// completeness tests that a file has all of the observers, and all of each extra that it has any of.
func (l layer) completeness() []Finding {
	whole := func(topic, fact string, entries []settings.Entry) Finding {
		for _, wanted := range entries {
			if !slices.ContainsFunc(l.Entries, wanted.SameRole) {
				return Finding{topic, fmt.Sprintf("%s is missing or altered in %s", wanted.Event, l.path), l.reinstall()}
			}
		}
		return Finding{Topic: topic, Fact: fact + " in " + l.path}
	}
	findings := []Finding{whole("hooks", "registered", setup.Observers("cwviz-hook"))}
	for _, extra := range setup.Extras {
		if extra.In(l.Entries) {
			findings = append(findings, whole(extra.Name, "turned on", extra.Entries("cwviz-hook")))
		}
	}
	return append(findings, l.cap()...)
}

// cap tests that a file's cap, if it has one, is a sum and is there before each tool call.
func (l layer) cap() []Finding {
	text := setup.CapOf(l.Entries)
	if text == "" {
		return nil
	}
	if _, err := controldir.ParseCap(text); err != nil {
		return []Finding{{"cap", fmt.Sprintf("%q in %s holds every agent, as %v", text, l.path, err), "Run " + cmp.Or(l.installer, "cwviz-install") + " --max-usd N."}}
	}
	for _, entry := range l.Entries {
		if slices.Contains(entry.Args, "--control") && setup.CapOf([]settings.Entry{entry}) != text {
			return []Finding{{"cap", "the controls have different caps in " + l.path, l.reinstall()}}
		}
	}
	return []Finding{{Topic: "cap", Fact: "$" + text + " for each run, in " + l.path}}
}

// programs tests that hook, a path or a name on PATH, runs and has a server to start.
func programs(ctx context.Context, hook, reinstall string) Finding {
	path, err := exec.LookPath(hook)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return Finding{"programs", hook + " is not on PATH", "Add the folder of cwviz's programs to PATH."}
	case errors.Is(err, fs.ErrNotExist) && hook != pluginHook:
		return Finding{"programs", hook + " has moved or is gone", reinstall}
	case err == nil && hook != pluginHook && !isOwnHook(path):
		// It is not run: the settings may have come with a repository.
		return Finding{"programs", hook + " is not the hook beside this cwviz-install", reinstall}
	case err == nil:
		err = setup.RunHook(ctx, path, "", nil)
	}
	if err != nil {
		return Finding{"programs", err.Error(), rebuild}
	}
	return Server(path)
}

// isOwnHook reports whether path leads to the hook beside this program. A hard link in another folder does not count:
// it would start the server of that folder.
func isOwnHook(path string) bool {
	own, err := launch.Sibling("cwviz-hook")
	return err == nil && project.SameAs(own)(path) && project.SameAs(filepath.Dir(own))(filepath.Dir(setup.ServerBeside(path)))
}

// Server tests that the hook at that path has a cwviz-serve to start.
func Server(hook string) Finding {
	if _, err := exec.LookPath(setup.ServerBeside(hook)); err != nil {
		return Finding{"programs", "there is no cwviz-serve to start beside " + hook, rebuild}
	}
	return Finding{Topic: "programs", Fact: hook + " runs, and has cwviz-serve beside it"}
}

// stateFolder tests that a hook with the environment env can write to the state folder.
func stateFolder(env environment) (Finding, string) {
	dir, err := state.DirIn(env.get)
	if err == nil {
		err = state.Create(dir)
	}
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(dir, "check-*.tmp")
	}
	if err != nil {
		return Finding{"state", "cannot write to the state folder: " + err.Error(),
			`Make it a folder that you can write to, or set CWVIZ_STATE_DIR to one, in your shell and in Claude Code.`}, dir
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return Finding{Topic: "state", Fact: dir + " is writable"}, dir
}
