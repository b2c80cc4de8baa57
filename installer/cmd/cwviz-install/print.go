package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/keepall"
	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/hookfwd/printable"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/change"
	"github.com/cwviz/cwviz/installer/internal/check"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

// printer writes for a terminal.
type printer struct{ w io.Writer }

// printf drops control characters, which could come from a repository's own files.
func (p printer) printf(format string, args ...any) {
	_, _ = io.WriteString(p.w, printable.Text(fmt.Sprintf(format, args...)))
}

func (p printer) row(name, format string, args ...any) {
	p.printf("  %-10s%s\n", name, fmt.Sprintf(format, args...))
}

func (p printer) diff(set setup.ChangeSet) {
	for _, c := range set.Changes() {
		p.printf("%s\n", c.Diff())
	}
	if len(set.Changes()) == 0 {
		p.printf("Nothing would change.\n")
	} else {
		p.printf("This was a dry run: nothing was written.\n")
	}
}

func (p printer) installed(set setup.ChangeSet, options setup.Options, other setup.Site, obstacles []check.Finding) {
	if len(set.Changes()) == 0 {
		p.printf("cwviz is already installed for %s; nothing was written.\n\n", scope(set.Site))
	} else {
		p.printf("cwviz is installed for %s.\n\n", scope(set.Site))
	}
	var events []string
	for _, entry := range setup.Observers(options.Hook) {
		events = append(events, entry.Event)
	}
	p.row("hook", "%s (verified)", options.Hook)
	p.row("events", "%s", strings.Join(events, ", "))
	for _, extra := range setup.Extras {
		if extra.In(set.Entries) {
			p.row(extra.Name, "on: %s (--%s=false turns that off)", extra.Effect, extra.Flag)
		} else if extra.In(other.Installed()) {
			p.row(extra.Name, "on for %s (%s --%s=false turns that off)", scope(other), other.Installer(), extra.Flag)
		}
	}
	if usd := setup.CapOf(set.Entries); usd != "" {
		p.row("cap", "$%s for each run (--max-usd off removes it)", usd)
	}
	if usd := setup.CapOf(other.Installed()); usd != "" && other.Settings != set.Site.Settings {
		p.row("cap", "$%s for each run of %s; the lowest cap holds (%s --max-usd off removes it)", usd, scope(other), other.Installer())
	}
	if stored, _ := notifycmd.Read(options.StateDir); options.StateDir != "" && stored.Command != "" {
		p.row("notify", "on for all your projects: the command is in %s (--notify off turns that off)", notifycmd.Path(options.StateDir))
	} else if !set.Notify.IsNone() {
		p.file("notify", set.Notify)
	}
	if choice, _ := keepall.Read(options.StateDir); choice.IsOn() {
		p.row("keep", "on for all your projects: each run is copied to %s, transcripts too (--keep=false turns that off)", keepall.Folder(options.StateDir))
	} else if !set.Keep.IsNone() {
		p.keepEnded(set.Keep)
	}
	p.file("settings", set.Settings)
	if !set.GitExclude.IsNone() {
		p.row("git", "%s (ignores the new settings file)", set.GitExclude.Path)
	}
	if set.Command.IsNone() && !options.Force {
		p.row("/viz", "%s (kept; --force replaces it)", set.Command.Path)
	} else {
		p.file("/viz", set.Command)
	}
	if vizDir := project.VizDirSetting(string(set.Command.After)); options.VizDir == "" || options.VizDir == vizDir {
		p.row("viz-dir", "%s", vizDir)
	} else {
		p.row("viz-dir", "%s (add --force to make it %s)", vizDir, options.VizDir)
	}

	if len(obstacles) == 0 {
		p.printf("\nRun a workflow in Claude Code, and its flowchart opens in the browser.\n")
		return
	}
	p.printf("\nNo flowchart will open yet:\n\n")
	p.findings(obstacles)
}

func (p printer) uninstalled(set setup.ChangeSet) {
	if len(set.Changes()) == 0 {
		p.printf("cwviz is not installed for %s; nothing was written.\n", scope(set.Site))
		return
	}
	p.printf("cwviz is uninstalled for %s.\n\n", scope(set.Site))
	p.file("settings", set.Settings)
	if !set.GitExclude.IsNone() {
		p.file("git", set.GitExclude)
	}
	if !set.Notify.IsNone() {
		p.file("notify", set.Notify)
	}
	if !set.Keep.IsNone() {
		p.keepEnded(set.Keep)
	}
	if set.Command.After != nil {
		p.row("/viz", "%s (kept: it is not as cwviz-install writes it)", set.Command.Path)
	} else if !set.Command.IsNone() {
		p.file("/viz", set.Command)
	}
}

func (p printer) keepEnded(c change.Change) {
	if c.After != nil {
		p.row("keep", "still on, as another install asked for it too (--keep=false turns it off)")
	} else {
		p.row("keep", "off; the runs that were kept stay (cwviz-serve forget RUN removes one)")
	}
}

func (p printer) file(name string, c change.Change) {
	outcome := "updated"
	switch {
	case c.IsNone():
		outcome = "unchanged"
	case c.Before == nil:
		outcome = "created"
	case c.After == nil:
		outcome = "removed"
	}
	p.row(name, "%s (%s)", c.Path, outcome)
}

func (p printer) findings(findings []check.Finding) {
	for _, f := range findings {
		if f.Failed() {
			p.printf("FAIL  %-10s%s\n%16s%s\n", f.Topic, f.Fact, "", f.Remedy)
		} else {
			p.printf("ok    %-10s%s\n", f.Topic, f.Fact)
		}
	}
}

func scope(site setup.Site) string {
	if site.User {
		return "all your projects"
	}
	return "this project"
}
