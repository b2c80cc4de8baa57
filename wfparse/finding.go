package wfparse

import "github.com/cwviz/cwviz/wfparse/internal/finding"

// Finding is a fault of a script, or something that cannot be known without running it. It has a Code,
// a Line and a Column that count from 1, and a Message. Fatal marks one that leaves [Parse] with no graph,
// and all those of [Check].
type Finding = finding.Finding

// Code names a kind of finding.
type Code = finding.Code

// The kinds of finding.
const (
	// CodeSyntaxError is a script that is not JavaScript.
	CodeSyntaxError = finding.SyntaxError
	// CodeTooLarge is a script over MaxScriptBytes.
	CodeTooLarge = finding.TooLarge
	// CodeTooComplex is a script that nests too deeply or expands too far.
	CodeTooComplex = finding.TooComplex
	// CodeMissingMeta is a script with no meta, or with no name in it.
	CodeMissingMeta = finding.MissingMeta
	// CodeInvalidMeta is a meta that Claude Code does not accept. Only [Check] reports it.
	CodeInvalidMeta = finding.InvalidMeta
	// CodeNotDeterministic is a use of the clock or of random numbers. Only [Check] reports it.
	CodeNotDeterministic = finding.NotDeterministic
	// CodeControlCharacter is a character that cannot be shown. Only [Check] reports it.
	CodeControlCharacter = finding.ControlCharacter
	// CodeNoAgentCalls is a script that never calls agent() or workflow().
	CodeNoAgentCalls = finding.NoAgentCalls
	// CodeUnsupportedLabel is a label of which no part is known before the run.
	CodeUnsupportedLabel = finding.UnsupportedLabel
	// CodeMissingMaxRounds is a retry loop with no constant bound.
	CodeMissingMaxRounds = finding.MissingMaxRounds
	// CodeUnsupportedControlFlow is an agent reached in a way that cannot be followed, such as recursion.
	CodeUnsupportedControlFlow = finding.UnsupportedControlFlow
	// CodeUnsupportedTerminal is a script that can never end.
	CodeUnsupportedTerminal = finding.UnsupportedTerminal
	// CodeUnsupportedConditional is a function that starts agents and is chosen in a way that cannot be followed.
	CodeUnsupportedConditional = finding.UnsupportedConditional
	// CodeUnsupportedParallel is a parallel() or pipeline() whose jobs cannot be followed.
	CodeUnsupportedParallel = finding.UnsupportedParallel
	// CodeUnresolvedWorkflow is a child workflow that is drawn as one node.
	CodeUnresolvedWorkflow = finding.UnresolvedWorkflow
)
