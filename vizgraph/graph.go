package vizgraph

// Graph is the flowchart of one workflow.
type Graph struct {
	Name        string `json:"name" yaml:"name"`
	Description string `json:"description,omitempty" yaml:"description,omitempty"`
	// Entry is the id of the node where a run begins.
	Entry string `json:"entry" yaml:"entry"`
	// StepPattern reads a label into the named groups stage, slice and round.
	StepPattern string `json:"step_pattern,omitempty" yaml:"step_pattern,omitempty"`
	// MaxRounds bounds the main loop; zero means that no bound is known.
	MaxRounds int `json:"max_rounds,omitempty" yaml:"max_rounds,omitempty"`
	// OnRoundsExhausted is the id of the node that follows the last round.
	OnRoundsExhausted string    `json:"on_rounds_exhausted,omitempty" yaml:"on_rounds_exhausted,omitempty"`
	Verdicts          *Verdicts `json:"verdicts,omitempty" yaml:"verdicts,omitempty"`
	Groups            []Group   `json:"groups,omitempty" yaml:"groups,omitempty"`
	Loops             []Loop    `json:"loops,omitempty" yaml:"loops,omitempty"`
	Nodes             []Node    `json:"nodes" yaml:"nodes"`
}

// Verdicts extends the rules that read an agent's result as a pass or a fail.
type Verdicts struct {
	// Fields are further result fields that hold a verdict, as text or as a boolean.
	Fields []string `json:"fields,omitempty" yaml:"fields,omitempty"`
	Pass   []string `json:"pass,omitempty" yaml:"pass,omitempty"`
	Fail   []string `json:"fail,omitempty" yaml:"fail,omitempty"`
}

// Group is a band drawn around nodes: a phase, or a child workflow.
type Group struct {
	ID     string `json:"id" yaml:"id"`
	Label  string `json:"label" yaml:"label"`
	Detail string `json:"detail,omitempty" yaml:"detail,omitempty"`
	// Parent is the id of the group that holds this one.
	Parent string `json:"parent,omitempty" yaml:"parent,omitempty"`
	// Workflow names the child workflow that the group stands for.
	Workflow string `json:"workflow,omitempty" yaml:"workflow,omitempty"`
}

// Loop is a set of nodes that repeats.
type Loop struct {
	ID string `json:"id" yaml:"id"`
	// Nodes are the ids of all nodes in the loop in the order that they run, those of inner loops included.
	Nodes []string `json:"nodes" yaml:"nodes,flow"`
	// Over names the list that the loop walks. Such a loop takes the next item; any other tries again.
	Over string `json:"over,omitempty" yaml:"over,omitempty"`
	// PerItem marks a loop inside a fan-out, which each item goes round by itself. Any other takes all items round together.
	PerItem           bool   `json:"per_item,omitempty" yaml:"per_item,omitempty"`
	MaxRounds         int    `json:"max_rounds,omitempty" yaml:"max_rounds,omitempty"`
	OnRoundsExhausted string `json:"on_rounds_exhausted,omitempty" yaml:"on_rounds_exhausted,omitempty"`
}

// Kind tells what a node that is not terminal does.
type Kind string

// The kinds of node. Only KindAgent and KindWorkflow nodes have steps.
const (
	// KindAgent is one agent() call.
	KindAgent Kind = ""
	// KindWorkflow is a child workflow whose own graph is not known.
	KindWorkflow Kind = "workflow"
	// KindBranch takes one of its routes.
	KindBranch Kind = "branch"
	// KindFork takes all of its routes at once.
	KindFork Kind = "fork"
	// KindJoin waits for all routes of a fork.
	KindJoin Kind = "join"
)

