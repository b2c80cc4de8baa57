package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"time"

	"github.com/cwviz/cwviz/hookfwd/version"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

// conventions is the release whose gen_ai names are used. They still change between releases.
const conventions = "https://opentelemetry.io/schemas/1.41.0"

// A spanTree is a run as an OTLP trace: a span for the run, one under it for each phase, and one under that for each step.
type spanTree struct {
	run    *outline
	id     string
	now    run.Millis
	spans  []*span
	phases map[string]*span
}

func encodeOTLP(r *outline) ([]byte, error) {
	if r.Status == api.Preview {
		return nil, &api.Fault{Code: "no_run", Message: "a preview has no run to trace"}
	}
	const traceIDBytes = 16
	t := spanTree{run: r, id: hashID(traceIDBytes, r.ID, r.StartedAt), now: run.MillisOf(time.Now()), phases: map[string]*span{}}
	root := t.addRun()
	for i := range r.Steps {
		t.addStep(root, &r.Steps[i])
	}
	for i := range r.Actions {
		t.addAction(root, &r.Actions[i])
	}
	var origin attributes
	host, _ := os.Hostname()
	origin.text("service.name", "cwviz")
	origin.text("host.name", host)
	return jsonLine(traceRequest{[]resourceSpans{{resource{origin}, []scopeSpans{{scope{"cwviz", version.String()}, t.spans, conventions}}}}})
}

// hashID derives an id, so that exporting a run again gives the same trace.
func hashID(size int, parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:size])
}

func nanos(at run.Millis) int64 { return int64(at) * int64(time.Millisecond) }

// add starts a span. What is still open ends now, and an unknown time is the nearest known one.
func (t *spanTree) add(parent *span, key any, name string, status run.Status, start, end run.Millis) *span {
	const spanIDBytes = 8
	start = cmp.Or(start, end, t.run.StartedAt, t.now)
	if status.Open() {
		end = t.now
	}
	s := &span{TraceID: t.id, SpanID: hashID(spanIDBytes, t.id, key), Name: name, Kind: kindInternal, Start: nanos(start), End: nanos(max(start, end))}
	if parent != nil {
		s.ParentID = parent.SpanID
	}
	t.spans = append(t.spans, s)
	return s
}

func (s *span) enclose(child *span) {
	s.Start, s.End = min(s.Start, child.Start), max(s.End, child.End)
}

// setStatus marks only what is known to be good or bad.
func (s *span) setStatus(status run.Status, why string) {
	switch status {
	case run.Pass:
		s.Status = spanStatus{Code: statusOK}
	case run.Fail, run.Error, run.Interrupted:
		s.Status = spanStatus{statusError, why}
		s.Attributes.text("error.type", string(status))
	}
}

func (t *spanTree) addRun() *span {
	r := t.run
	s := t.add(nil, "run", digest.Join(" ", "invoke_workflow", r.Name), r.Status, r.StartedAt, r.EndedAt)
	a := &s.Attributes
	a.text("gen_ai.operation.name", "invoke_workflow")
	a.text("gen_ai.workflow.name", r.Name)
	a.text("gen_ai.conversation.id", r.SessionID)
	a.text("cwviz.run.id", r.ID)
	a.text("cwviz.project", r.Project)
	a.text("cwviz.status", string(r.Status))
	a.text("cwviz.outcome", string(r.Outcome))
	a.text("cwviz.verdict", r.Verdict)
	concerns := make([]string, len(r.Concerns))
	for i, concern := range r.Concerns {
		concerns[i] = string(concern)
	}
	a.text("cwviz.concerns", digest.Join(",", concerns...))
	a.number("cwviz.steps", int64(len(r.Steps)))
	// Only steps have gen_ai.usage and cwviz.cost_usd, or a backend that sums them would count every token twice.
	if digest.TokensAreKnown(r.Tokens, r.TokensAtLeast) {
		a.number("cwviz.tokens", r.Tokens.Total())
	}
	a.flag("cwviz.tokens_at_least", r.TokensAtLeast)
	a.fraction("cwviz.run.cost_usd", r.CostUSD)
	a.flag("cwviz.cost_at_least", r.CostAtLeast)
	s.setStatus(r.Outcome, digest.Join(": ", r.StatusText, digest.Counts(r.Counts)))
	return s
}

