// Package draw turns a flow into a graph. It works in four passes, each on the result of the one before:
//
//  1. simplify.go chooses the nodes that are drawn: all agents and endings, and those forks, joins and
//     branches that make the graph clearer.
//  2. path.go lists the paths from each drawn node to the next ones. It leaves out those whose conditions
//     contradict each other or the values that a flag can have there (flag.go).
//  3. pathgraph.go merges duplicate nodes (duplicate.go), and makes one route of all the paths between
//     two nodes (route.go), with a caption (caption.go) that sets it apart from the node's other routes (rivals.go).
//  4. draw.go, node.go and group.go write the nodes, groups, loops and routes, and give them ids.
package draw
