// Package finding defines what wfparse reports about a script. The public package explains each code.
package finding

import (
	"cmp"
	"fmt"
	"slices"
)

// Code names a kind of finding.
type Code string

// The kinds of finding.
const (
	SyntaxError            Code = "syntax-error"
	TooLarge               Code = "too-large"
	TooComplex             Code = "too-complex"
	MissingMeta            Code = "missing-meta"
	InvalidMeta            Code = "invalid-meta"
	NotDeterministic       Code = "not-deterministic"
	ControlCharacter       Code = "control-character"
	NoAgentCalls           Code = "no-agent-calls"
	UnsupportedLabel       Code = "unsupported-label"
	MissingMaxRounds       Code = "missing-max-rounds"
	UnsupportedControlFlow Code = "unsupported-control-flow"
	UnsupportedTerminal    Code = "unsupported-terminal"
	UnsupportedConditional Code = "unsupported-conditional"
	UnsupportedParallel    Code = "unsupported-parallel"
	UnresolvedWorkflow     Code = "unresolved-workflow"
)

// Finding is a fault of a script, or something that cannot be known without running it.
type Finding struct {
	Code Code `json:"code"`
	// Line and Column count from 1; Column counts characters.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Fatal marks a finding that leaves no graph, or for which Claude Code would not launch the script.
	Fatal bool `json:"fatal"`
}

// String gives the finding as "line:column: message (code)".
func (f Finding) String() string {
	return fmt.Sprintf("%d:%d: %s (%s)", f.Line, f.Column, f.Message, f.Code)
}

// Sort puts findings in the order of their places. Those at one place keep their order.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
}