func (t *spanTree) addStep(root *span, step *api.Step) {
	start := step.StartedAt
	for _, attempt := range step.Earlier {
		start = run.Earliest(start, attempt.StartedAt)
	}
	// An agent that failed before it started has only the time at which it was called, if that.
	start = cmp.Or(start, step.QueuedAt)
	parent := t.phases[step.Phase]
	switch {
	case step.Phase == "":
		parent = root
	case parent == nil:
		parent = t.add(root, "phase "+step.Phase, "phase "+step.Phase, step.Status, start, step.EndedAt)
		parent.Attributes.text("cwviz.phase", step.Phase)
		t.phases[step.Phase] = parent
	}
	s := t.add(parent, step.Index, "invoke_agent "+step.Label, step.Status, start, step.EndedAt)
	parent.enclose(s)
	root.enclose(s)
	t.describeStep(&s.Attributes, step)
	// A loop that repeats a failed step is working as it should, so that step is no error.
	// Nor is one that a resume replaced, or whose verdict the script read and overruled.
	if !step.Superseded && !step.Accepted || step.Status == run.Pass {
		s.setStatus(step.Status, cmp.Or(step.Verdict, string(step.Status)))
	}
	for _, attempt := range step.Earlier {
		event := spanEvent{Time: max(s.Start, nanos(attempt.EndedAt)), Name: "cwviz.attempt.end"}
		event.Attributes.text("cwviz.agent.id", attempt.AgentID)
		event.Attributes.text("cwviz.status", string(attempt.Status))
		s.Events = append(s.Events, event)
	}
}

func (t *spanTree) addAction(root *span, action *api.Action) {
	event := spanEvent{Time: nanos(action.At), Name: "cwviz.action"}
	event.Attributes.text("cwviz.action.kind", string(action.Kind))
	event.Attributes.text("cwviz.action.delivery", string(action.Delivery))
	event.Attributes.text("cwviz.agent.id", action.AgentID)
	event.Attributes.text("cwviz.node", action.Node)
	root.Events = append(root.Events, event)
}

func (t *spanTree) describeStep(a *attributes, step *api.Step) {
	a.text("gen_ai.operation.name", "invoke_agent")
	if t.run.Source == view.FromClaude {
		a.text("gen_ai.provider.name", "anthropic")
	}
	a.text("gen_ai.agent.name", step.Label)
	a.text("gen_ai.conversation.id", t.run.SessionID)
	a.text("gen_ai.request.model", step.Model)
	if tokens := step.Tokens; digest.TokensAreKnown(tokens, step.TokensAtLeast) {
		// The conventions count cached tokens as input, and Claude's own figures do not.
		a.number("gen_ai.usage.input_tokens", tokens.Input+tokens.CacheRead+tokens.CacheWrite)
		a.number("gen_ai.usage.output_tokens", tokens.Output)
		a.number("gen_ai.usage.cache_read.input_tokens", tokens.CacheRead)
		a.number("gen_ai.usage.cache_creation.input_tokens", tokens.CacheWrite)
	}
	a.flag("cwviz.tokens_at_least", step.TokensAtLeast)
	a.fraction("cwviz.cost_usd", step.CostUSD)
	a.flag("cwviz.cost_at_least", step.CostAtLeast)
	if step.Tokens != nil {
		a.number("cwviz.turns", int64(step.Turns))
		a.number("cwviz.tool_calls", int64(step.ToolCalls))
		a.number("cwviz.tool_errors", int64(step.ToolErrors))
	}
	if step.DurationMS > 0 {
		a.number("cwviz.duration_ms", step.DurationMS)
	}
	a.text("cwviz.run.id", t.run.ID)
	a.number("cwviz.step", int64(step.Index))
	a.text("cwviz.agent.id", step.AgentID)
	a.text("cwviz.phase", step.Phase)
	a.text("cwviz.node", step.Node)
	a.text("cwviz.slice", step.Slice)
	a.text("cwviz.status", string(step.Status))
	a.text("cwviz.verdict", step.Verdict)
	a.number("cwviz.round", int64(step.Round))
	a.number("cwviz.attempts", int64(step.Attempts))
	a.flag("cwviz.by_user", step.ByUser)
	a.flag("cwviz.cached", step.Cached)
	a.flag("cwviz.superseded", step.Superseded)
	a.flag("cwviz.accepted", step.Accepted)
}
