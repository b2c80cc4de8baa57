// Package naming works out what each agent() call is called in the graph, and the patterns of label,
// phase and prompt by which a run's steps are matched to its node when their call sites are not known.
package naming
