package flow

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A Role is what a node of the flow does. A node with none only gives links a place to meet.
type Role int

// The roles. Those from RoleJoin on are drawn unless something decides otherwise.
const (
	// RoleSet gives a flag a value.
	RoleSet Role = iota + 1
	RoleBranch
	RoleFork
	RoleJoin
	RoleAgent
	RoleWorkflow
	RoleEnd
)

// A Node is a point in the flow. Only those that start agents or end the run are sure to be drawn.
type Node struct {
	Role Role
	// Index is the node's place in Flow.Nodes, which is in the order in which they were made.
	Index  int
	Call   *Call   // of RoleAgent and RoleWorkflow
	Ending *Ending // of RoleEnd
	Flag   *CellID // of RoleSet
	// FirstFork is the index of the earliest fork whose job a join waits for.
	FirstFork int
	// ResetFlags lists the flags whose values are not known past the node.
	ResetFlags []*CellID
	// Question is the label of a branch that has no test.
	Question string
	Value    any // of RoleSet
}

// HasSteps tells whether agents run on the node.
func (n *Node) HasSteps() bool { return n.Role == RoleAgent || n.Role == RoleWorkflow }

// A Call is one use of agent(), or of workflow() with a script that is not known.
type Call struct {
	Prompt, Label any
	// Phase is the phase that the call is drawn in; Phases is every phase that its steps can have.
	Phase, Phases any
	// PhaseCallsBefore is the number of phase() calls before this one, or -1 when the call names its own phase.
	PhaseCallsBefore int
	Line, CallLine   int
	// AgentType is the agentType option, which names a call that has no label.
	AgentType string
	FanOut    *vizgraph.FanOut
	Child     *Child
	Expr      ast.Expression
	// Site identifies the call for a running script.
	Site *Site
}

// A Child is one call of a child workflow.
type Child struct {
	Name string
	At   file.Idx
	Meta script.Meta
	// Phase is the parent's phase at the call.
	Phase any
	// Agents is the flow's count of agents when the child began.
	Agents int
}

// An Ending is one way in which the run can end.
type Ending struct {
	Line   int
	Throws bool
	// Site is the function call that the ending is in, and At its return or throw. TopReturnAt is the return at the top
	// level that hands on its result, as in return await main().
	Site            *Site
	At, TopReturnAt Position
	Returns         *vizgraph.Returns
	// ReturnsNothing tells that the result is undefined.
	ReturnsNothing bool
	// Status is the word that the result names itself by; Reason is any other text that describes it.
	Status, Reason string
	// Failed tells that the result says that something went wrong.
	Failed bool
	// Unconditional tells that no condition stands around the ending.
	Unconditional bool
	// SideStartsAgents tells that the side of the condition that holds the ending also starts agents. Such an ending
	// finishes other work, and is no early exit.
	SideStartsAgents bool
}

// IsFailure tells whether the ending throws, or its result says that the run failed.
func (e *Ending) IsFailure() bool { return e.Failed || verdictOfWord(e.Status) == vizgraph.Fail }

// A Loop is a loop of the script that starts agents.
type Loop struct {
	At file.Idx
	// Positions are those by which a running script names the loop.
	Positions []Position
	// FansOut marks recursion whose calls run side by side.
	FansOut bool
	// Over names the list that the loop walks, or is empty when it tries again.
	Over string
	// The loop's nodes are Flow.Nodes[First:Last].
	First, Last int
	// Top is where each round begins.
	Top *Node
	// Agents is the flow's count of agents when the loop began.
	Agents int
	// InFirstTest is set while the test before the first round is interpreted.
	InFirstTest bool
	InChild     bool
	// Pooled marks the loop of one of several workers, which take items from a list that they share.
	Pooled bool
	// PerItem marks a loop inside a fan-out.
	PerItem bool
}
