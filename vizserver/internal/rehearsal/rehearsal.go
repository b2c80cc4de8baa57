// Package rehearsal rehearses a script in the sandbox, and estimates from past runs what a real run would take.
package rehearsal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/sandbox"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// A Script is what to rehearse.
type Script struct {
	Source string
	// Args is the JSON of args. Without it they are inferred.
	Args     json.RawMessage
	Children sandbox.Children
}

// Read reads a script from a file, with the child workflows that its graph has.
func Read(path, configDir string) (Script, error) {
	if graphs.IsGraphFile(path) {
		return Script{}, fmt.Errorf("%s is a graph; only a script can be rehearsed", path)
	}
	source, children, err := graphs.ReadScript(path, configDir)
	return Script{Source: source, Children: children.Find}, err
}

type request struct {
	Source string
	Args   []byte
}

// The report travels as JSON, since gob would turn its empty lists into nulls.
var job = sandbox.NewJob("rehearse", func(in request, children sandbox.Children) ([]byte, error) {
	resolve := func(ref wfparse.Ref) (string, bool) { return children(ref.Name+ref.ScriptPath, ref.ScriptPath != "") }
	return json.Marshal(rehearse.Script(in.Source, rehearse.Options{Args: in.Args, Resolve: resolve}))
})

// Run rehearses a script in a process of its own. One that passes the limits of that process gets a fatal finding.
func Run(ctx context.Context, script Script) (*rehearse.Report, error) {
	text, err := job.Run(ctx, request{script.Source, script.Args}, script.Children)
	switch {
	case errors.Is(err, sandbox.ErrTime):
		return stopped(script, "The rehearsal was stopped, because the script ran for too long.",
			"Look for a regular expression that backtracks, or for a loop whose every trip is slow."), nil
	case errors.Is(err, sandbox.ErrMemory):
		return stopped(script, "The rehearsal was stopped, because the script took too much memory.",
			"Look for a list or a text that grows without end."), nil
	case err != nil:
		return nil, err
	}
	report := new(rehearse.Report)
	return report, json.Unmarshal(text, report)
}

func stopped(script Script, what, mend string) *rehearse.Report {
	finding := rehearse.Finding{Code: rehearse.CodeNeverEnds, Line: 1, Column: 1, Message: what + " " + mend, Mend: mend, Fatal: true}
	return &rehearse.Report{
		Name: wfparse.ReadMeta(script.Source).Name, Args: script.Args,
		Nodes: []rehearse.Node{}, Findings: []rehearse.Finding{finding}, Notes: []string{},
	}
}
