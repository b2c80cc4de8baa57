package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/runner"
)

func (a *app) runCommand() *ff.Command {
	flags := newFlags("run")
	argsText := flags.StringLong("args", "", "the script's args, as `JSON`, or @FILE that holds them")
	launch := addLaunchFlags(flags)
	return &ff.Command{
		Name: "run", Usage: "cwviz-serve run SCRIPT|NAME [--args JSON] " + launchUsage, Flags: flags,
		ShortHelp: "run a script or saved workflow in your Claude Code, and follow it",
		LongHelp: `It starts "claude" with no window, in this folder, with your settings and permissions.
Nobody can answer a permission prompt there, so allow what the agents need after "--".
It prints the run's id, and then follows the run and exits as "show --watch" does.
Ctrl-C, or closing the terminal, stops the run unless it is detached.

Examples:
  cwviz-serve run review --args '{"files": ["a.go", "b.go"]}'
  cwviz-serve run ./port.js --args @files.json --max-usd 20 --detach
  cwviz-serve run fix -- --permission-mode acceptEdits --allowedTools "Bash(go test *)"`,
		Exec: func(ctx context.Context, args []string) (err error) {
			args, launch.ClaudeFlags = cutClaudeFlags(args)
			if err := exactly(1, args, "SCRIPT or NAME"); err != nil {
				return err
			}
			if launch.Args, err = parseScriptArgs(*argsText); err != nil {
				return err
			}
			if err := chooseWorkflow(launch, args[0]); err != nil {
				return err
			}
			return a.start(ctx, *launch, nil)
		},
	}
}

// chooseWorkflow reads the script that a name stands for. Any other name is left to Claude Code, which also has
// workflows of its own and of plugins.
func chooseWorkflow(launch *runner.Launch, name string) error {
	f, err := usualFolders()
	if err != nil {
		return err
	}
	path, err := findScript(name, f)
	switch {
	case err != nil && (name == "" || strings.ContainsAny(name, `/\`)):
		return err
	case err != nil:
		launch.Name = name
		return nil
	case graphs.IsGraphFile(path):
		return fmt.Errorf("%s is a graph; only a script can be run", path)
	}
	launch.Script, _, err = graphs.ReadScript(path, f.config)
	return err
}
