// Package naming names the steps that have no label, and gives a phase to those whose client wrote none. It is pure.
//
// Claude Code calls such a step by the start of its prompt, which forty agents can share. Here it is called by its node
// and by what its prompt has that the others on that node do not:
//
//	You are an author. … Your unit is `src/parse/lex.go`. …      author: parse/lex.go
//	You are an author. … Your unit is `src/eval/run.go`. …       author: eval/run.go
package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// longestPrompt is how much of a prompt is compared.
const longestPrompt = 32 << 10

// Namer names the steps of one run, again at each update. The zero value is ready to use.
type Namer struct {
	nodes map[string]*nodeNames
	// whole holds the prompts whose starts did not tell them apart, by the index of the step.
	whole map[int]wholePrompt
}

type wholePrompt struct{ agentID, text string }

// nodeNames are the names of one node's steps, with what they were made of.
type nodeNames struct {
	label, phase   string
	prompts, names []string
}

// Apply sets each step's Name and NodePhase. planned are the script's phases. readPrompt gives a step's whole prompt,
// and is called only where the part that a step keeps is the same as another's.
func (n *Namer) Apply(r *run.Run, laid *overlay.Result, planned []string, readPrompt func(*run.Step) string) {
	unlabelled := map[string][]*run.Step{}
	phases := phasesOfNodes(&laid.Graph, planned)
	for i, step := range r.Steps {
		node := laid.Steps[i].Node
		step.Name, step.NodePhase = "", ""
		if step.LacksPhase() {
			step.NodePhase = phases[node]
		}
		if !step.IsUnlabelled() {
			continue
		}
		if isCutInLabel(step.Prompt()) && !laid.Steps[i].Placing {
			unlabelled[node] = append(unlabelled[node], step)
		} else {
			step.Name = step.Title()
		}
	}
	known := n.nodes
	n.nodes = make(map[string]*nodeNames, len(unlabelled))
	for node, steps := range unlabelled {
		now := &nodeNames{label: labelOf(&laid.Graph, node), phase: steps[0].ShownPhase(), prompts: make([]string, len(steps))}
		for i, step := range steps {
			now.prompts[i] = step.Prompt()
		}
		if last := known[node]; last != nil && last.label == now.label && last.phase == now.phase && slices.Equal(last.prompts, now.prompts) {
			now = last
		} else {
			now.names = names(now.label, now.phase, n.lengthen(steps, now.prompts, readPrompt))
		}
		n.nodes[node] = now
		for i, step := range steps {
			step.Name = now.names[i]
		}
	}
}

// isCutInLabel reports whether a prompt is too long to be its own name.
func isCutInLabel(prompt string) bool {
	return len(textutil.FirstRunes(prompt, vizgraph.DefaultLabelLength)) < len(prompt)
}

// lengthen returns the prompts, each in full if only its start was kept and another starts alike.
func (n *Namer) lengthen(steps []*run.Step, starts []string, readPrompt func(*run.Step) string) []string {
	uses := map[string]int{}
	for _, start := range starts {
		if len(start) > vizgraph.PromptBytes-utf8.UTFMax {
			uses[start]++
		}
	}
	prompts := slices.Clone(starts)
	if len(uses) == 0 {
		return prompts
	}
	if n.whole == nil {
		n.whole = map[int]wholePrompt{}
	}
	for i, step := range steps {
		if uses[starts[i]] < 2 {
			continue
		}
		if agent := step.Latest().AgentID; n.whole[step.Index].agentID != agent || n.whole[step.Index].text == "" {
			n.whole[step.Index] = wholePrompt{agent, strings.Clone(textutil.FirstBytes(readPrompt(step), longestPrompt))}
		}
		prompts[i] = cmp.Or(n.whole[step.Index].text, starts[i])
	}
	return prompts
}

// names returns a different name for each prompt. Those that nothing tells apart are numbered.
func names(nodeLabel, phase string, prompts []string) []string {
	all := differences(prompts)
	uses, seen := map[string]int{}, map[string]int{}
	stem := stemOf(nodeLabel, phase)
	for i, difference := range all {
		switch {
		case len(all) == 1 && nodeLabel != "" && !strings.Contains(nodeLabel, "‹"):
			all[i] = nodeLabel
		case stem == "" || difference == "":
			all[i] = cmp.Or(difference, stem, vizgraph.DefaultLabel(prompts[i]))
		default:
			all[i] = stem + ": " + difference
		}
		uses[all[i]]++
	}
	for i, name := range all {
		if uses[name] > 1 {
			seen[name]++
			all[i] += " #" + strconv.Itoa(seen[name])
		}
	}
	return all
}

// stemOf returns the fixed start of a node's label: "review" for "review:‹file›", and "plan" for "plan:r‹round›".
// A long one would push what differs out of sight, and gives way to the phase, or else to its first words.
func stemOf(label, phase string) string {
	const longest, mostWords = 20, 2
	isWordPart := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	stem, _, hasGap := strings.Cut(label, "‹")
	if whole := strings.TrimRightFunc(stem, isWordPart); hasGap && whole != "" {
		stem = whole
	}
	if len(stem) > longest && phase != "" && len(phase) <= longest {
		return phase
	} else if len(stem) > longest {
		words := strings.Fields(stem)
		for len(words) > 1 && slices.Contains([]string{"you", "are", "you're", "a", "an", "the", "please"}, strings.ToLower(words[0])) {
			words = words[1:]
		}
		stem = strings.Join(words[:min(len(words), mostWords)], " ")
	}
	return textutil.OneLine(strings.TrimRightFunc(stem, func(r rune) bool { return !isWordPart(r) }), longest)
}

func labelOf(graph *api.Graph, node string) string {
	if i := slices.IndexFunc(graph.Nodes, func(n api.Node) bool { return n.ID == node }); i >= 0 {
		return graph.Nodes[i].Label
	}
	return ""
}

// phasesOfNodes returns the planned phase that each node is drawn in.
func phasesOfNodes(graph *api.Graph, planned []string) map[string]string {
	titles := map[string]string{}
	for _, group := range graph.Groups {
		if slices.Contains(planned, group.Label) {
			titles[group.ID] = group.Label
		}
	}
	phases := make(map[string]string, len(graph.Nodes))
	for i := range graph.Nodes {
		phases[graph.Nodes[i].ID] = titles[graph.Nodes[i].Group]
	}
	return phases
}
