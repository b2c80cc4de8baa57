package engine

import (
	"encoding/json"
	"slices"
)

// A Place is a position in a script. That of a call is its opening parenthesis, and that of a statement is its keyword.
type Place struct {
	// Script is empty for the main script. For a child it is the name or path that workflow() was given.
	Script string
	// Line and Column count from 1, the column in characters.
	Line, Column int
}

// A Site is the chain of calls that led to a place, from the top level down, with that place last.
// A callback stands under the call that ran it: parallel(), pipeline(), map(), then() or setTimeout().
type Site []Place

// Last returns the innermost place, or the zero Place for an empty site.
func (s Site) Last() Place {
	if len(s) == 0 {
		return Place{}
	}
	return s[len(s)-1]
}

// TripKind tells what repeats.
type TripKind uint8

// The kinds of trips.
const (
	Loop     TripKind = iota + 1 // a loop that counts, or goes on while a condition holds
	ListLoop                     // a loop over the items of a list: for…of, for…in, an index up to a length, or a queue that it empties
	Callback                     // an array method such as map()
	Parallel                     // a job of parallel()
	Pipeline                     // an item of pipeline()
)

// A Trip is one pass through a loop, or one item of a fan-out.
type Trip struct {
	Kind TripKind
	// Place is the loop's keyword, or the call that fans out.
	Place Place
	// Group tells the executions of loops and fan-outs apart: the trips of one execution share it, and no others do.
	Group int
	// Index counts from 0. Size is the number of items, or 0 where that is not known.
	Index, Size int
	// Stage is the index of a pipeline's stage.
	Stage int
}

// State tells what became of a call.
type State uint8

// The states of a call.
const (
	Pending  State = iota
	Answered       // it gave a value
	Died           // it gave null
	Thrown         // it threw, as its Answer said
	Refused        // it threw at once because of its options; no agent would start
)

// A Call is one call of agent(). The run owns it, and changes State, Error and Reads as it goes on.
type Call struct {
	// Index is the call's position in Run.Calls.
	Index int
	// Prompt is the full text. Label and Phase are as Claude Code writes them in the journal.
	Prompt, Label, Phase string
	// Options holds the JSON of each option as the script gave it, misspelt ones too.
	Options map[string]json.RawMessage
	// Site ends at the call of agent().
	Site Site
	// Trips lists the loops and fan-outs around the call, the outermost first.
	Trips []Trip
	// WaitedFor lists, in rising order, the calls whose answers had to come before this call was made.
	// It leaves out those that another of them had waited for; Follows knows them all.
	WaitedFor []int

	State State
	// Error is the message of a call that is Thrown or Refused.
	Error string
	// Reads lists the parts of the answer that the script looked at, each once, in the order of the first look.
	Reads []Read
	// Child is the execution of a child workflow that made the call, or nil.
	Child *Child
	// ReusedKey and Note are what Options.Reuse gives the call: its key, or else the text that followed its prompt.
	ReusedKey, Note string

	after   callSet
	path    *link
	promise *deferred
	entry   *chainEntry
}

// A Child is one execution of a child workflow.
type Child struct {
	// Result is the JSON of what it returned. It is nil until then.
	Result json.RawMessage
	// WasRead tells that the parent has looked into the result. That is seen only of an object or a text.
	WasRead bool
}

// Schema returns the JSON Schema of the answer, or nil if the answer is text.
func (c *Call) Schema() json.RawMessage {
	if schema := c.Options["schema"]; !isFalsy(schema) {
		return schema
	}
	return nil
}

func isFalsy(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", "false", "0", `""`}, string(value))
}

// Follows tells whether the answer to earlier had to come before c was made, directly or through other calls.
func (c *Call) Follows(earlier *Call) bool { return c.after.has(earlier.Index) }

// A Read is the script's first look at a part of an answer. To pass an answer on whole, to copy it, or to put its JSON
// or its text in a prompt is not to look at it.
type Read struct {
	// Field is a path such as "verdict" or "review.verdict", which need not exist in the answer.
	// It is empty for an answer of text that the script searched, compared or parsed.
	Field string
	// Before is the number of calls that had been made by then, so calls from this index on came after the look.
	Before int
}

// An Answer is what a call of agent() gives. The zero Answer is an agent that died.
type Answer struct {
	// Value is the JSON of the result: a string, or an object for a call with a schema. Nil or null is a death.
	Value json.RawMessage
	// Throw, if set, is the message that the call throws instead.
	Throw string
	// Tokens is added to budget.spent().
	Tokens int
}

// A Throw is an exception that ended a job or the script.
type Throw struct {
	// Name is the kind of error, such as "TypeError". It is empty for a thrown value that is no error.
	Name, Message string
	// Site ends where it was thrown. For an error of the language, such as a read from null, it holds only that place.
	Site Site
	// Deliberate tells that a throw statement of the script raised it, and did not merely pass on an error that it had caught.
	Deliberate bool
	// Call is the index of the call of agent() that threw it, or -1.
	Call int
}

// A FailedJob is a job of parallel() or an item of pipeline() that threw, and so gave null.
type FailedJob struct {
	Throw
	// Job is the site of the fan-out, and Trips ends with the job's own trip.
	Job   Site
	Trips []Trip
	// Cause is the index of the call that threw, else of the last one that the job waited for, or -1.
	Cause int
}

// A Log is a line of the run's log.
type Log struct {
	Text string
	// Before is the number of calls that had been made by then.
	Before int
	// ByScript tells that log() or console wrote it. Claude Code itself writes the others.
	ByScript bool
}

// EndKind tells how a script ended.
type EndKind uint8

// The ways in which a script ends.
const (
	Returned EndKind = iota + 1
	Threw
	Stuck      // it waits for something that nothing can settle
	OutOfSteps // it passed Options.MaxSteps
	OutOfTime  // it passed Options.MaxTime
)

// An Ending tells how a script ended.
type Ending struct {
	Kind EndKind
	// Result is the JSON of what was returned. It is nil for undefined.
	Result json.RawMessage
	// Throw is set when Kind is Threw.
	Throw *Throw
	// Site is the top-level return statement, the last throw statement to pass the error on, where the error arose if none
	// did, or the loop or call that was running at a limit. It is nil for a script that ran off its end.
	Site Site
	// WaitedFor lists the calls that the ending waited for, as in Call.
	WaitedFor []int
}
