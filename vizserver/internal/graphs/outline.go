package graphs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// OutlineOptions say how much [Outline] may trust and keep.
type OutlineOptions struct {
	// FromScript tells that the graph was drawn from a script. Outline sees for itself when a graph file was.
	FromScript bool
	// Conditions keeps the captions of routes and branches, which quote the script's code.
	Conditions bool
}

// Outline returns a graph with the same shape that holds no prompt, result or error message, for files and
// replies that promise to hold none. Its nodes and groups are in the order of g's, though some have other ids.
//
// A graph drawn from a script quotes it in many places: an agent with no label is named by its prompt, a terminal by
// what it returns or throws, and a route by its condition. So the outline is built field by field from what is known
// to be a name: labels, phases, variables and verdict words. A field that is added to vizgraph stays out until it is
// added here.
func Outline(g *vizgraph.Graph, options OutlineOptions) *vizgraph.Graph {
	// The output of "cwviz-serve graph" can be saved as a graph file. It has lines and prompts together.
	isMarked := slices.ContainsFunc(g.Nodes, func(n vizgraph.Node) bool { return n.FromPrompt })
	isDrawnFile := !options.FromScript && slices.ContainsFunc(g.Nodes, func(n vizgraph.Node) bool {
		return n.Line != 0 && n.Match != nil && n.Match.Prompts != nil
	})
	options.FromScript = options.FromScript || isMarked || isDrawnFile
	o := outliner{OutlineOptions: options, source: g, lacksMarks: isDrawnFile && !isMarked, nodeIDs: map[string]string{}, loopIDs: map[string]string{}}
	o.chooseIDs()
	outline := &vizgraph.Graph{
		Name: g.Name, Description: g.Description, Entry: o.nodeIDs[g.Entry], StepPattern: g.StepPattern,
		MaxRounds: g.MaxRounds, OnRoundsExhausted: o.nodeIDs[g.OnRoundsExhausted], Verdicts: g.Verdicts,
	}
	for _, group := range g.Groups {
		outline.Groups = append(outline.Groups, vizgraph.Group{
			ID: group.ID, Label: group.Label, Detail: group.Detail, Parent: group.Parent, Workflow: group.Workflow,
		})
	}
	for _, loop := range g.Loops {
		outline.Loops = append(outline.Loops, o.loop(loop))
	}
	for i := range g.Nodes {
		outline.Nodes = append(outline.Nodes, o.node(&g.Nodes[i]))
	}
	return outline
}

// IsKnownVerdict reports whether text is a word that the built-in rules or the graph's own list as a pass or a fail.
// Any other verdict is free text that an agent wrote.
func IsKnownVerdict(text string, g *vizgraph.Graph) bool {
	word := vizgraph.NormalWord(text)
	if vizgraph.BuiltinVerdicts().Verdicts[word] != "" {
		return true
	}
	isWord := func(listed string) bool { return vizgraph.NormalWord(listed) == word }
	return g.Verdicts != nil && (slices.ContainsFunc(g.Verdicts.Pass, isWord) || slices.ContainsFunc(g.Verdicts.Fail, isWord))
}

// stockCaptions are the names of terminals, branches and routes that are cwviz's own words, as NormalWord spells them.
var stockCaptions = []string{"done", "needs_context", "ended_early", "stopped", "start", "on_error"}

type outliner struct {
	OutlineOptions
	source *vizgraph.Graph
	// lacksMarks tells that the source may have calls with no label that are not marked FromPrompt.
	lacksMarks bool
	// nodeIDs and loopIDs map the ids of the source to those of the outline.
	nodeIDs, loopIDs map[string]string
}

func (o *outliner) isStock(text string) bool {
	return IsKnownVerdict(text, o.source) || slices.Contains(stockCaptions, vizgraph.NormalWord(text))
}

func (o *outliner) keepsCondition(text string) bool {
	return !o.FromScript || o.Conditions || o.isStock(text)
}