// Node is one box of the flowchart.
type Node struct {
	ID    string `json:"id" yaml:"id"`
	Label string `json:"label" yaml:"label"`
	// FromPrompt marks a node whose id, label or match.labels may quote a prompt, as the script gives the call no label.
	FromPrompt bool `json:"from_prompt,omitempty" yaml:"from_prompt,omitempty"`
	Kind       Kind `json:"kind,omitempty" yaml:"kind,omitempty"`
	// Group is the id of the group that the node is drawn in.
	Group string `json:"group,omitempty" yaml:"group,omitempty"`
	// Line is the script line of the agent( call, or of the return or throw of a terminal.
	// A child workflow's nodes have the line of the workflow( call.
	Line int `json:"line,omitempty" yaml:"line,omitempty"`
	// CallLine is the line that called the helper holding Line, if one did.
	CallLine int `json:"call_line,omitempty" yaml:"call_line,omitempty"`

	// Stage matches the steps of that stage.
	Stage string `json:"stage,omitempty" yaml:"stage,omitempty"`
	// StepKey matches the steps with exactly that label.
	StepKey string `json:"step_key,omitempty" yaml:"step_key,omitempty"`
	// Match picks steps by pattern, or narrows those that Stage and StepKey pick.
	Match *Selector `json:"match,omitempty" yaml:"match,omitempty"`

	FanOut *FanOut `json:"fan_out,omitempty" yaml:"fan_out,omitempty"`
	// Gate holds the node's agents for approval when controls are installed.
	Gate bool `json:"gate,omitempty" yaml:"gate,omitempty"`

	OnPass string  `json:"on_pass,omitempty" yaml:"on_pass,omitempty"`
	OnFail string  `json:"on_fail,omitempty" yaml:"on_fail,omitempty"`
	Next   []Route `json:"next,omitempty" yaml:"next,omitempty"`

	Terminal bool `json:"terminal,omitempty" yaml:"terminal,omitempty"`
	// Throws marks a terminal that ends the run with an error.
	Throws bool `json:"throws,omitempty" yaml:"throws,omitempty"`
	// Returns describes the run's result at a terminal, as far as it is known.
	Returns *Returns `json:"returns,omitempty" yaml:"returns,omitempty"`
}

// Selector describes the steps of a node by patterns, of which one in each list must fit.
// In a pattern, * stands for any text and a backslash makes the next character literal.
type Selector struct {
	Labels []string `json:"labels,omitempty" yaml:"labels,omitempty,flow"`
	Phases []string `json:"phases,omitempty" yaml:"phases,omitempty,flow"`
	// Prompts are read only when label and phase leave more than one node.
	Prompts []string `json:"prompts,omitempty" yaml:"prompts,omitempty"`
}

// FanOut marks a node that runs one agent for each item of a list.
type FanOut struct {
	Over string `json:"over,omitempty" yaml:"over,omitempty"`
	// Count is the number of items; zero means that it is not known before the run.
	Count int `json:"count,omitempty" yaml:"count,omitempty"`
	// Pipeline marks a stage of a pipeline, which can get new items while later stages run.
	Pipeline bool `json:"pipeline,omitempty" yaml:"pipeline,omitempty"`
}

// Returns is what a terminal is known to return, which tells terminals apart once a run has ended.
type Returns struct {
	// Value is the whole result, when that is a constant: a string's text, or JSON for any other scalar.
	Value string `json:"value,omitempty" yaml:"value,omitempty"`
	// Keys are the fields that an object result can have. Empty means that they are not known.
	Keys []string `json:"keys,omitempty" yaml:"keys,omitempty,flow"`
	// Fields are the constant fields of an object result, each spelled like Value.
	Fields map[string]string `json:"fields,omitempty" yaml:"fields,omitempty,flow"`
	// Starts are the constant beginnings of an object result's text fields.
	Starts map[string]string `json:"starts,omitempty" yaml:"starts,omitempty,flow"`
}

// Route is a way on from a node.
type Route struct {
	To string `json:"to" yaml:"to"`
	// When is the condition, shortened for a caption.
	When string `json:"when,omitempty" yaml:"when,omitempty"`
	// Loop is the id of the loop whose next round this route starts, which makes it a back edge.
	Loop string `json:"loop,omitempty" yaml:"loop,omitempty"`
	// On is Pass or Fail when the node's verdict picks this route and OnPass or OnFail cannot say so,
	// as when a fail has several routes.
	On string `json:"on,omitempty" yaml:"on,omitempty"`
	// Exhausted marks the way out of a loop that has used its last round.
	Exhausted bool `json:"exhausted,omitempty" yaml:"exhausted,omitempty"`
}

// The values of Route.On and Edge.On.
const (
	Pass = "pass"
	Fail = "fail"
)

// Node returns the node with that id, or nil.
func (g *Graph) Node(id string) *Node {
	for i := range g.Nodes {
		if g.Nodes[i].ID == id {
			return &g.Nodes[i]
		}
	}
	return nil
}

// HasSteps tells whether agents run on the node.
func (n *Node) HasSteps() bool {
	return !n.Terminal && (n.Kind == KindAgent || n.Kind == KindWorkflow)
}

// indexByID maps node ids to their places in g.Nodes.
func (g *Graph) indexByID() map[string]int {
	index := make(map[string]int, len(g.Nodes))
	for i := range g.Nodes {
		index[g.Nodes[i].ID] = i
	}
	return index
}
