package wfparse

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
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
	// Label, Phase and Prompt tell apart the nodes that the site does not, such as the stages of
	// pipeline(files, stage('lint'), stage('test')). One that is empty is taken as not known.
	Label, Phase, Prompt string
}

// Locator finds the parts of a graph that a running script is at. It answers "none" rather than guess.
// It is safe for concurrent use, and a nil Locator finds nothing.
type Locator struct {
	// top and queued are the roots of the flow's sites.
	top, queued *flow.Site
	// uses holds the agent() and workflow() calls that were interpreted, by their own position.
	uses    map[flow.Position][]*use
	endings []locatedEnding
	loops   map[loopOfNode][]string
}

func (p Place) position() flow.Position {
	return flow.Position{InChild: p.Script != "", Line: p.Line, Column: p.Column}
}

// A use is one interpreted call of agent(), or of workflow() for a child that is drawn as one node.
type use struct {
	site *flow.Site
	// node is empty for a call that is not drawn.
	node string
	// wholeChild marks a workflow() call, which takes every call below it.
	wholeChild bool
	// The shapes of its texts are nil where they are not known, or not needed to tell it from another use.
	labels, phases, prompts []textShape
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
	if l == nil {
		return nil
	}
	site, all := l.usesOf(call.Site)
	reached := l.follow(site)
	atSite := keep(all, func(u *use) bool { return slices.Contains(reached, u.site) })
	uses := withTextsOf(call, atSite)
	if len(uses) == 0 {
		// The call was reached in a way that was not interpreted, as when the end of one job runs another from a queue.
		uses = withInnermostCalls(site, withTextsOf(call, all))
	}
	if len(uses) == 0 && len(atSite) == 1 {
		// No use has these texts, so they were misread, and the site is the better evidence.
		uses = atSite
	}
	if ids := nodesOf(uses); !slices.Contains(ids, "") {
		return ids
	}
	return nil
}

// usesOf returns the uses of the call that a site ends in. If the site passes through a child that is
// drawn as one node, it is cut at that child's workflow() call.
func (l *Locator) usesOf(site []Place) (cut []Place, uses []*use) {
	for i, place := range site {
		uses = l.uses[place.position()]
		if i == len(site)-1 {
			break
		}
		if slices.ContainsFunc(uses, func(u *use) bool { return u.wholeChild && slices.Contains(l.follow(site[:i+1]), u.site) }) {
			return site[:i+1], uses
		}
	}
	return site, uses
}

// follow returns the interpreted sites that a chain of calls leads to.
func (l *Locator) follow(site []Place) []*flow.Site {
	reached := []*flow.Site{l.top}
	for _, place := range site {
		reached = step(append(reached, l.queued), place.position())
	}
	return reached
}

// withInnermostCalls returns the uses whose chains of calls agree with the end of site for longest.
func withInnermostCalls(site []Place, uses []*use) (best []*use) {
	longest := 0
	for _, u := range uses {
		shared := 0
		for s := u.site; s != nil && shared < len(site) && s.At == site[len(site)-1-shared].position(); s = s.Outer {
			shared++
		}
		if shared > longest {
			longest, best = shared, nil
		}
		if shared == longest {
			best = append(best, u)
		}
	}
	return best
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

func nodesOf(uses []*use) (ids []string) {
	for _, u := range uses {
		ids = appendNew(ids, u.node)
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
