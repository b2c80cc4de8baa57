package api

import "encoding/json"

// RewindRequest is what is to be different in a new run that is made from an old one.
type RewindRequest struct {
	// From names steps or nodes that run again, each with all that waited for it.
	From []string `json:"from,omitempty"`
	// Failed adds the steps that died and were not redone. Those that were cut off run in any case.
	Failed bool `json:"failed,omitempty"`
	// Note is added to the prompt of every agent that runs.
	Note string `json:"note,omitempty"`
	// DropNote leaves out the note that the old run had, which is otherwise kept where Note is empty.
	DropNote bool `json:"drop_note,omitempty"`
	// Result takes the place of the result of the one step that From names.
	Result string `json:"result,omitempty"`
	// Script is the text of an edited script.
	Script string `json:"script,omitempty"`
	// Args are the run's arguments. Where the old run's are known, they take their place.
	Args json.RawMessage `json:"args,omitempty"`
}

// RewindPlan is what a rewind would do. Steps are named by their indexes in the old run.
type RewindPlan struct {
	Run string `json:"run"`
	// Reused are the steps whose results are used again, and Redone all others. Whether the script calls one of those
	// again can depend on the new results before it.
	Reused []int `json:"reused"`
	Redone []int `json:"redone"`
	// Replaced is the step that gets the user's result. It is in neither list.
	Replaced *int `json:"replaced,omitempty"`
	// First are the labels of the agents that start at once. New counts those among them that are no step of the old run.
	First []string `json:"first"`
	New   int      `json:"new"`
	// Cost is about what the redone steps will cost, going by what they and others on their nodes did.
	Cost
	// SavedUSD is what the reused steps had cost, as far as that is known.
	SavedUSD float64 `json:"saved_usd"`
	// Files are those that the redone steps had changed. Nothing rolls them back.
	Files []string `json:"files"`
	// Note is the correction for the agents: the request's, or else the one that the old run had.
	Note string `json:"note,omitempty"`
	// Warnings say what is not known, or may come as a surprise.
	Warnings []string `json:"warnings,omitempty"`
	// Command starts the rewind, in the shell of the server's system. Only the route gives it.
	Command string `json:"command,omitempty"`
}
