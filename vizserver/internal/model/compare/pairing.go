package compare

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// nodePair is one node in two runs. A run that lacks it has nil.
type nodePair struct {
	before, after *node
	moved         bool
}

// alikeEnough is the share of their words that two nodes with different labels must have in common to be one node.
const alikeEnough = 0.5

// pairNodes finds each node in the other run. Ids will not do once the script was edited: they are made from labels and
// numbered in order, so a rename changes one and an insertion gives it to another node.
//
// The pairs are in the order of after, with a node that only before has behind the one that it followed there.
func pairNodes(before, after []*node, sameScript bool) (pairs []nodePair) {
	partners := findPartners(before, after, sameScript)
	paired := map[int]bool{}
	for _, i := range partners {
		paired[i] = true
	}
	addRemoved := func(from int) {
		for i := from; i < len(before) && !paired[i]; i++ {
			pairs = append(pairs, nodePair{before: before[i]})
		}
	}
	addRemoved(0)
	moved := outOfOrder(partners)
	for j, n := range after {
		i, found := partners[j]
		if !found {
			pairs = append(pairs, nodePair{after: n})
			continue
		}
		otherPhase := before[i].phase != n.phase && slices.ContainsFunc(after, func(other *node) bool { return other.phase == before[i].phase })
		pairs = append(pairs, nodePair{before[i], n, !sameScript && (moved[j] || otherPhase)})
		addRemoved(i + 1)
	}
	return pairs
}

// places are the indexes of one node of each run.
type places struct{ before, after int }

// findPartners maps places in after to places in before, the likeliest pairs first.
func findPartners(before, after []*node, sameScript bool) map[int]int {
	type candidate struct {
		places
		score float64
	}
	byCall := likeness(before, after, func(n *node) string { return n.call })
	byPrompt := likeness(before, after, func(n *node) string { return n.prompt })
	var candidates []candidate
	for i, a := range before {
		for j, b := range after {
			at := places{i, j}
			alike, sameLabel, sameID := max(byCall[at], byPrompt[at]), strings.EqualFold(a.Label, b.Label), a.ID == b.ID
			if (a.ID == api.Unmapped) != (b.ID == api.Unmapped) || alike < alikeEnough && !sameLabel && (!sameScript || !sameID) {
				continue
			}
			// What a node does counts for more than its label. The phase and the id only break ties.
			score := 2*alike + points(sameLabel, 1.5) + points(a.phase == b.phase, 0.1) + points(sameID, 0.05) + points(sameScript && sameID, 10)
			candidates = append(candidates, candidate{at, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	partners, taken := map[int]int{}, map[int]bool{}
	for _, c := range candidates {
		if _, has := partners[c.after]; !has && !taken[c.before] {
			partners[c.after], taken[c.before] = c.before, true
		}
	}
	return partners
}

func points(earned bool, worth float64) float64 {
	if earned {
		return worth
	}
	return 0
}

// likeness returns the share of their words that the texts of two nodes have in common. A word counts for less the more
// nodes of a run have it, or a preamble that starts every prompt would make all of them alike.
func likeness(before, after []*node, text func(*node) string) map[places]float64 {
	const mostNodesWithAWord = 8
	inBefore, inAfter := nodesByWord(before, text), nodesByWord(after, text)
	words := slices.AppendSeq(slices.Collect(maps.Keys(inBefore)), maps.Keys(inAfter))
	// Sums in one order round in one way, so that ties are always broken alike.
	slices.Sort(words)
	sizeBefore, sizeAfter, shared := make([]float64, len(before)), make([]float64, len(after)), map[places]float64{}
	for _, word := range slices.Compact(words) {
		spread := max(len(inBefore[word]), len(inAfter[word]))
		if spread > mostNodesWithAWord {
			continue
		}
		weight := 1 / float64(spread*spread*spread)
		for _, j := range inAfter[word] {
			sizeAfter[j] += weight
		}
		for _, i := range inBefore[word] {
			sizeBefore[i] += weight
			for _, j := range inAfter[word] {
				shared[places{i, j}] += weight
			}
		}
	}
	for at, both := range shared {
		shared[at] = both / (sizeBefore[at.before] + sizeAfter[at.after] - both)
	}
	return shared
}

// syntaxWords are in any call, and so tell nothing.
var syntaxWords = []string{"agent", "await", "const", "let", "return", "label", "phase", "schema", "model", "parallel", "pipeline", "map"}

func nodesByWord(nodes []*node, text func(*node) string) map[string][]int {
	byWord := map[string][]int{}
	for i, n := range nodes {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text(n)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if with := byWord[word]; (len(with) == 0 || with[len(with)-1] != i) && !slices.Contains(syntaxWords, word) {
				byWord[word] = append(with, i)
			}
		}
	}
	return byWord
}

// callAt returns the lines from one on until their brackets are closed. A bracket in a string can mislead it, which
// only makes the text longer or shorter than the call.
func callAt(script []string, line int) string {
	const mostLines = 60
	var call strings.Builder
	open := 0
	for i := line - 1; i >= 0 && i < min(len(script), line+mostLines); i++ {
		call.WriteString(script[i] + "\n")
		if open += strings.Count(script[i], "(") - strings.Count(script[i], ")"); open <= 0 {
			break
		}
	}
	return call.String()
}

// outOfOrder marks, by their places in after, the fewest paired nodes without which both runs have one order.
func outOfOrder(partners map[int]int) map[int]bool {
	places := slices.Sorted(maps.Keys(partners))
	var oldOrder, newOrder []string
	for k, i := range slices.Sorted(maps.Values(partners)) {
		oldOrder, newOrder = append(oldOrder, strconv.Itoa(i)), append(newOrder, strconv.Itoa(partners[places[k]]))
	}
	moved := map[int]bool{}
	for _, edit := range lcs.DiffLines(oldOrder, newOrder) {
		for _, j := range places[edit.ReplStart:edit.ReplEnd] {
			moved[j] = true
		}
	}
	return moved
}
