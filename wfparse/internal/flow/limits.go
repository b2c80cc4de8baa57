package flow

// MaxNodes bounds the agent calls and the endings of a flow. A run has at most that many agents.
const MaxNodes = 1000

const (
	// maxWork bounds the work of making a flow, in about the time that one expression takes.
	maxWork = 1_000_000
	// maxFlowNodes bounds all nodes of the flow, drawn or not.
	maxFlowNodes = 20 * MaxNodes
)

// TooComplex is the panic that stops the interpreter or the drawing at a limit. wfparse.Parse turns it into a finding.
type TooComplex struct{ Message string }

// Spend counts work towards the limit. It panics with [TooComplex] once the work or the size of the flow is past its
// limit.
func (f *Flow) Spend(work int) {
	f.Work += work
	if f.Work > maxWork || len(f.Nodes) > maxFlowNodes || len(f.Links) > 4*maxFlowNodes {
		panic(TooComplex{Message: "the script's helpers expand too far to be followed"})
	}
}
