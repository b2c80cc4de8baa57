package engine

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/cwviz/cwviz/vizgraph"
)

// CapError is the name of the error that agent() throws after MaxAgents calls, and BudgetError that of the one it
// throws once the budget is spent.
const (
	CapError    = "WorkflowAgentCapError"
	BudgetError = "WorkflowBudgetExceededError"
)

// capMessage is Claude Code's own, since a script can put it in a prompt.
const capMessage = "Workflow agent() call cap reached (1000). This usually means a loop using budget.remaining() never terminates " +
	"because no token budget was set — remaining() returns Infinity when budget.total is null. " +
	"Add a hard iteration cap to the loop, or pass a token budget."

// optionError is the name that Claude Code gives most errors in options.
const optionError = "TelemetrySafeError"

func (r *Run) agent(call goja.FunctionCall) goja.Value {
	l := r.takeCall()
	return r.promised(l, func(p *deferred) {
		r.checkCaps(l)
		c := &Call{Index: len(r.calls), Prompt: plainText(call.Argument(0)), Phase: r.phase, Child: l.scope.child}
		r.readOptions(c, call.Argument(1), l)
		c.Site, c.Trips = l.unwind()
		c.after, c.WaitedFor = p.thread.after, r.direct(p.thread.after)
		c.path, c.promise = l, p
		r.enter(c, l)
		r.calls = append(r.calls, c)
		if name, message := refusal(c); message != "" {
			c.State, c.Error = Refused, message
			panic(r.callFailure(c, name))
		}
		r.pending, p.thread.awaitsAnswer = append(r.pending, c), true
	})
}

func (r *Run) checkCaps(l *link) {
	if len(r.calls) >= MaxAgents {
		r.capped = true
		panic(r.newFailure(l, CapError, capMessage))
	}
	if r.options.Budget > 0 && r.spent >= r.options.Budget {
		panic(r.newFailure(l, BudgetError, "Workflow token budget exceeded."))
	}
}

// readOptions fills in a call's options, label and phase.
func (r *Run) readOptions(c *Call, value goja.Value, l *link) {
	c.Label = vizgraph.DefaultLabel(c.Prompt)
	if options, ok := value.(*goja.Object); ok {
		c.Options = map[string]json.RawMessage{}
		for _, name := range options.Keys() {
			option := options.Get(name)
			if text := r.toJSON(option); text != nil {
				c.Options[name] = text
			}
			switch {
			case isNullish(option):
			case name == "label":
				c.Label = strings.Join(strings.Fields(option.String()), " ")
			case name == "phase":
				c.Phase = option.String()
			}
		}
		if head := options.Get("sharedHeadLength"); !isNullish(head) && !isCount(head) {
			panic(r.newFailure(l, optionError, "agent() opts.sharedHeadLength must be a whole number of characters, 0 or more"))
		}
	}
	if l.scope.isChild() {
		c.Phase = l.scope.phase
	}
}

func isCount(value goja.Value) bool {
	return goja.IsNumber(value) && value.ToFloat() >= 0 && value.ToFloat() == math.Trunc(value.ToFloat())
}

// refusal returns the error that a call's options make it throw, if any.
func refusal(c *Call) (name, message string) {
	if model := c.Options["model"]; !isFalsy(model) && model[0] != '"' {
		return optionError, "agent() opts.model must be a string, such as 'opus'"
	}
	if string(c.Options["isolation"]) == `"remote"` {
		return "Error", "agent({isolation:'remote'}) is not available in this build"
	}
	if schema := c.Schema(); schema != nil {
		return optionError, schemaFault(schema)
	}
	return "", ""
}

func (r *Run) callFailure(c *Call, name string) *goja.Object {
	failure := r.newFailure(c.path, name, c.Error)
	r.thrown[failure] = throwOrigin{site: c.Site, call: c.Index}
	return failure
}

// settle gives the script the answer to a call.
func (r *Run) settle(c *Call, text json.RawMessage) {
	c.promise.thread.awaitsAnswer = false
	switch c.State {
	case Thrown:
		check(c.promise.reject(r.callFailure(c, "Error")))
	case Died:
		check(c.promise.resolve(goja.Null()))
	default:
		value := r.fromJSON(text)
		if goja.IsString(value) {
			key := textKey(value.String())
			r.texts[key] = append(r.texts[key], c)
		}
		check(c.promise.resolve(r.watchAnswer(value, part{call: c})))
	}
}
