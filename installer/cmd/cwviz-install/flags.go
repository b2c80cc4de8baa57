package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/installer/internal/setup"
)

const help = `cwviz-install registers cwviz with Claude Code, so that each workflow run opens as a live flowchart.

USAGE
  cwviz-install [FLAGS]

FLAGS
  --user            work on your settings for all projects, not on this project's
  --viz-dir DIR     where /viz writes .viz.yaml files, from the repository root (default ` + project.DefaultVizDir + `)
  --force           replace a /viz command that exists
  --session-start   tell each new session of this project's runs; --session-start=false stops that
  --control         let the page steer, stop and gate agents; --control=false stops that
  --max-usd N       hold the agents of each run that has cost N dollars; turns --control on; --max-usd off stops that
  --notify COMMAND  run it when any run waits, first fails, reaches its cap or ends; --notify off stops that
  --keep            keep every run as it ends, transcripts too, past Claude Code's cleanup; --keep=false stops that
  --dry-run         show the changes as a diff, and make none
  --uninstall       remove what cwviz-install added
  --check           test the whole chain, and say how to mend what is broken
  --version         print the version
  -h, --help        print this help

  A flag can also be a variable: --viz-dir is CWVIZ_VIZ_DIR.

EXAMPLES
  cwviz-install                              install in this repository
  cwviz-install --user --dry-run             see what installing for all projects would change
  cwviz-install --viz-dir docs/viz --force   keep flowcharts where they are committed
  cwviz-install --check                      find out why no tab opened
  cwviz-install --uninstall                  leave the settings as they were
`

type flags struct {
	setup.Options
	user, dryRun, uninstall, check bool
}

// usageError is a fault in the command line.
type usageError struct{ error }

func (e usageError) Error() string {
	return e.error.Error() + "; see cwviz-install --help"
}

func parseFlags(args []string) (flags, error) {
	var f flags
	set := ff.NewFlagSet("cwviz-install")
	set.BoolVar(&f.user, 0, "user", "")
	set.StringVar(&f.VizDir, 0, "viz-dir", "", "")
	set.BoolVar(&f.Force, 0, "force", "")
	for _, extra := range setup.Extras {
		set.BoolLong(extra.Flag, "")
	}
	set.ValueLong("max-usd", (*capFlag)(&f.MaxUSD), "")
	set.ValueLong("notify", (*commandFlag)(&f.Notify), "")
	keep := set.BoolLong("keep", "")
	set.BoolVar(&f.dryRun, 0, "dry-run", "")
	set.BoolVar(&f.uninstall, 0, "uninstall", "")
	set.BoolVar(&f.check, 0, "check", "")

	unsetEmptyVariables()
	if notifycmd.CheckVariable() != nil {
		_ = os.Unsetenv(notifycmd.Variable)
	}
	switch err := ff.Parse(set, args, ff.WithEnvVarPrefix("CWVIZ")); {
	case err != nil:
		// The parser's first clause names its own stage.
		return f, cmp.Or(errors.Unwrap(err), err)
	case len(set.GetArgs()) > 0:
		return f, fmt.Errorf("unexpected argument %q", set.GetArgs()[0])
	case f.check && f.uninstall:
		return f, errors.New("--check and --uninstall do not go together")
	case strings.ContainsFunc(f.VizDir, unicode.IsControl) || strings.HasPrefix(f.VizDir, "--"):
		return f, fmt.Errorf("--viz-dir needs a folder, not %q", f.VizDir)
	}
	for _, name := range []string{"max-usd", "notify"} {
		if f.uninstall && isGiven(args, name) {
			return f, fmt.Errorf("--uninstall removes everything; --%s off alone removes only that", name)
		}
	}
	if f.uninstall && isGiven(args, "keep") {
		return f, errors.New("--uninstall removes everything; --keep=false alone removes only that")
	}
	if flag, _ := set.GetFlag("keep"); flag.IsSet() {
		f.Keep = keep
	}
	f.Choices = map[string]bool{}
	for _, extra := range setup.Extras {
		if f.uninstall && slices.Contains(args, "--"+extra.Flag) {
			return f, fmt.Errorf("--uninstall removes everything; --%s=false alone removes only that", extra.Flag)
		}
		if flag, _ := set.GetFlag(extra.Flag); flag.IsSet() {
			f.Choices[extra.Flag] = flag.GetValue() == "true"
		}
	}
	if f.MaxUSD != "" && f.MaxUSD != controldir.NoCap {
		if on, chosen := f.Choices["control"]; chosen && !on {
			return f, errors.New("--max-usd needs the controls, which --control=false turns off")
		}
		f.Choices["control"] = true
	}
	// The command adds a slash of its own.
	if trimmed := strings.TrimRight(f.VizDir, `/\`); trimmed != "" {
		f.VizDir = trimmed
	}
	return f, nil
}

// isGiven tells a flag on the command line from one that its variable set.
func isGiven(args []string, flag string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == "--"+flag || strings.HasPrefix(arg, "--"+flag+"=") })
}

// isOff reports whether a flag's value turns it off. "false" does so for the switches, so it is taken too.
func isOff(value string) bool {
	return slices.Contains([]string{"", "off", "false"}, strings.ToLower(value))
}

// capFlag is the dollars of --max-usd, as the settings spell them.
type capFlag string

func (c *capFlag) String() string { return string(*c) }

func (c *capFlag) Set(text string) error {
	// An empty value is more likely a variable that was not set than a wish to spend without limit.
	if text != "" && isOff(text) {
		*c = controldir.NoCap
		return nil
	}
	usd, err := controldir.ParseCap(text)
	*c = capFlag(strconv.FormatFloat(usd, 'f', -1, 64))
	return err
}

// commandFlag is the command of --notify.
type commandFlag string

func (c *commandFlag) String() string { return string(*c) }

func (c *commandFlag) Set(text string) (err error) {
	text = strings.TrimSpace(text)
	// The server runs the command in another folder.
	_, notFound := exec.LookPath(text)
	switch {
	case isOff(text):
		text = notifycmd.Off
	case notFound == nil && filepath.Base(text) != text:
		text, err = filepath.Abs(text)
	case strings.HasPrefix(text, "-"):
		return errors.New("give a command, or off")
	case strings.HasPrefix(filepath.ToSlash(text), "./"), strings.HasPrefix(filepath.ToSlash(text), "../"):
		return errors.New("give the whole path of a program that can be run")
	}
	*c = commandFlag(text)
	return err
}

// unsetEmptyVariables makes an empty variable mean none, as in cwviz-serve. The parser would refuse it for a switch.
func unsetEmptyVariables() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, "CWVIZ_") {
			_ = os.Unsetenv(name)
		}
	}
}
