package rehearse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// countAgents fills in the ranges of agents, over the trials that had the report's arguments.
func (r *rehearsal) countAgents(trials []*trial) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !slices.Equal(t.route.args, r.report.Args) || t.route.budget > 0 })
	// A run that crashed tells nothing of how few agents the script can do with.
	if sound := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.crash() != nil && !t.run.Capped() }); len(sound) > 0 {
		trials = sound
	}
	nodes := nodeTable{rehearsal: r, byCall: map[callKey]*Node{}, byID: map[string]*Node{}}
	var counts []map[*Node]int
	for _, t := range trials {
		counted, open := map[*Node]int{}, r.openLoops(t)
		for _, loop := range open {
			r.note("The loop %s goes on for as long as its agents ask for more, so nothing but their answers bounds this run.", onLine(loop))
		}
		for i, call := range t.run.Calls() {
			if call.State == engine.Refused {
				continue
			}
			node := nodes.of(call, t.sites[i])
			counted[node]++
			counted[nil]++
			if slices.ContainsFunc(open, func(loop engine.Place) bool { return isWithin(call, loop) }) {
				node.Agents.Unbounded, r.report.Agents.Unbounded = true, true
			}
		}
		// How long such a trial is was the stand-ins' choice, and would only blur the range.
		if len(open) == 0 {
			counts = append(counts, counted)
		}
	}
	r.report.Agents = spread(counts, nil, r.report.Agents)
	for _, node := range nodes.all {
		node.Agents = spread(counts, node, node.Agents)
		r.report.Nodes = append(r.report.Nodes, *node)
	}
}

// openLoops returns the loops of a trial that had no bound within the stand-ins' longest patience.
func (r *rehearsal) openLoops(t *trial) []engine.Place {
	if !t.route.patient {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.relented), func(loop engine.Place) bool { return r.scriptAt(loop).usage.Counted(position(loop)) })
}

func isWithin(call *engine.Call, loop engine.Place) bool {
	return slices.Contains(call.Site, loop) || slices.ContainsFunc(call.Trips, func(trip engine.Trip) bool { return trip.Place == loop })
}

// spread sets the least and the most of a node's counts in a range. The nil node stands for the whole run.
func spread(counts []map[*Node]int, node *Node, into Range) Range {
	for i, counted := range counts {
		if i == 0 || counted[node] < into.Min {
			into.Min = counted[node]
		}
		into.Max = max(into.Max, counted[node])
	}
	return into
}

// A nodeTable finds the node of each call. It lists nodes in the order in which they are first called.
type nodeTable struct {
	*rehearsal
	all    []*Node
	byCall map[callKey]*Node
	byID   map[string]*Node
}

type callKey struct{ site, label, phase string }

func (n *nodeTable) of(call *engine.Call, site string) *Node {
	key := callKey{site, call.Label, call.Phase}
	if n.byCall[key] != nil {
		return n.byCall[key]
	}
	id, place := nodeOf(call, n.plan.Locator), call.Site.Last()
	name := cmp.Or(id, fmt.Sprint(" ", site))
	if n.byID[name] == nil {
		n.byID[name] = &Node{ID: id, Label: n.labelOf(call), FromPrompt: !isLabelled(call), Script: place.Script, Line: place.Line}
		n.all = append(n.all, n.byID[name])
	}
	n.byCall[key] = n.byID[name]
	return n.byID[name]
}

// labelOf returns the label of a call's node, which unlike the call's own has nothing made up in it.
func (r *rehearsal) labelOf(call *engine.Call) string {
	if id := nodeOf(call, r.plan.Locator); id != "" {
		for _, node := range r.plan.Graph.Nodes {
			if node.ID == id {
				return cmp.Or(node.Label, call.Label)
			}
		}
	}
	return call.Label
}

func isLabelled(call *engine.Call) bool {
	return call.Options["label"] != nil && string(call.Options["label"]) != "null"
}

// noteLimits says what the rehearsal could not see.
func (r *rehearsal) noteLimits(trials []*trial, shown *trial) {
	var missing []int
	for _, t := range trials {
		for _, site := range t.run.Assumed() {
			missing = distinct(append(missing, site.Last().Line))
		}
	}
	slices.Sort(missing)
	if len(missing) == 1 {
		r.note("The child workflow on line %d was not found. It was taken to return {}, and its agents are not counted.", missing[0])
	} else if len(missing) > 1 {
		r.note("The child workflows on lines %s were not found. Each was taken to return {}, and their agents are not counted.", listed(missing))
	}
	lines := r.unreached(trials)
	switch ending := shown.run.Ending(); {
	case r.report.Failed() || len(lines) == 0:
	case r.report.Agents.Max == 0 && ending.Throw != nil:
		r.note("No agent was started: the script throws %s. Give it the arguments of a real run.", onLine(ending.Site.Last()))
	case r.report.Agents.Max == 0 && len(missing) == 0:
		r.note("No agent was started, so none was tried. Give the script the arguments of a real run.")
	case len(lines) == 1:
		r.note("No route reached the agent on line %d, so it is neither counted nor tried.", lines[0])
	default:
		r.note("No route reached the agents on lines %s, so they are neither counted nor tried.", listed(lines))
	}
}
