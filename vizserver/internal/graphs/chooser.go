// Package graphs chooses the graph that a run is shown on: a .viz.yaml, else its script's, else a linear one.
package graphs

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/wfparse"
)

// The values of Choice.Source.
const (
	SourceConfig = "config"
	SourceScript = "script"
	SourceLinear = "linear"
)

// Options configures a Chooser.
type Options struct {
	// File is the graph that --graph names, if any.
	File string
	// StateDir holds the graphs folder. Without it nothing is saved or read there.
	StateDir string
	Log      *slog.Logger
}

// Subject is the run that a graph is wanted for.
type Subject struct {
	// Name is the workflow's, and is not trusted.
	Name string
	// Project is the repository root, Cwd the session's folder, and ConfigDir Claude Code's config folder.
	Project, Cwd, ConfigDir string
	LaunchedAt              time.Time
	// Posted marks a run that a runner feeds with events.
	Posted bool
	// Kept is set for a run that is read from its kept copy, and then stands for every file of its project.
	Kept *Kept
	// Carried are the child workflows that a rewound run has in its script. They come before any file.
	Carried []rewound.Child
}

// Choice is a graph and where it came from. What it points to is shared, and must not be changed.
type Choice struct {
	// Graph is nil when Source is SourceLinear: that graph is made from the run.
	Graph  *vizgraph.Graph
	Source string
	// File is the file that the graph was read from, if any.
	File string
	// Note says why a better graph could not be used, or why this one is in doubt.
	Note        string
	Description string
	// Phases are the titles of the planned phases.
	Phases   []string
	Findings []api.Finding
	Rules    *verdict.Rules
	// Locator is set if Graph was drawn from the run's script, or is a file with the same agent nodes.
	// Children is set if that script has child workflows.
	Locator  *wfparse.Locator
	Children *Children
	// Refused tells that Claude Code would not launch the script. Only FromFile sets it.
	Refused bool
}

// Chooser picks graphs, and parses each file and script once. It is safe for concurrent use.
type Chooser struct {
	// flagFile is the absolute path of Options.File, and flagName the name that it had at the start.
	flagFile, flagName string
	stateDir           string
	log                *slog.Logger
	files              cache[string, *graphFile]
	scripts            cache[scriptKey, func() parsedScript]
}

// NewChooser returns a chooser, or the faults of opts.File.
func NewChooser(opts Options) (*Chooser, error) {
	c := &Chooser{stateDir: opts.StateDir, log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler))}
	if opts.File == "" {
		return c, nil
	}
	// The file is read again when it changes, which a pipe would not allow.
	text, err := readText(opts.File, vizgraph.MaxFileBytes, os.Open)
	if err != nil {
		return nil, fmt.Errorf("graph: %w", err)
	}
	graph, err := vizgraph.Parse([]byte(text))
	if err == nil {
		c.flagName = graph.Name
		c.flagFile, err = filepath.Abs(opts.File)
	}
	if err != nil {
		return nil, fmt.Errorf("graph %s: %w", opts.File, err)
	}
	return c, nil
}

// Rules returns the verdict rules of a run, without parsing its script.
func (c *Chooser) Rules(s Subject) *verdict.Rules { return c.configured(s).Rules }

// Choose picks the graph for a run. script is empty when none was found.
// The Graph is the same pointer for as long as what it was made from is unchanged.
func (c *Chooser) Choose(s Subject, script string) Choice {
	configured := c.configured(s)
	if s.Posted {
		return configured
	}
	if script == "" {
		if configured.Graph == nil {
			configured.Note = sentences(configured.Note, "The run's script was not found.")
		}
		return configured
	}
	scripted := c.scripted(s, script)
	if configured.Graph == nil {
		scripted.Note, scripted.Rules = sentences(configured.Note, scripted.Note), configured.Rules
		scripted.Findings = slices.Concat(configured.Findings, scripted.Findings)
		return scripted
	}
	configured.Children = scripted.Children
	if scripted.Graph != nil && slices.Equal(callsIn(configured.Graph), callsIn(scripted.Graph)) {
		configured.Locator = scripted.Locator
	}
	configured.Description = cmp.Or(configured.Description, scripted.Description)
	if len(scripted.Phases) > 0 {
		configured.Phases = scripted.Phases
	}
	return configured
}

// callsIn lists the id of each node that has steps, with the list that it fans out over. A file that was made from a
// script keeps this list through new labels, gates and routes, and so does the script until a call is added, removed or moved.
func callsIn(g *vizgraph.Graph) (calls [][2]string) {
	for i := range g.Nodes {
		if node := &g.Nodes[i]; node.HasSteps() {
			calls = append(calls, [2]string{node.ID, cmp.Or(node.FanOut, &vizgraph.FanOut{}).Over})
		}
	}
	return calls
}

// Named picks the graph for a workflow's name alone, as for a posted run.
func (c *Chooser) Named(workflow string) Choice {
	return c.configured(Subject{Name: workflow, Posted: true})
}

func noGraph(note string) Choice {
	return Choice{Source: SourceLinear, Note: note, Rules: verdict.Default()}
}

func sentences(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}
