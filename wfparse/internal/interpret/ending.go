package interpret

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

var statusKeys = []string{"status", "outcome", "verdict", "result", "state", "decision"}

// finalReturn interprets a return that ends the run. Each status that it can return is an ending of its own.
func (ip *interpreter) finalReturn(result ast.Expression, at file.Idx) {
	for {
		awaited, ok := result.(*ast.AwaitExpression)
		if !ok {
			break
		}
		result = awaited.Argument
	}
	if c, ok := result.(*ast.ConditionalExpression); ok {
		yes, no := ip.branch(c.Test)
		ip.bothSides(yes, no, func() { ip.finalReturn(c.Consequent, at) }, func() { ip.finalReturn(c.Alternate, at) })
		return
	}
	if len(ip.stack.current().finallyBlocks) == 0 {
		ip.finalCall = result
	}
	v := ip.jobs.await(ip.eval(result))
	ip.runFinallyBlocks(0)
	if o, ok := v.(*value.Object); ok {
		for _, key := range statusKeys {
			if c := o.Find(key); c != nil && len(value.StatusesOf(c.Value)) > 1 {
				ip.endByStatus(o, c, syntax.Property(result, key), at)
				return
			}
		}
	}
	ip.endEach(v, value.OptionsOf(v), func(option value.Value) { ip.end(option, at) })
}

// endByStatus ends once for each word of the status, on the condition that picks it where syntax shows one.
func (ip *interpreter) endByStatus(result *value.Object, status *value.Cell, expr ast.Expression, at file.Idx) {
	all := status.Value
	end := func(word value.Value) {
		status.Value = word
		ip.end(result, at)
		status.Value = all
	}
	switch e := expr.(type) {
	case *ast.ConditionalExpression:
		yes, no := ip.branch(e.Test)
		ip.bothSides(yes, no, func() { ip.endByStatus(result, status, e.Consequent, at) }, func() { ip.endByStatus(result, status, e.Alternate, at) })
	case *ast.StringLiteral:
		end(e.Value.String())
	case *ast.Identifier:
		if !ip.memory.Script.Flags[e.Name.String()] {
			ip.endEach(all, value.StatusesOf(all), end)
			return
		}
		for _, word := range value.StatusesOf(ip.eval(e)) {
			equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: e, Right: e}
			yes, no := ip.addBranch(ip.memory.NewTest(equality, e, value.Anything, word))
			ip.flow.Exits = flow.AsDefault(yes)
			end(word)
			ip.flow.Exits = flow.AsDefault(no)
		}
		ip.flow.Exits = nil
	default:
		ip.endEach(all, value.StatusesOf(all), end)
	}
}

// endEach ends with each of the given options of v.
func (ip *interpreter) endEach(v value.Value, options []value.Value, end func(value.Value)) {
	if ip.flow.Unreachable() {
		return
	}
	from := ip.flow.Append(&flow.Node{})
	for _, option := range options {
		ip.flow.Exits = []flow.Exit{{From: from}}
		if c, ok := v.(*value.Choice); ok {
			word, _ := option.(string)
			ip.flow.Exits[0].When = c.Conditions[word]
			if c.Origin.Cell != nil && (value.IsConstant(option) || value.TypeOf(option) == "object") {
				ip.flow.Exits[0].When = flow.Condition{Test: &flow.Test{Reads: c.Origin, Expects: option}, Truth: true, IsDefault: true}
			}
		}
		end(option)
	}
}

// end adds an ending that returns result.
func (ip *interpreter) end(result value.Value, at file.Idx) {
	e := &flow.Ending{Returns: &vizgraph.Returns{}, At: ip.positionIn(ip.memory.Script, at), TopReturnAt: ip.positionIn(ip.root, ip.stack.calls[0].returnAt)}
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
	for _, f := range slices.Backward(ip.stack.calls[1:]) {
		if f.agents == ip.flow.Agents {
			at = calleePosition(f.site)
		}
	}
	ip.addEnding(e, at)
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
	for _, key := range vizgraph.ReasonFields {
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

func (ip *interpreter) endInError(thrown value.Value, s *ast.ThrowStatement) {
	e := &flow.Ending{Throws: true, Failed: true, At: ip.positionIn(ip.memory.Script, s.Throw)}
	if o, ok := thrown.(*value.Object); ok {
		thrown = ip.memory.Member(o, "message")
	}
	if value.TypeOf(thrown) == "string" {
		e.Reason = value.TemplateOf(thrown, textutil.MaxMessage).Caption()
	}
	// A stack trace names the line that made the error.
	ip.addEnding(e, s.Argument.Idx0())
}

func (ip *interpreter) addEnding(e *flow.Ending, at file.Idx) {
	if ip.flow.Unreachable() {
		return
	}
	ip.endings++
	if ip.endings > flow.MaxNodes {
		panic(flow.TooComplex{Message: fmt.Sprintf("the script has more than %d endings", flow.MaxNodes)})
	}
	if ip.child != nil {
		at = ip.child.At
	}
	if at > 0 {
		e.Line = ip.root.Line(at)
	}
	// Many scripts start each message with their own name.
	if rest, ok := strings.CutPrefix(e.Reason, ip.root.Meta.Name+": "); ok {
		e.Reason = rest
	}
	e.Site = ip.siteOf(ip.stack.calls)
	e.Unconditional = ip.memory.Region.Outer == nil
	e.SideStartsAgents = ip.memory.Region.IsSide && len(ip.flow.CallsSince(ip.memory.Region.Nodes)) > 0
	ip.flow.Append(&flow.Node{Role: flow.RoleEnd, Ending: e})
	ip.flow.Exits = nil
	ip.flow.Effects++
}
