// Package interpret makes the flow of a script.
//
// It goes through the syntax tree as a JavaScript engine would, but with values that may be unknown. It takes
// both sides of each condition and one round of each loop, and writes out a function at each of its calls.
// Interpreting a piece of code does two things: it returns what is known of the code's value, and it appends to
// the flow whatever the code does that the graph could show.
//
// The interpreter's methods are in one file for each kind of construct. Its state is in these parts:
//
//	flow.Flow       the nodes and links so far, and the exits that lead to the next node
//	memory.Memory   variables, objects and lists
//	callStack       the function calls that are being interpreted (stack.go)
//	jobList         promises that have started, and whether they were awaited (job.go)
//	phaseLog        the calls of phase() (phase.go)
//	escapeLog       functions that may run without having been interpreted (escape.go)
//	Reporter        findings (reporter.go)
package interpret
