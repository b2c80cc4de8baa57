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

// The kinds that add detail. Each replaces what the last one of its kind said of the same subject.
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
	// Thrown counts the branches of a completed run that threw. Summary is then what the first threw.
	Thrown int
	// ThrownCauses are what each of those branches threw, in full.
	ThrownCauses []string
	// LogsFull tells that the runner's log was full, so that a branch may have thrown unseen.
	LogsFull bool
	Result   *Result

	Activity *Activity
	Report   *Report
}

// Activity is what an agent's transcript shows so far. It does not change once it is in an event.
type Activity struct {
	// Prompt is the start of the agent's task.
	Prompt    string
	StartedAt Millis
	LastAt    Millis
	Usage     []Usage
	// Recent are the messages of the transcript's last minute, for the current rate.
	Recent []Sample
	// Tool is the oldest call that has no result yet.
	Tool *ToolCall
	// Failure is why the agent died, if the transcript ends with that.
	Failure string
	// Fatal tells that Failure is the only sign of death that this source will give.
	Fatal bool
}

// Usage is what an agent used of one model.
type Usage struct {
	Model  string `json:"model"`
	Tokens Tokens `json:"tokens"`
}

// RateWindow is the stretch of time that the current rate of tokens is measured over.
const RateWindow Millis = 60_000

// Sample is the tokens of one message.
type Sample struct {
	At     Millis
	Tokens int64
}

// ToolCall is a tool that an agent is in.
type ToolCall struct {
	Name string `json:"name"`
	// Input is one line on what the tool was asked: a command, a path, a query.
	Input string `json:"input"`
	Since Millis `json:"since"`
}

// Report is what the runner said of a step once the run had ended.
type Report struct {
	QueuedAt, StartedAt, EndedAt Millis
	Model                        string
	Cause                        string
	// ByUser tells that the user skipped the step.
	ByUser bool
	// Cached marks a step that a resume took from the earlier launch.
	Cached bool
	// Obsolete marks a step of an earlier launch that the resumed script no longer has.
	Obsolete bool
}
