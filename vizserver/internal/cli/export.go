package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/output/export"
	"github.com/cwviz/cwviz/vizserver/internal/output/terminal"
)

func (a *app) exportCommand() *ff.Command {
	var options export.Options
	flags := newFlags("export")
	format := formatFlag{formats: export.Formats}
	flags.ValueLong("format", &format, "write `"+export.Formats+"` (default: what FILE ends in, else html)")
	flags.BoolVar(&options.Transcripts, 0, "transcripts", "add every agent's transcript to html or json")
	flags.BoolVar(&options.Results, 0, "results", "add what the script and its agents returned to md")
	output := flags.StringLong("output", "", "write to `FILE`, which only you can read")
	flags.StringVar(&a.graphFile, 0, "graph", "", graphHelp)
	return &ff.Command{
		Name: "export", Usage: "cwviz-serve export RUN [--format " + export.Formats + "] [--transcripts] [--results] [--output FILE]", Flags: flags,
		ShortHelp: "write a run as one file: a page, a summary, a flowchart, JSON or a trace",
		LongHelp: runHelp + ` It needs no server.
With no FILE it goes to standard output, but HTML never goes to a terminal:
it is then saved under the run's name.

Examples:
  cwviz-serve export last --output review.html
  cwviz-serve export last --format md >> "$GITHUB_STEP_SUMMARY"
  cwviz-serve export wf_8e6e --format otlp > trace.json`,
		Exec: func(_ context.Context, args []string) error {
			if err := exactly(1, args, "RUN"); err != nil {
				return err
			}
			options.Format = cmp.Or(format.chosen, export.FormatOf(*output))
			return a.export(args[0], options, *output)
		},
	}
}

func (a *app) export(name string, options export.Options, output string) error {
	runs, f, err := a.readingHub()
	if err != nil {
		return err
	}
	found, err := a.findRun(runs, name, f)
	if err != nil {
		return err
	}
	server, _ := state.ReadServer(f.state)
	options.Tokens = []string{server.Token, state.ReadRenewalSecret(f.state)}
	file, err := export.Run(found, options)
	if err != nil {
		return err
	}
	if output == "" && options.Format == export.HTML && isTerminal(a.stdout) {
		output = file.Name
	}
	if file.ContentType == export.JSONType {
		file.Data = terminal.EscapeJSON(file.Data)
	}
	if options.Format == export.Mermaid && isMarkdown(output) {
		file.Data = fmt.Appendf(nil, "```mermaid\n%s```\n", file.Data)
	}
	if output == "" || output == "-" {
		_, err = a.stdout.Write(file.Data)
		return err
	}
	if err := writePrivately(output, file.Data); err != nil {
		return err
	}
	a.remark("wrote " + output)
	return nil
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// writePrivately replaces a file by one that only its owner can read. A device or a pipe is written to as it is.
func writePrivately(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	return atomicfile.Write(atomicfile.Target(path), data, 0o600)
}
