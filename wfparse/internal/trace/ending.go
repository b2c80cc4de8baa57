package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

var (
	statusKeys = []string{"status", "outcome", "verdict", "result", "state", "decision"}
	reasonKeys = []string{"error", "reason", "message", "note", "summary", "report", "stage", "aborted", "skipped", "stopped", "halted"}
)

// finalReturn traces a return that ends the run. Each status that it can return is an ending of its own.
func (t *tracer) finalReturn(result ast.Expression, at file.Idx) {
	for {
		awaited, ok := result.(*ast.AwaitExpression)
		if !ok {
			break
		}
		result = awaited.Argument
	}
	if c, ok := result.(*ast.ConditionalExpression); ok {
		yes, no := t.branch(c.Test)
		t.bothSides(yes, no, func() { t.finalReturn(c.Consequent, at) }, func() { t.finalReturn(c.Alternate, at) })
		return
	}
	if len(t.stack.current().finallyBlocks) == 0 {
		t.finalCall = result
	}
	v := t.jobs.await(t.eval(result))
	t.runFinallyBlocks(0)
	if o, ok := v.(*value.Object); ok {
		for _, key := range statusKeys {
			if c := o.Find(key); c != nil && len(value.StatusesOf(c.Value)) > 1 {
				t.endByStatus(o, c, syntax.Property(result, key), at)
				return
			}
		}
	}
	t.endEach(v, value.OptionsOf(v), func(option value.Value) { t.end(option, at) })
}

// endByStatus ends once for each word of the status, on the condition that picks it where syntax shows one.
func (t *tracer) endByStatus(result *value.Object, status *value.Cell, expr ast.Expression, at file.Idx) {
	all := status.Value
	end := func(word value.Value) {
		status.Value = word
		t.end(result, at)
		status.Value = all
	}
	switch e := expr.(type) {
	case *ast.ConditionalExpression:
		yes, no := t.branch(e.Test)
		t.bothSides(yes, no, func() { t.endByStatus(result, status, e.Consequent, at) }, func() { t.endByStatus(result, status, e.Alternate, at) })
	case *ast.StringLiteral:
		end(e.Value.String())
	case *ast.Identifier:
		if !t.memory.Script.Flags[e.Name.String()] {
			t.endEach(all, value.StatusesOf(all), end)
			return
		}
		for _, word := range value.StatusesOf(t.eval(e)) {
			equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: e, Right: e}
			yes, no := t.addBranch(t.memory.NewTest(equality, e, value.Anything, word))
			t.flow.Exits = flow.AsDefault(yes)
			end(word)
			t.flow.Exits = flow.AsDefault(no)
		}
		t.flow.Exits = nil
	default:
		t.endEach(all, value.StatusesOf(all), end)
	}
}

// endEach ends with each of the given options of v.
func (t *tracer) endEach(v value.Value, options []value.Value, end func(value.Value)) {
	if t.flow.Unreachable() {
		return
	}
	from := t.flow.Append(&flow.Node{})
	for _, option := range options {
		t.flow.Exits = []flow.Exit{{From: from}}
		if c, ok := v.(*value.Choice); ok {
			word, _ := option.(string)
			t.flow.Exits[0].When = c.Conditions[word]
			if c.Origin.Cell != nil && (value.IsConstant(option) || value.TypeOf(option) == "object") {
				t.flow.Exits[0].When = flow.Condition{Test: &flow.Test{Reads: c.Origin, Expects: option}, Truth: true, IsDefault: true}
			}
		}
		end(option)
	}
}

// end adds an ending that returns result.
func (t *tracer) end(result value.Value, at file.Idx) {
	e := &flow.Ending{Returns: &vizgraph.Returns{}, At: t.positionIn(t.memory.Script, at), TopReturnAt: t.positionIn(t.root, t.stack.calls[0].returnAt)}
	switch r := result.(type) {
	case *value.Object:
		describeResult(e, r)
	case value.Undefined:
		e.Returns, e.ReturnsNothing = nil, true
	default:
		if text, ok := value.ConstantText(r); ok && len(text) <= textutil.MaxMessage && text != "" {
			e.Returns.Value = text
		} else {
			e.Returns = nil
		}
		if text, ok := r.(string); ok && value.IsStatus(text) {
			e.Status = text
		} else if value.TypeOf(r) == "string" {
			e.Reason = value.TemplateOf(r, textutil.MaxMessage).Caption()
		}
	}
	// In return finish(…), where the helper starts no agent and only builds the result, the ending is at that call.
	for _, f := range slices.Backward(t.stack.calls[1:]) {
		if f.agents == t.flow.Agents {
			at = calleePosition(f.site)
		}
	}
	t.addEnding(e, at)
}

