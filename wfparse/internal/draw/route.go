package draw

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// A route is an edge of the graph. It stands for all the paths from one drawn node to another.
type route struct {
	to        *flow.Node
	loop      *flow.Loop
	when, on  string
	exhausted bool
	// orExhausted marks a route that is also taken after a loop's last round, whatever when and on say.
	orExhausted bool
	// verdictText is the test that gave on, in words. It is the caption when several routes have the same verdict.
	verdictText string
	// paths are those that the route stands for, and captions has what each would say alone.
	paths    []path
	captions []pathCaption
}

// routesOf makes one route of all the paths that end alike.
func (p *pathGraph) routesOf(paths []path) []route {
	p.spend(len(paths) * len(paths) / 16)
	routes, irrelevant := []route{}, irrelevantTests(paths)
	for i, first := range paths {
		same := func(other path) bool { return other.to == first.to && other.loop == first.loop }
		forward := func(other path) bool { return other.to == first.to && other.loop == nil }
		if slices.IndexFunc(paths, same) < i || first.loop != nil && slices.ContainsFunc(paths, forward) {
			continue
		}
		var own []path
		var captions []pathCaption
		for _, path := range paths[i:] {
			if same(path) {
				own, captions = append(own, path), append(captions, p.describePath(path, irrelevant))
			}
		}
		r := summarise(captions)
		r.to, r.loop, r.paths, r.captions = first.to, first.loop, own, captions
		routes = append(routes, r)
	}
	if len(routes) == 1 {
		routes[0].when, routes[0].on = "", ""
	}
	for i := range routes {
		r := &routes[i]
		if r.when == "" && r.on != "" && slices.ContainsFunc(routes, func(other route) bool {
			return other.to != r.to && other.on == r.on && other.verdictText != r.verdictText && !other.exhausted
		}) {
			r.when = r.verdictText
		}
	}
	dropExitVerdicts(routes)
	if len(routes) > 1 && paths[0].from.Role != flow.RoleFork {
		p.captionRivals(routes)
	}
	if len(routes) == 2 && paths[0].from.Role != flow.RoleFork && paths[0].from.Role != flow.RoleBranch {
		p.dropBypassCaption(&routes[0], &routes[1])
		p.dropBypassCaption(&routes[1], &routes[0])
	}
	return routes
}

// dropExitVerdicts takes "pass or out of rounds" off the ways out of a loop when there are several and the only other
// route goes round again. It would be on each of them, and so tell none apart.
func dropExitVerdicts(routes []route) {
	isWayOut := func(r route) bool { return r.orExhausted && r.on == vizgraph.Pass }
	others := slices.DeleteFunc(slices.Clone(routes), isWayOut)
	if len(routes) < 3 || len(others) != 1 || others[0].loop == nil {
		return
	}
	for i, r := range routes {
		if isWayOut(r) {
			routes[i].on, routes[i].orExhausted = "", false
		}
	}
}

// dropBypassCaption takes the caption off a route that only skips an optional node. The caption on the way into that
// node says enough.
func (p *pathGraph) dropBypassCaption(detour, bypass *route) {
	if detour.when != "" && detour.loop == nil && !bypass.exhausted && slices.Contains(p.nearest(p.out[detour.to.Index], false), bypass.to) {
		bypass.when = ""
	}
}
