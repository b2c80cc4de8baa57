package draw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A pathCaption is what would be written on an edge for one path alone.
type pathCaption struct {
	route
	words []string
	// noResult marks the path taken when the agent died.
	noResult bool
	// unlikely marks a path on which one expression is both true and false, as when a function changes its answer.
	unlikely bool
}

// addCondition adds the words of a condition, unless they are already there, alone or as a term of an "and".
func (r *pathCaption) addCondition(condition string) {
	if !slices.ContainsFunc(r.words, func(said string) bool {
		return said == condition || !strings.Contains(said, " or ") && slices.Contains(strings.Split(said, " & "), condition)
	}) {
		r.words = append(r.words, condition)
	}
}

// describePath turns the conditions on a path into a verdict, the mark of a last round, and words for the rest.
func (p *pathGraph) describePath(path path, irrelevant map[*flow.Test]bool) (r pathCaption) {
	from := path.from
	var implied, lastQuiet string
	r.unlikely = changesItsAnswer(path.conditions)
	for i, c := range path.conditions {
		own := c.Test != nil && slices.Contains(c.Test.Agents, from)
		switch {
		case c.Test != nil && p.bounds[c.Test.Limit]:
			if l := c.ReachedLimit(); l != nil && p.inLoop(l.Loop, from) {
				r.exhausted = true
				p.noteEnd(l, path.to)
			}
		case i == 0 && from.Role == flow.RoleBranch && c.Test != nil:
			r.words = append(r.words, map[bool]string{true: "yes", false: "no"}[c.Truth == askedTruth(p.out[from.Index])])
		case irrelevant[c.Test]:
			r.noResult = r.noResult || own && c.Test.IsPresence() && !c.Holds()
		case own && c.Test.Verdict != "" && c.Holds():
			r.on, r.verdictText = c.Test.Verdict, c.Caption()
		case own && c.Test.Verdict != "":
			implied = flow.OtherVerdict(c.Test.Verdict)
		case c.Test != nil && c.Test.IsPresence() && (own || !c.Holds() && !c.IsDefault):
			r.noResult = r.noResult || own && !c.Holds()
			if !c.Holds() && !c.IsDefault {
				r.words = append(r.words, map[bool]string{true: "no result", false: "no " + strings.TrimPrefix(c.Caption(), "not ")}[own])
			}
		case c.IsDefault:
			lastQuiet = c.Caption()
		default:
			if own && c.Test.Word != nil && c.Holds() && flow.VerdictOf(c.Test.Field, "pass") != "" {
				// The verdict is a word that is neither a pass nor a fail.
				r.on = neither
			}
			r.addCondition(c.Caption())
		}
	}
	// The way into a handler stands for a throw from anywhere in its block, whatever the verdict.
	r.on = cmp.Or(r.on, implied)
	if r.on == neither || slices.Contains(r.words, flow.OnError) {
		r.on = ""
	}
	// Without a caption, a route from a fork would read as always taken.
	if len(r.words) == 0 && lastQuiet != "" && (from.Role == flow.RoleFork || from.Index == 0) {
		r.words = []string{lastQuiet}
	}
	return r
}

func changesItsAnswer(conditions []flow.Condition) bool {
	answers := map[string]bool{}
	for _, c := range conditions {
		if c.Test == nil || c.Test.Reads.Cell != nil {
			continue
		}
		if call, ok := c.Test.Syntax.(*ast.CallExpression); ok {
			text := c.Test.Script.Text(call)
			if earlier, asked := answers[text]; asked && earlier != c.Truth {
				return true
			}
			answers[text] = c.Truth
		}
	}
	return false
}

const (
	// neither stands for a verdict word that is not known, while a path is being read.
	neither = "neither"
	// outOfRounds starts the caption of a way out of a loop after its last round, when that way has a further condition.
	outOfRounds = "out of rounds & "
)

// askedTruth returns the side of a drawn branch that its label asks about: the one with no "not" in it.
func askedTruth(out []flow.Link) bool {
	caption := flow.Condition{Test: out[0].When.Test, Truth: true}.Caption()
	return !strings.HasPrefix(caption, "no ") && !strings.HasPrefix(caption, "not ") || strings.Contains(caption, " or ") || strings.Contains(caption, " & ")
}

