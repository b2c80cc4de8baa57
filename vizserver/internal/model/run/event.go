package run

// Kind tells what an event says.
type Kind string

// The kinds that any runner can post.
const (
	RunStart  Kind = "run_start"
	RunStop   Kind = "run_stop"
	StepStart Kind = "step_start"
	StepStop  Kind = "step_stop"
)

// The kinds that add detail. Each but StepContinue replaces what the last one of its kind said of the same subject.
const (
	// RunLaunch tells when the current launch began; attempts from before it cannot be running.
	RunLaunch Kind = "run_launch"
	// RunWait tells, in Summary, what the run waits for when no step can be named. Empty ends the wait.
	RunWait Kind = "run_wait"
	// StepWait tells, in Summary, what an agent waits for. Empty ends the wait.
	StepWait Kind = "step_wait"
	// StepHold tells, in Summary, what an agent is held at a gate for. Empty ends the hold.
	StepHold Kind = "step_hold"
	// StepAbort tells that the user ended an agent, so that it is an error whatever it returns.
	StepAbort Kind = "step_abort"
	// StepContinue tells that a resume has taken up an agent that had started before, under the same id.
	StepContinue Kind = "step_continue"
	// StepActivity carries an Activity.
	StepActivity Kind = "step_activity"
	// StepReport carries a Report.
	StepReport Kind = "step_report"
)

// Event is one thing learned about a run, from any source.
type Event struct {
	Kind Kind
	At   Millis
	// Workflow is the run's name.
	Workflow string
	// Phases are the titles that the run plans to go through.
	Phases []string
	// StepsMissing tells, at the start, that the source could not read all of the run's steps.
	StepsMissing bool
	// RewoundFrom is, at the start, the id of the run that a rewind made this one from.
	RewoundFrom string

	// Call identifies an agent() call across its attempts. Posted events have none.
	Call    string
	AgentID string
	Label   string
	Phase   string
	Slice   string
	Stage   string
	Round   int

	// Status is how a step or the run ended.
	Status Status
	// Summary is a few words on the event: for an error, its cause.
	Summary string
	// Line is the script line of the error that ended the run.
	Line int
	// ThrownCauses are what the jobs of a completed run threw, in full. parallel() and pipeline() hide that from the script.
	ThrownCauses []string
	// LogsFull tells that the runner's log was full, so that a job may have thrown unseen.
	LogsFull bool
	Result   *Result
	// NoAnswer tells that the agent returned nothing, or an empty text.
	NoAnswer bool

	Activity *Activity
	Report   *Report
}

// Report is what the runner said of a step once the run had ended.
type Report struct {
	QueuedAt, StartedAt, EndedAt Millis
	Model                        string
	Cause                        string
	// RestartCause is why the attempt before the last was replaced.
	RestartCause string
	// Finished tells that the agent came to its end. Its step can have failed all the same, for lack of structured output.
	Finished bool
	// ByUser tells that the user skipped the step.
	ByUser bool
	// Cached marks a step that a resume took from the earlier launch, or a rewind from the earlier run.
	Cached bool
	// Obsolete marks a step of an earlier launch that the resumed script no longer has.
	Obsolete bool
}
