// Package retrace runs a workflow script over the journal of a real run. A script is deterministic, so it makes the same
// calls again, and each step of the run is found with its call site, its trips and what it waited for.
//
//	r := retrace.New(script, retrace.Options{Options: engine.Options{Args: args}})
//	r.Feed(rows...) // again whenever the journal grows
//	trace := r.Trace()
//
// A row is paired with its call by the journal's key, a hash of the prompt and options that Claude Code chains from call
// to call. That is exact, and needs neither labels nor transcripts. Where no key can be computed, rows are paired by
// prompt, label and phase. A row that no call fits is a parting, where the retrace stops agreeing with the journal.
// What agreed until then is kept.
package retrace

import (
	"encoding/json"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// RowKind is the type of a row.
type RowKind uint8

// The kinds of rows. All but Ended are those of the journal.
const (
	Started RowKind = iota + 1
	Result
	// Failed is also for a death that only a transcript or the record tells of. Missing ones are inferred where possible.
	Failed
	// Ended stands for the record of a script that ran to its end, and comes after all the journal's rows.
	// A run that was stopped has none.
	Ended
)

// A Row is something that happened in a run.
type Row struct {
	Kind RowKind
	// Key names the call. Rows with one key are the attempts of one step.
	Key string
	// AgentID is empty in the Failed row of a call that started no agent.
	AgentID string
	// Label and Phase are those of a Started row. Old versions of Claude Code write neither.
	Label, Phase string
	// Prompt is that of a Started row, if a transcript gives it. PromptCut tells that it is only the start.
	// It is needed only where Trace.Keyed is false.
	Prompt    string
	PromptCut bool
	// Value is the JSON of a Result.
	Value json.RawMessage
	// Failing tells that the caller judges a Result to be a failure, so that the retrace looks for its redo.
	Failing bool
	// Finished tells that the agent of a Failed row came to its end, as the record's "done" does. It gave no output then.
	Finished bool
	// Error is the reason for a Failed row, if known, or the error of an Ended script that threw.
	Error string
}

// Options sets up a retrace.
type Options struct {
	engine.Options
	// Passes tells whether a result would be judged a success. With it, a redo can be proved before any attempt has passed.
	Passes func(result json.RawMessage) bool
	// Fails tells whether a child workflow's result would be judged a failure. If its parent then does not look at it,
	// nobody has accepted the child's failing steps, and they have no Reads.
	Fails func(result json.RawMessage) bool
}

// Proof tells what pairs a step with its call.
type Proof uint8

// The proofs, from the weakest.
const (
	// Unproved is a call that no row names yet, or a row that fits calls from different sites equally well.
	Unproved Proof = iota
	ByLabel        // the label and phase fit calls from one site only
	ByPrompt       // so does the prompt, or its start
	ByKey
)

// A Step is a call of the script, with the rows that it was paired with.
type Step struct {
	// Key is that of the rows. It is empty for a call that is queued, or that was never started.
	Key   string
	Proof Proof
	// These are as in engine.Call, with indexes into Trace.Steps.
	Label, Phase string
	Site         engine.Site
	Trips        []engine.Trip
	WaitedFor    []int
	State        engine.State
	Error        string
	Reads        []engine.Read
	// RedoneBy is the index of the step that did this one's work again because it died or was Failing, or 0 for none.
	// The proof is that the script would not have made that call had this one succeeded.
	RedoneBy int
}

// ChangedSince tells whether a step differs from what it was in an earlier trace of the same generation.
func (s Step) ChangedSince(was Step) bool {
	return s.Key != was.Key || s.Proof != was.Proof || s.State != was.State || len(s.Reads) != len(was.Reads) || s.RedoneBy != was.RedoneBy
}

// A Parting tells where a retrace stopped agreeing with the journal.
type Parting struct {
	// Row is the index of the row among all that were fed, and Key is its key.
	Row int
	Key string
	// Reason is a sentence for the user, without a capital or a full stop.
	Reason string
}

// A Trace is what a retrace knows. It shares memory with the retrace, and is valid until the next Feed.
type Trace struct {
	// Steps holds the calls of the latest launch in order. After a parting, those with no key are no evidence of a queue.
	Steps []Step
	// Earlier holds the steps of earlier launches that the latest did not make again. They have no WaitedFor or RedoneBy.
	Earlier []Step
	// Generation changes whenever the script is run anew. Until then, steps, logs and failed jobs are only added, and a
	// step changes only as ChangedSince tells.
	Generation int
	// Keyed tells that the journal's keys can be computed, so that prompts add nothing.
	Keyed      bool
	Logs       []engine.Log
	FailedJobs []engine.FailedJob
	// Ending is nil while the script goes on, and after a parting.
	Ending *engine.Ending
	// Assumed lists the calls of workflow() whose script is not known. Their agents are in no step, and as their results
	// are not known either, the Ending, the queue and the logs that follow may differ from the run's.
	Assumed []engine.Site
	// Parted is nil while every row agrees with the script.
	Parted *Parting
}

// chains tells how a version of Claude Code chains keys. It is zero until a key has shown that.
type chains uint8

const (
	oneChain chains = iota + 1
	chainPerJob
)

// A Retrace follows one run. It is not safe for concurrent use.
type Retrace struct {
	script  *engine.Script
	options Options
	rows    []Row
	// next is the index of the first row that launch has not taken.
	next     int
	launch   *launch
	launches int
	earlier  []Step
	// keyed tells that a key has fitted.
	keyed  bool
	chains chains
	parted *Parting
	// After a parting, resumeKeys holds the keys that a resume would begin with, and searched counts the rows searched for them.
	resumeKeys map[string]*engine.Call
	searched   int
	// effort is that of all runs besides the first, which bounds the search for explanations.
	effort int
	redos  redoFinder
}

// New starts a retrace of a script.
func New(script *engine.Script, options Options) *Retrace {
	r := &Retrace{script: script, options: options}
	r.launch = r.newLaunch(guesses{})
	return r
}

// Feed takes the run's next rows.
func (r *Retrace) Feed(rows ...Row) {
	r.rows = append(r.rows, rows...)
	for r.next < len(r.rows) {
		if r.parted != nil {
			if r.rejoin() {
				continue
			}
			return
		}
		if r.launch.take(r.next) || r.explain() {
			r.next++
			continue
		}
		// The attempts to take the row have moved the script on, so it is run again as far as it agreed.
		if agreed := r.rerun(r.launch.guesses, r.next); agreed != nil {
			r.launch = agreed
		}
		r.parted = &Parting{Row: r.next, Key: r.rows[r.next].Key, Reason: r.launch.disagreement(r.rows[r.next])}
	}
}

// Trace returns what is known after the rows so far.
func (r *Retrace) Trace() Trace {
	run := r.launch.run
	trace := Trace{
		Steps: r.launch.steps(), Generation: r.launch.generation, Keyed: r.keyed && !r.launch.lenient, Logs: run.Logs(), FailedJobs: run.FailedJobs(), Assumed: run.Assumed(), Parted: r.parted,
		Earlier: slices.DeleteFunc(slices.Clone(r.earlier), func(s Step) bool { return r.launch.calls[s.Key] != nil }),
	}
	if r.parted == nil {
		trace.Ending = run.Ending()
	}
	for failed, redo := range r.redos.find(r.launch) {
		trace.Steps[failed].RedoneBy = redo
	}
	return trace
}
