package retrace

import "github.com/cwviz/cwviz/wfparse/engine"

// A Past is a call of the latest launch, with what the journal says became of it.
type Past struct {
	*engine.Call
	// Key and Proof are as in Step.
	Key   string
	Proof Proof
	// Answer is what the call gave, and Order its place among the answers, from 1. Order is 0 for a call with no answer.
	Answer engine.Answer
	Order  int
}

// History returns the calls of Trace.Steps in full. They are valid until the next Feed.
func (r *Retrace) History() []Past {
	l := r.launch
	history := make([]Past, len(l.pairs))
	for i, p := range l.pairs {
		history[i] = Past{Call: l.run.Calls()[i], Key: p.key, Proof: p.proof, Answer: p.answer}
	}
	for i, c := range l.answered {
		history[c.Index].Order = i + 1
	}
	return history
}