// placeholder returns the word that names a node whose own id and label must stay out, or "" if they may be kept.
func (o *outliner) placeholder(n *vizgraph.Node) string {
	switch {
	case n.FromPrompt, o.FromScript && copiesPrompt(n), o.lacksMarks && mayLackLabel(n):
		return "agent"
	case n.Kind == vizgraph.KindBranch && !o.keepsCondition(n.Label):
		return "branch"
	case !n.Terminal || !o.FromScript || o.isStock(n.Label):
		return ""
	case n.Throws:
		return "throw"
	default:
		return "return"
	}
}

// chooseIDs gives new ids where the old ones were made from text that stays out. A loop's is made from a node's.
func (o *outliner) chooseIDs() {
	var taken vizgraph.IDSet
	for i := range o.source.Nodes {
		if n := &o.source.Nodes[i]; o.placeholder(n) == "" {
			o.nodeIDs[n.ID] = taken.Take(n.ID)
		}
	}
	for i := range o.source.Nodes {
		if n := &o.source.Nodes[i]; o.placeholder(n) != "" {
			o.nodeIDs[n.ID] = taken.Take(o.placeholder(n))
		}
	}
	for _, loop := range o.source.Loops {
		o.loopIDs[loop.ID] = taken.Take("loop")
	}
}

func (o *outliner) loop(loop vizgraph.Loop) vizgraph.Loop {
	kept := vizgraph.Loop{
		ID: o.loopIDs[loop.ID], Over: loop.Over, PerItem: loop.PerItem,
		MaxRounds: loop.MaxRounds, OnRoundsExhausted: o.nodeIDs[loop.OnRoundsExhausted],
	}
	for _, id := range loop.Nodes {
		kept.Nodes = append(kept.Nodes, o.nodeIDs[id])
	}
	return kept
}

func (o *outliner) node(n *vizgraph.Node) vizgraph.Node {
	kept := vizgraph.Node{
		ID: o.nodeIDs[n.ID], Kind: n.Kind, Group: n.Group, Line: n.Line, CallLine: n.CallLine, Gate: n.Gate,
		OnPass: o.nodeIDs[n.OnPass], OnFail: o.nodeIDs[n.OnFail], Terminal: n.Terminal, Throws: n.Throws, Returns: o.returns(n.Returns),
	}
	switch word := o.placeholder(n); {
	case word == "":
		kept.Label, kept.Stage, kept.StepKey = n.Label, n.Stage, n.StepKey
		if n.Match != nil {
			kept.Match = &vizgraph.Selector{Labels: n.Match.Labels, Phases: n.Match.Phases}
		}
	case n.Line != 0:
		kept.Label = fmt.Sprintf("%s at line %d", word, n.Line)
	default:
		kept.Label = word
	}
	if n.FanOut != nil {
		kept.FanOut = &vizgraph.FanOut{Over: n.FanOut.Over, Count: n.FanOut.Count, Pipeline: n.FanOut.Pipeline}
	}
	for _, route := range n.Next {
		keptRoute := vizgraph.Route{To: o.nodeIDs[route.To], Loop: o.loopIDs[route.Loop], On: route.On, Exhausted: route.Exhausted}
		if o.keepsCondition(route.When) {
			keptRoute.When = route.When
		}
		kept.Next = append(kept.Next, keptRoute)
	}
	return kept
}

// returns keeps the verdict words of a terminal's result, by which a posted run finds its ending.
func (o *outliner) returns(returns *vizgraph.Returns) *vizgraph.Returns {
	if returns == nil {
		return nil
	}
	if o.isStock(returns.Value) {
		return &vizgraph.Returns{Value: returns.Value}
	}
	fields := maps.Clone(returns.Fields)
	maps.DeleteFunc(fields, func(_, value string) bool { return !o.isStock(value) })
	if len(fields) == 0 {
		return nil
	}
	return &vizgraph.Returns{Fields: fields}
}
