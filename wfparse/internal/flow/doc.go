// Package flow is the control flow of a script: what package interpret makes, and package draw reads.
//
// It is a directed graph in which every helper is written out at each of its calls. A [Node] starts an
// agent, ends the run, branches, forks, joins or sets a flag, and a [Link] carries the [Condition] on which
// it is taken. A flow is built in the order of the script. Flow.Exits are the links that have no end yet,
// and [Flow.Append] leads them to the next node.
//
// A flag is a variable that steers the flow: one that is set to constants and tested later, such as
// approved. Its writes are nodes, so that package draw can leave out the ways that its value rules out.
//
// The fields of type any hold a value.Value. That package imports this one, since a value can be the
// result of a node.
package flow
