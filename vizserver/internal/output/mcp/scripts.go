package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/web/client"
)

type workflowRow struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Path        string `json:"path"`
}

func (t *Tools) listWorkflows(context.Context, struct{}) (any, error) {
	saved := graphs.SavedWorkflows(t.Cwd, t.Hub.Config)
	var reply struct {
		Workflows []workflowRow `json:"workflows"`
		LeftOut   omissions     `json:"left_out,omitempty"`
	}
	reply.Workflows = fit(saved, longList, func(s graphs.Saved) workflowRow {
		return workflowRow{line(s.Name, shortLine), line(s.Description, 2*shortLine), line(s.Path, longLine)}
	})
	reply.LeftOut.note(len(saved)-len(reply.Workflows), "workflow", "they are in .claude/workflows folders")
	return reply, nil
}

// script reads the workflow that a model named. Claude Code's permission checks do not see this read, so any file
// that is no workflow is refused.
func (t *Tools) script(name string) (scriptfile.File, error) {
	path := name
	if !scriptfile.HasSuffix(name) {
		path = scriptfile.Saved(name, t.Cwd, t.Hub.Config)
		if path == "" {
			return scriptfile.File{}, fmt.Errorf("%q is not a .js, .mjs, .cjs or .viz.yaml file, nor a name from list_workflows", name)
		}
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(t.Cwd, path)
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return scriptfile.File{}, err
	}
	if !scriptfile.HasSuffix(path) {
		return scriptfile.File{}, fmt.Errorf("%q is a link to a file that is no script", name)
	}
	file, err := scriptfile.Read(path, t.Hub.Config)
	if err == nil {
		err = file.Check()
	}
	return file, err
}

type inspectScriptArgs struct {
	Script string `json:"script" jsonschema:"the path of a workflow script or .viz.yaml, or the name of a saved workflow"`
}

type scriptReply struct {
	Path        string        `json:"path"`
	Drawn       bool          `json:"drawn"`
	Refused     bool          `json:"refused,omitempty"`
	Name        string        `json:"name,omitempty"`
	Description string        `json:"description,omitempty"`
	Findings    []api.Finding `json:"findings,omitempty"`
	Entry       string        `json:"entry,omitempty"`
	Nodes       []nodeRow     `json:"nodes,omitempty"`
	LeftOut     omissions     `json:"left_out,omitempty"`
}

type nodeRow struct {
	ID        string   `json:"id"`
	Kind      string   `json:"kind"`
	Label     string   `json:"label,omitempty"`
	Phase     string   `json:"phase,omitempty"`
	Line      int      `json:"line,omitempty"`
	FanOut    bool     `json:"fan_out,omitempty"`
	Over      string   `json:"over,omitempty"`
	MaxRounds int      `json:"max_rounds,omitempty"`
	Next      []string `json:"next,omitempty"`
}

func (t *Tools) inspectScript(_ context.Context, args inspectScriptArgs) (any, error) {
	file, err := t.script(args.Script)
	if err != nil {
		return nil, err
	}
	reply := &scriptReply{Path: line(file.File, longLine), Drawn: file.Graph != nil, Refused: file.Refused, Description: line(file.Description, longLine)}
	reply.Findings = fit(file.Findings, 2*shortList, func(f api.Finding) api.Finding {
		f.Message = line(f.Message, longLine)
		return f
	})
	reply.LeftOut.note(len(file.Findings)-len(reply.Findings), "finding", "cwviz-serve validate lists all")
	if reply.Drawn {
		file.Graph = graphs.Outline(file.Graph, graphs.OutlineOptions{FromScript: file.Source == graphs.SourceScript, Conditions: true})
		lit, _ := new(graphs.OverlayCache).Apply(file.Choice, new(run.Run), overlay.Options{})
		reply.addGraph(file.Graph, &lit.Graph)
	}
	return reply, nil
}

func (r *scriptReply) addGraph(plan *vizgraph.Graph, graph *api.Graph) {
	next, phases := map[string][]string{}, map[string]string{}
	for _, edge := range graph.Edges {
		note := edge.Label
		if edge.Back {
			note = digest.Join(", ", note, "next round")
		}
		next[edge.From] = append(next[edge.From], line(digest.Join(": ", edge.To, note), 2*shortLine))
	}
	for _, group := range graph.Groups {
		phases[group.ID] = line(group.Label, shortLine)
	}
	r.Name, r.Entry = line(plan.Name, shortLine), line(graph.Entry, shortLine)
	r.Nodes = fit(graph.Nodes, longList, func(n api.Node) nodeRow {
		return nodeRow{line(n.ID, shortLine), n.Kind, line(n.Label, shortLine), phases[n.Group], n.Line, n.FanOut, line(n.Over, shortLine), n.MaxRounds, next[n.ID]}
	})
	r.LeftOut.note(len(graph.Nodes)-len(r.Nodes), "node", "cwviz-serve graph prints all")
}

type viewArgs struct {
	Run    string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	Script string `json:"script,omitempty" jsonschema:"in place of run: the path of a workflow script or .viz.yaml, or the name of a saved workflow"`
}

func (t *Tools) view(ctx context.Context, args viewArgs) (any, error) {
	target := client.Target{ReadOnly: true}
	switch {
	case args.Run != "" && args.Script != "":
		return nil, errors.New("give a run or a script, not both")
	case args.Script != "":
		file, err := t.script(args.Script)
		if err != nil {
			return nil, err
		}
		target.File = file.File
	default:
		found, err := t.find(args.Run)
		if err != nil {
			return nil, err
		}
		target.Run = found.ID()
	}
	server, err := client.Ensure(t.StateDir, t.Hub.Config)
	if err != nil {
		return nil, err
	}
	return client.Link(ctx, server, target)
}
