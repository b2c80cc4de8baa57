package rehearse

import (
	"encoding/json"
	"slices"
)

// A Report tells what a script did on all the routes that were tried.
type Report struct {
	// Name is the name in the script's meta.
	Name string `json:"name"`
	// Agents is the number of agents in a whole run, over the routes on which none died.
	Agents Range `json:"agents"`
	// Nodes has the same for each node of the graph that wfparse.Parse draws, in the order of their first calls.
	Nodes []Node `json:"nodes"`
	// Findings has the fatal ones first, and is otherwise in the order of the lines.
	Findings []Finding `json:"findings"`
	// Notes are sentences on what the rehearsal assumed or could not reach. They are no faults.
	Notes []string `json:"notes"`
	// Args are the arguments that Agents, Nodes and Run hold for. ArgsInferred tells that the rehearsal made them up.
	Args         json.RawMessage `json:"args,omitempty"`
	ArgsInferred bool            `json:"args_inferred"`
	// Routes counts the runs in which every agent answered, and Deaths those in which one died.
	Routes int `json:"routes"`
	Deaths int `json:"deaths"`
	// Run is the route that shows most of the script. It is nil for a script that Claude Code would refuse.
	Run *Run `json:"run,omitempty"`
}

// Failed tells whether any finding is fatal.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Fatal })
}

// A Range is the least and the most that a rehearsal saw. Longer lists in real answers can give more.
type Range struct {
	Min int `json:"min"`
	Max int `json:"max"`
	// Unbounded tells that a loop goes on for as long as its agents ask for more, so that Max is no limit.
	Unbounded bool `json:"unbounded,omitempty"`
}

// A Node counts the agents of one node of the graph.
type Node struct {
	// ID is empty for a call that the graph has no node for.
	ID    string `json:"id"`
	Label string `json:"label"`
	// FromPrompt tells that the call has no label, so that Label is the start of its prompt. No message quotes such a label.
	FromPrompt bool `json:"from_prompt,omitempty"`
	// Script and Line are those of the agent( call, as in Place.
	Script string `json:"script,omitempty"`
	Line   int    `json:"line"`
	Agents Range  `json:"agents"`
}

// The codes of findings. A script that Claude Code would refuse has those of wfparse.Check instead.
const (
	// CodeCrashOnDeadAgent is a run that throws because an agent gave null. Its line is that of the agent( call that died.
	CodeCrashOnDeadAgent = "crash-on-dead-agent"
	// CodeNullInPrompt is a prompt with "null", "undefined" or "[object Object]" in place of a value. Its line is that
	// of the agent( call that died, or else of the call that is given the prompt.
	CodeNullInPrompt = "null-in-prompt"
	// CodeCrash is a throw that the script did not mean, on a route where every agent answers.
	CodeCrash = "crash"
	// CodeNeverEnds is a loop that nothing ends, or a wait for something that never comes.
	CodeNeverEnds = "never-ends"
	// CodeTooManyAgents is a run that asks for more than engine.MaxAgents agents.
	CodeTooManyAgents = "too-many-agents"
	// CodeUnknownOption is an option of agent() that Claude Code ignores.
	CodeUnknownOption = "unknown-option"
	// CodeInvalidSchema is a schema for which agent() throws.
	CodeInvalidSchema = "invalid-schema"
	// CodeNeedsArgs is a script that goes wrong without arguments, and does not check for them.
	CodeNeedsArgs = "needs-args"
)

// A Finding is a fault of the script.
type Finding struct {
	Code string `json:"code"`
	// Script, Line and Column are as in Place.
	Script string `json:"script,omitempty"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Message says what happened and then how to mend it. Code in it stands between backticks.
	Message string `json:"message"`
	// Mend is the end of Message that says how to mend it, where that can be set apart.
	Mend string `json:"mend,omitempty"`
	// Fatal marks a crash, a run that does not end, and a script that Claude Code would refuse.
	Fatal bool `json:"fatal"`
	// Node is the id of the node that the finding is about, if any.
	Node string `json:"node,omitempty"`
	// Effect is where the fault shows, if that is elsewhere: the read that throws, or the call that gets the prompt.
	Effect *Place `json:"effect,omitempty"`
}

// A Place is a position in a script. That of a call is its opening parenthesis. It converts to and from engine.Place
// and wfparse.Place.
type Place struct {
	// Script is empty for the main script. For a child it is the name or path that workflow() was given.
	Script string `json:"script,omitempty"`
	// Line and Column count from 1, the column in characters.
	Line   int `json:"line"`
	Column int `json:"column"`
}

// A Run is one route through the script, in full.
type Run struct {
	Calls  []Call `json:"calls"`
	Logs   []Log  `json:"logs"`
	Ending Ending `json:"ending"`
}

// A Call is one call of agent(), with its stand-in's answer.
type Call struct {
	Label  string `json:"label"`
	Phase  string `json:"phase,omitempty"`
	Prompt string `json:"prompt"`
	// Options holds the JSON of each option as the script gave it.
	Options map[string]json.RawMessage `json:"options,omitempty"`
	// Node is the id of the call's node, or empty.
	Node string `json:"node,omitempty"`
	// Site lists the calls that led here, from the top level down to agent( itself.
	Site []Place `json:"site"`
	// Trips lists the loops and fan-outs around the call, the outermost first.
	Trips []Trip `json:"trips,omitempty"`
	// WaitedFor lists the indexes of the calls whose answers had to come first, less those that another of them waited for.
	WaitedFor []int `json:"waited_for,omitempty"`
	// Answer is nil for a call that threw, which has an Error, and for one that the script did not wait for.
	Answer json.RawMessage `json:"answer,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// A Trip is one pass through a loop, or one item of a fan-out. Its fields are those of engine.Trip.
type Trip struct {
	// Kind is "loop", "list-loop", "callback", "parallel" or "pipeline".
	Kind  string `json:"kind"`
	Place Place  `json:"place"`
	Group int    `json:"group"`
	Index int    `json:"index"`
	Size  int    `json:"size,omitempty"`
	Stage int    `json:"stage,omitempty"`
}

// A Log is a line of the run's log.
type Log struct {
	Text string `json:"text"`
	// Before is the number of calls that had been made by then.
	Before int `json:"before"`
}

// The ways in which a run ends.
const (
	Returned   = "returned"
	Threw      = "threw"
	Unfinished = "unfinished"
)

// An Ending tells how a run ended.
type Ending struct {
	// Kind is Returned, Threw or Unfinished.
	Kind string `json:"kind"`
	// Result is the JSON of what was returned, and nil for undefined. Error is what was thrown.
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
	// Site ends at the return or throw. It is empty for a script that ran off its end.
	Site []Place `json:"site,omitempty"`
	// Node is the id of the graph's terminal, or empty.
	Node string `json:"node,omitempty"`
}
