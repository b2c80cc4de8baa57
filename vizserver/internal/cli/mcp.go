package cli

import (
	"context"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/output/mcp"
	"github.com/cwviz/cwviz/vizserver/internal/rewindfile"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

func (a *app) mcpCommand() *ff.Command {
	flags := newFlags("mcp")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "mcp", Usage: "cwviz-serve mcp", Flags: flags,
		ShortHelp: "let Claude ask about runs and scripts, over MCP on stdio",
		LongHelp: `Its tools act on no run unless controls are installed: then it can send a note,
stop an agent and put a gate to you. The plugin registers it; without the plugin:

Example:
  claude mcp add cwviz -- cwviz-serve mcp`,
		Exec: func(ctx context.Context, args []string) error {
			if err := exactly(0, args, ""); err != nil {
				return err
			}
			runs, f, err := a.readingHub()
			if err != nil {
				return err
			}
			cwd, err := realFolder(".")
			if err != nil {
				return err
			}
			// This is not left to prepare_rewind, which promises to delete nothing.
			rewindfile.InProject(cwd).Prune(nil)
			tools := mcp.Tools{Hub: runs, Cwd: cwd, Project: project.Root(cwd), StateDir: f.state}
			if control.IsInstalled(source.Site{ConfigDir: f.config, Project: tools.Project, Cwd: cwd}) {
				tools.Controls = a.controls
			}
			return tools.Serve(ctx)
		},
	}
}
