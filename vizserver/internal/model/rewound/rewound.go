// Package rewound is the format of the script that a rewind launches. It is pure.
//
// That script is the original, line for line, inside a function. After it come its child workflows, the code of
// replay.js, and a last line with the answers that are reused. So Claude Code's own copy of the script says all that
// is needed to show the new run, and to rewind it in turn, whatever becomes of the old one.
package rewound

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// Run is what a run was given from its parent.
type Run struct {
	// Parent is the id of the run that it was made from.
	Parent string `json:"parent"`
	// Args are the script's arguments. They travel here, so that the launch itself needs none.
	Args json.RawMessage `json:"args,omitempty"`
	// Note is the user's correction, for the prompt of every agent that runs.
	Note string `json:"note,omitempty"`
	// Steps are in the order in which the script gets their answers.
	Steps []Step `json:"steps"`
	// Refused are the indexes of the calls that the plan expects to throw at once. Any other error is held back, like an
	// answer, until the script has had all Steps.
	Refused []int `json:"refused,omitempty"`
	// Children are the child workflows that are part of the run's script, whatever becomes of their files.
	Children []Child `json:"children,omitempty"`
}

// Child is the script that workflow() runs for a name or a path.
type Child struct {
	Reference string `json:"reference"`
	IsPath    bool   `json:"is_path,omitempty"`
	Source    string `json:"source"`
}

// ChildScripts returns the Children of a run, which may be nil.
func (r *Run) ChildScripts() []Child {
	if r == nil {
		return nil
	}
	return r.Children
}

// Step is a call that is answered without an agent.
type Step struct {
	// Prompt and Repeat name the call, as in engine.CallName.
	Prompt string `json:"prompt"`
	Repeat int    `json:"repeat"`
	// Index is the call's place among all calls, and After the number of calls that are made before it is answered.
	Index int `json:"index"`
	After int `json:"after"`
	// Value is the answer, unless the call throws the message Throw. With neither, it gives null.
	Value json.RawMessage `json:"value,omitempty"`
	Throw string          `json:"throw,omitempty"`

	// The rest is only for showing the step.
	Label string `json:"label"`
	Phase string `json:"phase,omitempty"`
	Model string `json:"model,omitempty"`
	// Died marks a step that ended in an error, which it can have done with a Value. Cause and ByUser say why.
	Died   bool   `json:"died,omitempty"`
	Cause  string `json:"cause,omitempty"`
	ByUser bool   `json:"by_user,omitempty"`
	// Given tells that the user gave Value, and no agent.
	Given bool `json:"given,omitempty"`
	// Origin is the step at which an agent did the work. USD is what that cost, if known, and Files what it changed.
	Origin Origin   `json:"origin"`
	USD    *float64 `json:"usd,omitempty"`
	Files  []string `json:"files,omitempty"`
}

// Origin is a step of an earlier run.
type Origin struct {
	Run  string `json:"run"`
	Step int    `json:"step"`
}

const idPrefix = "reused-"

// ID stands in for both the journal's key and the agent's id, as the step has neither.
func (s *Step) ID() string { return idPrefix + strconv.Itoa(s.Index) }

// Step returns the step with an ID, or nil. The run may be nil.
func (r *Run) Step(id string) *Step {
	number, isReused := strings.CutPrefix(id, idPrefix)
	index, err := strconv.Atoi(number)
	if r == nil || !isReused || err != nil {
		return nil
	}
	for i := range r.Steps {
		if r.Steps[i].Index == index {
			return &r.Steps[i]
		}
	}
	return nil
}

// suffix is what the note adds to a prompt.
func (r *Run) suffix() string {
	if r.Note == "" {
		return ""
	}
	return "\n\nA correction from the user, which overrides the above where they differ:\n" + r.Note
}

// Reuse tells the engine how the run differed from a plain run of its script. It is nil if the run is.
func (r *Run) Reuse() *engine.Reuse {
	if r == nil {
		return nil
	}
	reuse := &engine.Reuse{Keys: make(map[engine.CallName]string, len(r.Steps)), Note: r.suffix()}
	for i := range r.Steps {
		step := &r.Steps[i]
		reuse.Keys[engine.CallName{Prompt: step.Prompt, Repeat: step.Repeat}] = step.ID()
	}
	return reuse
}