// irrelevantTests finds the tests whose outcome has no bearing on where the paths end.
func irrelevantTests(paths []path) map[*flow.Test]bool {
	type outcome struct {
		test *flow.Test
		to   *flow.Node
		loop *flow.Loop
	}
	const whenTrue, whenFalse = 1, 2
	sides, irrelevant := map[outcome]int{}, map[*flow.Test]bool{}
	for _, path := range paths {
		for _, c := range path.conditions {
			if c.Test == nil {
				continue
			}
			side := whenFalse
			if c.Truth {
				side = whenTrue
			}
			sides[outcome{c.Test, path.to, path.loop}] |= side
			irrelevant[c.Test] = true
		}
	}
	for o, side := range sides {
		irrelevant[o.test] = irrelevant[o.test] && side == whenTrue|whenFalse
	}
	return irrelevant
}

// summarise makes one route of the captions of all the paths between two nodes.
func summarise(all []pathCaption) route {
	captions := mainCaptions(slices.Clone(all))
	slices.SortStableFunc(captions, func(a, b pathCaption) int { return len(a.words) - len(b.words) })
	summary := captions[0].route
	mixed := slices.ContainsFunc(captions, func(r pathCaption) bool { return r.on != summary.on })
	if mixed || summary.exhausted {
		summary.on = ""
	}
	summary.when = captionOf(distinctConditions(captions, mixed))
	switch {
	case summary.exhausted && summary.when != "":
		summary.when = script.ClipCondition(outOfRounds + summary.when)
	case summary.on == vizgraph.Pass && summary.when == "" && slices.ContainsFunc(all, func(r pathCaption) bool { return r.noResult && !r.exhausted }):
		summary.when = "pass or no result"
	}
	summary.orExhausted = !summary.exhausted && slices.ContainsFunc(all, func(r pathCaption) bool {
		return r.exhausted && (r.on != summary.on || summary.when != "")
	})
	summary.verdictText = script.ClipCondition(summary.verdictText)
	return summary
}

// mainCaptions leaves out the paths that are unlikely, or are taken on a throw, for a dead agent or after the last
// round, unless no others remain.
func mainCaptions(captions []pathCaption) []pathCaption {
	for _, minor := range []func(pathCaption) bool{
		func(r pathCaption) bool { return r.unlikely },
		func(r pathCaption) bool { return slices.Contains(r.words, flow.OnError) },
		func(r pathCaption) bool { return r.noResult },
		func(r pathCaption) bool { return r.exhausted },
	} {
		if major := slices.DeleteFunc(slices.Clone(captions), minor); len(major) > 0 {
			captions = major
		}
	}
	return captions
}

// distinctConditions returns the conditions of each path, less the paths that only add conditions to another. The
// captions must be sorted with the shortest first.
func distinctConditions(captions []pathCaption, mixedVerdicts bool) (ways [][]string) {
	namesVerdicts := mixedVerdicts && slices.ContainsFunc(captions, func(r pathCaption) bool { return len(r.words) > 0 })
	for _, r := range captions {
		if namesVerdicts && r.on != "" && len(r.words) == 0 {
			r.words = []string{r.on}
		}
		// Beside a plain yes, "no, and x" is just x.
		if len(r.words) > 1 && isAnswer(r.words[0]) && len(ways) > 0 && len(ways[0]) == 1 && isAnswer(ways[0][0]) && ways[0][0] != r.words[0] {
			r.words = r.words[1:]
		}
		if !addsToAny(r.words, ways) {
			ways = append(ways, r.words)
		}
	}
	return ways
}

// addsToAny tells whether a way has all the conditions of one of the others, and so says nothing new.
func addsToAny(way []string, others [][]string) bool {
	return slices.ContainsFunc(others, func(other []string) bool {
		return !slices.ContainsFunc(other, func(word string) bool { return !slices.Contains(way, word) })
	})
}

func isAnswer(word string) bool { return word == "yes" || word == "no" }

func areOpposites(a, b string) bool {
	return a == "not "+b || b == "not "+a || a != b && isAnswer(a) && isAnswer(b)
}

// captionOf joins the conditions of several paths with "or". It gives "" if one of the paths is always taken.
func captionOf(ways [][]string) string {
	var captions []string
	for _, way := range ways {
		if len(way) == 0 {
			return ""
		}
		caption := strings.Join(way, " & ")
		if len(way) > 1 && isAnswer(way[0]) {
			caption = strings.Replace(caption, " & ", ", ", 1)
		}
		if slices.ContainsFunc(captions, func(other string) bool { return areOpposites(caption, other) }) {
			return ""
		}
		captions = append(captions, caption)
	}
	return script.ClipCondition(strings.Join(captions, " or "))
}
