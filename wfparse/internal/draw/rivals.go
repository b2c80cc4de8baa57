package draw

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A route's caption leaves out the conditions that go without saying, such as the way past an if. That fails where two
// routes from one node are left with the same caption, or where each can follow a loop's last round. Such routes are
// rivals, and are captioned by the conditions that decide between them.

// captionRivals gives new captions to the rivals among the routes of a node that takes one route at a time.
func (p *pathGraph) captionRivals(routes []route) {
	before := slices.Clone(routes)
	for i, r := range before {
		others := slices.Delete(slices.Clone(before), i, i+1)
		exits := slices.DeleteFunc(slices.Clone(others), func(other route) bool { return !other.followsLastRound() })
		alike := slices.DeleteFunc(others, func(other route) bool { return !r.readsLike(other) })
		switch {
		case r.followsLastRound() && !r.exhausted && r.words() != "" && len(exits) > 0:
			routes[i].when, routes[i].on, routes[i].orExhausted = p.exitCaption(r, exits), "", false
		case r.words() != "" && len(alike) > 0:
			deciding := captionOf(shortestWays(p.decidingWords(r, alike)))
			if deciding == "" {
				// A node that is drawn for several uses of a helper goes on as the use that was chosen before it does.
				for j := range alike {
					alike[j] = p.withApproaches(alike[j])
				}
				deciding = captionOf(shortestWays(p.decidingWords(p.withApproaches(r), alike)))
			}
			if deciding = cmp.Or(deciding, captionOf(shortestWays(r.ownWords(alike)))); deciding != "" {
				routes[i].when = narrowed(r.words(), deciding)
			}
		}
	}
}

// words returns what a route's caption says besides "out of rounds".
func (r route) words() string { return cmp.Or(r.when, r.on) }

func (r route) readsLike(other route) bool {
	return r.words() == other.words() && r.exhausted == other.exhausted && r.startsNextItem() == other.startsNextItem()
}

func (r route) startsNextItem() bool { return r.loop != nil && r.loop.Over != "" }

func (r route) followsLastRound() bool {
	return slices.ContainsFunc(r.captions, func(c pathCaption) bool { return c.exhausted })
}

// exitCaption captions one of several ways out of a loop. A path that nothing sets apart from the others keeps its words.
func (p *pathGraph) exitCaption(r route, others []route) string {
	ways := p.decidingWords(r, others)
	for i, c := range r.captions {
		switch {
		case len(ways[i]) > 0:
		case len(c.words) == 0 && c.on != "":
			ways[i] = []string{c.on}
		default:
			ways[i] = c.words
		}
	}
	return captionOf(shortestWays(ways))
}

// decidingWords returns, for each path of a route, the conditions that rule out a rival.
func (p *pathGraph) decidingWords(r route, rivals []route) [][]string {
	own, ofRivals := p.sidesOf(r), make([]map[side]bool, len(rivals))
	for i, rival := range rivals {
		ofRivals[i] = p.sidesOf(rival)
	}
	ways := make([][]string, len(r.paths))
	for i, path := range r.paths {
		var way pathCaption
		for _, c := range path.conditions {
			same, opposite := side{c.Test, c.Truth}, side{c.Test, !c.Truth}
			rulesOut := func(rival map[side]bool) bool { return rival[opposite] && !rival[same] }
			if c.Test != nil && c.Test.Limit == nil && !own[opposite] && slices.ContainsFunc(ofRivals, rulesOut) && c.Caption() != "" {
				way.addCondition(c.Caption())
			}
		}
		ways[i] = way.words
	}
	return ways
}

// ownWords returns, for each path of a route, the words that no rival has. They can be just those that a long caption loses.
func (r route) ownWords(rivals []route) (ways [][]string) {
	isShared := func(word string) bool {
		return slices.ContainsFunc(rivals, func(rival route) bool {
			return slices.ContainsFunc(rival.captions, func(c pathCaption) bool { return slices.Contains(c.words, word) })
		})
	}
	for _, c := range r.captions {
		ways = append(ways, slices.DeleteFunc(slices.Clone(c.words), isShared))
	}
	return ways
}

// withApproaches returns a route whose paths have, in place of their own conditions, those on the way to their starts.
func (p *pathGraph) withApproaches(r route) route {
	r.paths = slices.Clone(r.paths)
	for i := range r.paths {
		r.paths[i].conditions = nil
		p.visit++
		for queue := []*flow.Node{r.paths[i].from}; len(queue) > 0; queue = queue[1:] {
			p.spend(1)
			for _, link := range p.in[queue[0].Index] {
				if link.When.Test != nil {
					r.paths[i].conditions = append(r.paths[i].conditions, link.When)
				}
				if p.visited[link.From.Index] != p.visit {
					p.visited[link.From.Index], queue = p.visit, append(queue, link.From)
				}
			}
		}
	}
	return r
}

// A side is one outcome of a test.
type side struct {
	test  *flow.Test
	truth bool
}

// sidesOf returns the sides that any of a route's paths takes.
func (p *pathGraph) sidesOf(r route) map[side]bool {
	sides := map[side]bool{}
	for _, path := range r.paths {
		p.spend(len(path.conditions) / 4)
		for _, c := range path.conditions {
			sides[side{c.Test, c.Truth}] = true
		}
	}
	return sides
}

// shortestWays leaves out each way that only adds conditions to another.
func shortestWays(ways [][]string) (kept [][]string) {
	slices.SortStableFunc(ways, func(a, b []string) int { return len(a) - len(b) })
	for _, way := range ways {
		if !addsToAny(way, kept) {
			kept = append(kept, way)
		}
	}
	return kept
}

// narrowed adds to a caption the condition that decides. Where both do not fit, that condition is the one to show.
func narrowed(caption, deciding string) string {
	if both := caption + ", " + deciding; script.ClipCondition(both) == both {
		return both
	}
	return script.ClipCondition("…, " + deciding)
}
