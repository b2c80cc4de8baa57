package wfparse

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// Place is a position in a script. That of a call is its opening parenthesis; that of a loop,
// a return or a throw is its keyword.
type Place struct {
	// Script is empty in the script that was parsed, and has any other value in a child workflow.
	Script string
	// Line and Column count from 1; Column counts characters.
	Line, Column int
}

// Call is one agent() call of a running script.
type Call struct {
	// Site lists the calls that were active, from the top level down to agent( itself. A callback
	// stands under the call that ran it, such as parallel( or .map(.
	Site []Place
	// Label, Phase and Prompt are read only when several nodes have the same site, as the stages
	// of pipeline(files, stage('lint'), stage('test')) do. One that is empty is taken as not known.
	Label, Phase, Prompt string
}

// Locator finds the parts of a graph that a running script is at. It answers "none" rather than guess.
// It is safe for concurrent use, and a nil Locator finds nothing.
type Locator struct {
	// top and queued are the roots of the flow's sites.
	top, queued *flow.Site
	// uses holds the agent() and workflow() calls that were traced at each site.
	uses    map[*flow.Site][]use
	endings []locatedEnding
	loops   map[loopOfNode][]string
}

func (p Place) position() flow.Position {
	return flow.Position{InChild: p.Script != "", Line: p.Line, Column: p.Column}
}

// A use is a traced call, and what is known of its texts. It has texts only where it shares its site.
type use struct {
	// node is empty for a call that is not drawn.
	node string
	// wholeChild marks a child workflow that is drawn as one node, and so takes every call below it.
	wholeChild              bool
	labels, phases, prompts []textShape
}

// A textShape is the parts of a text that are known, less their white space, with anything between them.
type textShape []string

type locatedEnding struct {
	// terminal is empty for an ending that is not drawn.
	terminal string
	// site is the call that the ending is in.
	site *flow.Site
	// at is its return or throw. topAt is the return at the top level that hands on its result.
	at, topAt flow.Position
	returns   *vizgraph.Returns
}

type loopOfNode struct {
	node string
	at   flow.Position
}

// Node returns the id of the node that a call belongs to, if exactly one node can have it.
func (l *Locator) Node(call Call) (id string, ok bool) { return sole(l.Nodes(call)) }

// Nodes returns the ids of the nodes that a call can belong to. There are several only where
// neither its site nor its texts tell them apart.
func (l *Locator) Nodes(call Call) []string {
	if l == nil || len(call.Site) == 0 {
		return nil
	}
	uses := l.usesAt(call.Site, false)
	if len(uses) == 0 {
		uses = l.usesAt(call.Site, true)
	}
	if len(nodesOf(uses)) > 1 {
		label, phase, prompt := withoutSpace(call.Label), withoutSpace(call.Phase), withoutSpace(call.Prompt)
		uses = slices.DeleteFunc(uses, func(u use) bool {
			return !canBe(u.labels, label) || !canBe(u.phases, phase) || !canBe(u.prompts, prompt)
		})
	}
	if ids := nodesOf(uses); !slices.Contains(ids, "") {
		return ids
	}
	return nil
}

// usesAt returns the traced calls at a site. With skipping, the site may also have calls that were not traced.
func (l *Locator) usesAt(site []Place, skipping bool) (uses []use) {
	current := []*flow.Site{l.top, l.queued}
	for i, place := range site {
		reached := step(current, place.position())
		for _, s := range reached {
			for _, u := range l.uses[s] {
				if u.wholeChild || i == len(site)-1 {
					uses = append(uses, u)
				}
			}
		}
		if skipping {
			current = appendNew(current, reached...)
		} else {
			current = appendNew(reached, l.queued)
		}
	}
	return uses
}

// step returns the sites that a call at one position leads to from any of the given sites.
func step(sites []*flow.Site, at flow.Position) (reached []*flow.Site) {
	for _, s := range sites {
		reached = appendNew(reached, s.Inner[at]...)
	}
	return reached
}

// Loop returns the id of the loop around a node that the script's loop at that place became.
// Recursion is a loop at its recursive call, and reduce() one at its own call.
func (l *Locator) Loop(node string, at Place) (id string, ok bool) {
	if l == nil {
		return "", false
	}
	return sole(l.loops[loopOfNode{node, at.position()}])
}

// Terminal returns the id of the terminal at which a run ended.
//
// The last place of site is the return or throw that ended it, and any before that are the calls
// that were active. An empty site is the end of the script. result is what the run returned, or nil
// if that is not known; it tells apart the terminals of a return that can give several statuses.
func (l *Locator) Terminal(site []Place, result json.RawMessage) (id string, ok bool) {
	if l == nil {
		return "", false
	}
	var at flow.Position
	if len(site) > 0 {
		at = site[len(site)-1].position()
	}
	endings := keep(l.endings, func(e locatedEnding) bool { return e.at == at || len(site) == 1 && e.topAt == at })
	if len(site) > 1 {
		callers := []*flow.Site{l.top}
		for _, place := range site[:len(site)-1] {
			callers = step(callers, place.position())
		}
		endings = keep(endings, func(e locatedEnding) bool { return slices.Contains(callers, e.site) })
	}
	var returned any
	if len(terminalsOf(endings)) > 1 && json.Unmarshal(result, &returned) == nil {
		endings = keep(endings, func(e locatedEnding) bool { return canReturn(e.returns, returned) })
	}
	return sole(terminalsOf(endings))
}

// canReturn tells whether what is known of a result agrees with one that was decoded from JSON.
func canReturn(known *vizgraph.Returns, result any) bool {
	if known == nil {
		return true
	}
	if known.Value != "" {
		return isSpelled(result, known.Value)
	}
	fields, isObject := result.(map[string]any)
	for key := range fields {
		if known.Keys != nil && !slices.Contains(known.Keys, key) {
			return false
		}
	}
	for key, want := range known.Fields {
		if got, present := fields[key]; !present || !isSpelled(got, want) {
			return false
		}
	}
	for key, start := range known.Starts {
		if got, _ := fields[key].(string); !strings.HasPrefix(got, start) {
			return false
		}
	}
	return isObject
}

func isSpelled(decoded any, want string) bool {
	if decoded == nil {
		decoded = value.Null{}
	}
	text, isScalar := value.ConstantText(decoded)
	return isScalar && text == want
}

// canBe tells whether a text has one of the shapes. Where either is not known, it can.
func canBe(shapes []textShape, text string) bool {
	return text == "" || shapes == nil || slices.ContainsFunc(shapes, func(shape textShape) bool { return shape.fits(text) })
}

func (shape textShape) fits(text string) bool {
	rest, ok := strings.CutPrefix(text, shape[0])
	if len(shape) == 1 {
		return ok && rest == ""
	}
	for _, part := range shape[1 : len(shape)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, shape[len(shape)-1])
}

func withoutSpace(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

func nodesOf(uses []use) (ids []string) {
	for _, u := range uses {
		ids = appendNew(ids, u.node)
	}
	return ids
}

func terminalsOf(endings []locatedEnding) (ids []string) {
	for _, e := range endings {
		ids = appendNew(ids, e.terminal)
	}
	return ids
}

func sole(ids []string) (id string, ok bool) {
	if len(ids) != 1 {
		return "", false
	}
	return ids[0], ids[0] != ""
}

// appendNew appends the items that the list does not have yet.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// keep returns a new list of the items that are wanted.
func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}
