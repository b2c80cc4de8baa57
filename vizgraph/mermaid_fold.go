package vizgraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// By default Mermaid refuses a chart of more than 500 edges or 50,000 characters. The rest is room for a caller's caption.
const (
	mermaidEdges = 500
	mermaidBytes = 49_000
)

// byUrgency lists the statuses that a fold can take from its nodes. Those before "pending" are unfolded first.
var byUrgency = []string{"waiting", "error", "fail", "interrupted", "retry", "running", "pending", "done", "pass", "skipped"}

// mostMisses bounds the work on a huge graph: after so many folds that were too large to open, the chart counts as full.
const mostMisses = 20

// foldedMermaid draws a graph that is too large for Mermaid with as many folds open as it will take.
func (f *flow) foldedMermaid(opts MermaidOptions) string {
	arranged := f.arrange()
	closed, urgency := map[string]bool{}, map[string]int{}
	for _, fold := range arranged.Folds {
		closed[fold.ID] = true
		urgency[fold.ID] = slices.Index(byUrgency, "pending")
		if rank := slices.Index(byUrgency, foldStatus(arranged.nodesIn(fold), opts)); rank >= 0 {
			urgency[fold.ID] = min(urgency[fold.ID], rank)
		}
	}
	text, _ := f.withFolds(arranged, closed, opts).write()
	misses := 0
	// A fold is at least as urgent as those in it, so the sort keeps it before them.
	for _, fold := range slices.SortedStableFunc(slices.Values(arranged.Folds), func(a, b Fold) int { return urgency[a.ID] - urgency[b.ID] }) {
		if closed[fold.Parent] || misses == mostMisses {
			continue
		}
		closed[fold.ID] = false
		if opened, fits := f.withFolds(arranged, closed, opts).write(); fits {
			text = opened
		} else {
			closed[fold.ID], misses = true, misses+1
		}
	}
	return text
}

func (a Arrangement) nodesIn(fold Fold) []string { return slices.Concat(a.Rows[fold.From:fold.To]...) }

func foldStatus(nodes []string, opts MermaidOptions) string {
	for _, status := range byUrgency {
		if slices.ContainsFunc(nodes, func(id string) bool { return opts.Status[id] == status }) {
			return status
		}
	}
	return ""
}

// withFolds returns the chart in which each closed fold is one node. Of a fold's exits, only those that were taken are drawn.
func (f *flow) withFolds(arranged Arrangement, closed map[string]bool, opts MermaidOptions) *chart {
	shown := &Graph{Groups: f.graph.Groups}
	folded := MermaidOptions{Status: map[string]string{}, Notes: map[string]string{}}
	foldOf, groupAround, end := map[string]string{}, map[string]string{}, 0
	for _, fold := range arranged.Folds {
		groupAround[fold.ID] = cmp.Or(fold.Group, groupAround[fold.Parent])
		if !closed[fold.ID] || fold.From < end {
			continue
		}
		end = fold.To
		nodes := arranged.nodesIn(fold)
		for _, id := range nodes {
			foldOf[id] = fold.ID
		}
		shown.Nodes = append(shown.Nodes, Node{ID: fold.ID, Label: fold.Label, Kind: KindWorkflow, Group: groupAround[fold.Parent]})
		folded.Status[fold.ID], folded.Notes[fold.ID] = foldStatus(nodes, opts), f.foldNote(nodes, opts)
	}

	var edges []Edge
	taken, drawn, entered := map[[2]string]bool{}, map[Edge]bool{}, map[string]bool{}
	for i, e := range f.edges {
		isTaken := opts.Taken != nil && opts.Taken(e.From, e.To)
		if from, to := foldOf[e.From], foldOf[e.To]; from != "" || to != "" {
			if from == to || from != "" && arranged.Forms[i] == Exit && !isTaken {
				continue
			}
			e = Edge{From: cmp.Or(from, e.From), To: cmp.Or(to, e.To), Back: e.Back}
		}
		ends := [2]string{e.From, e.To}
		taken[ends], entered[e.To] = taken[ends] || isTaken, true
		if !drawn[e] {
			edges, drawn[e] = append(edges, e), true
		}
	}
	folded.Taken = func(from, to string) bool { return taken[[2]string{from, to}] }
	for _, n := range f.graph.Nodes {
		if status := opts.Status[n.ID]; foldOf[n.ID] == "" && (!n.Terminal || entered[n.ID] || isReached(status)) {
			shown.Nodes = append(shown.Nodes, n)
			folded.Status[n.ID], folded.Notes[n.ID] = status, opts.Notes[n.ID]
		}
	}
	return newChart(shown, edges, folded)
}

func isReached(status string) bool { return status != "" && status != "pending" && status != "skipped" }

// foldNote counts a fold's calls, by status and gate too, so that the fold hides neither.
func (f *flow) foldNote(nodes []string, opts MermaidOptions) string {
	calls, counts := 0, map[string]int{}
	for _, id := range nodes {
		if n := &f.graph.Nodes[f.index[id]]; n.HasSteps() {
			calls++
			counts[opts.Status[id]]++
			if n.Gate {
				counts["gated"]++
			}
		}
	}
	words := []string{fmt.Sprintf("%d calls folded", calls)}
	if calls == 1 {
		words[0] = "1 call folded"
	}
	for _, word := range append(slices.Clone(byUrgency), "gated") {
		if counts[word] > 0 {
			words = append(words, fmt.Sprint(counts[word], " ", word))
		}
	}
	return strings.Join(words, ", ")
}