// describeResult records in an ending what is known of the object that it returns.
func describeResult(e *flow.Ending, result *value.Object) {
	for _, c := range result.All {
		if result.Rest == nil {
			e.Returns.Keys = append(e.Returns.Keys, c.Name)
		}
		if text, ok := value.ConstantText(c.Value); ok && c.Value != (value.Undefined{}) && len(text) <= textutil.MaxMessage {
			if e.Returns.Fields == nil {
				e.Returns.Fields = map[string]string{}
			}
			e.Returns.Fields[c.Name] = text
		}
		e.Failed = e.Failed || c.Value == false && flow.VerdictOf(c.Name, nil) != ""
		if truth, known := value.TruthOf(c.Value); c.Name == "error" && known && truth {
			e.Failed = true
		}
	}
	for _, key := range statusKeys {
		if c := result.Find(key); c != nil && e.Status == "" && len(value.StatusesOf(c.Value)) == 1 {
			e.Status = value.StatusesOf(c.Value)[0].(string)
		}
	}
	for _, key := range reasonKeys {
		if c := result.Find(key); c != nil && e.Reason == "" && value.TypeOf(c.Value) == "string" {
			shape := value.TemplateOf(c.Value, textutil.MaxMessage)
			if caption := shape.Caption(); !isPath(caption) {
				e.Reason = caption
			}
			if start := shape.Literals[0]; start != "" && e.Returns.Fields[key] == "" {
				e.Returns.Starts = map[string]string{key: start[:textutil.RuneStart(start, textutil.MaxLabel)]}
			}
		} else if c != nil && e.Reason == "" && c.Value == true {
			e.Reason = key
		}
	}
	if len(e.Returns.Keys)+len(e.Returns.Fields)+len(e.Returns.Starts) == 0 {
		e.Returns = nil
	}
}

// isPath tells whether a text names a file, such as a report that was written, and so is no reason.
func isPath(text string) bool { return strings.Contains(text, "/") && !strings.Contains(text, " ") }

func (t *tracer) endInError(thrown value.Value, s *ast.ThrowStatement) {
	e := &flow.Ending{Throws: true, Failed: true, At: t.positionIn(t.memory.Script, s.Throw)}
	if o, ok := thrown.(*value.Object); ok {
		thrown = t.memory.Member(o, "message")
	}
	if value.TypeOf(thrown) == "string" {
		e.Reason = value.TemplateOf(thrown, textutil.MaxMessage).Caption()
	}
	// A stack trace names the line that made the error.
	t.addEnding(e, s.Argument.Idx0())
}

func (t *tracer) addEnding(e *flow.Ending, at file.Idx) {
	if t.flow.Unreachable() {
		return
	}
	t.endings++
	if t.endings > flow.MaxNodes {
		panic(flow.TooComplex{Message: fmt.Sprintf("the script has more than %d endings", flow.MaxNodes)})
	}
	if t.child != nil {
		at = t.child.At
	}
	if at > 0 {
		e.Line = t.root.Line(at)
	}
	// Many scripts start each message with their own name.
	if rest, ok := strings.CutPrefix(e.Reason, t.root.Meta.Name+": "); ok {
		e.Reason = rest
	}
	e.Site = t.siteOf(t.stack.calls)
	e.Unconditional = t.memory.Region.Outer == nil
	e.SideStartsAgents = t.memory.Region.IsSide && len(t.flow.CallsSince(t.memory.Region.Nodes)) > 0
	t.flow.Append(&flow.Node{Role: flow.RoleEnd, Ending: e})
	t.flow.Exits = nil
	t.flow.Effects++
}
