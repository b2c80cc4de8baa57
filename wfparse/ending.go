package wfparse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// An ending is one way in which the run can end.
type ending struct {
	line   int
	throws bool
	// context, at and topAt are the fields of a locatedEnding.
	context   *callSite
	at, topAt position
	returns   *vizgraph.Returns
	// status is the word that the result names itself by; reason is any other text that describes it.
	status, reason string
	// failed tells that the result says that something went wrong.
	failed bool
	// last tells that no condition stands around the ending.
	last bool
	// worked tells that the condition around the ending also starts agents: it is another way through, not a way out.
	worked bool
}

var (
	statusKeys = []string{"status", "outcome", "verdict", "result", "state", "decision"}
	reasonKeys = []string{"error", "reason", "message", "note", "summary", "report", "stage", "aborted", "skipped", "stopped", "halted"}
)

// finish traces a return that ends the run. Each status that it can return is an ending of its own.
func (t *tracer) finish(result ast.Expression, at file.Idx) {
	for {
		awaited, ok := result.(*ast.AwaitExpression)
		if !ok {
			break
		}
		result = awaited.Argument
	}
	if c, ok := result.(*ast.ConditionalExpression); ok {
		yes, no := t.branch(c.Test)
		t.either(yes, no, func() { t.finish(c.Consequent, at) }, func() { t.finish(c.Alternate, at) })
		return
	}
	if len(t.frame().finals) == 0 {
		t.tail = result
	}
	v := t.await(t.eval(result))
	t.runFinals(0)
	if o, ok := v.(*object); ok {
		for _, key := range statusKeys {
			if c := o.find(key); c != nil && len(statusesOf(c.value)) > 1 {
				t.finishByStatus(o, c, syntax.Property(result, key), at)
				return
			}
		}
	}
	t.endEach(v, optionsOf(v), func(option value) { t.end(option, at) })
}

// statusesOf returns the words that a status can be, or nil when it can be anything else.
func statusesOf(v value) []value {
	words := slices.DeleteFunc(slices.Clone(optionsOf(v)), func(option value) bool { return option == overwritten || isNullish(option) })
	if slices.ContainsFunc(words, func(option value) bool { word, ok := option.(string); return !ok || !isStatus(word) }) {
		return nil
	}
	return words
}

func isStatus(text string) bool {
	return len(text) <= maxID && vizgraph.Slug(text) != "" && len(strings.Fields(text)) <= 3 && !strings.HasSuffix(text, ".")
}

// finishByStatus ends once for each word of the status, on the condition that picks it where syntax shows one.
func (t *tracer) finishByStatus(result *object, status *cell, expr ast.Expression, at file.Idx) {
	all := status.value
	end := func(word value) {
		status.value = word
		t.end(result, at)
		status.value = all
	}
	switch e := expr.(type) {
	case *ast.ConditionalExpression:
		yes, no := t.branch(e.Test)
		t.either(yes, no, func() { t.finishByStatus(result, status, e.Consequent, at) }, func() { t.finishByStatus(result, status, e.Alternate, at) })
	case *ast.StringLiteral:
		end(e.Value.String())
	case *ast.Identifier:
		if !t.script.flags[e.Name.String()] {
			t.endEach(all, statusesOf(all), end)
			return
		}
		for _, word := range statusesOf(t.eval(e)) {
			equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: e, Right: e}
			yes, no := t.diverge(t.newTest(equality, e, anything, word))
			t.exits = hush(yes)
			end(word)
			t.exits = hush(no)
		}
		t.exits = nil
	default:
		t.endEach(all, statusesOf(all), end)
	}
}

// endEach ends with each of the given options of v.
func (t *tracer) endEach(v value, options []value, end func(value)) {
	if t.dead() {
		return
	}
	from := t.advance(&node{})
	for _, option := range options {
		t.exits = []exit{{from: from}}
		if c, ok := v.(*choice); ok {
			word, _ := option.(string)
			if t.exits[0].when = c.picks[word]; c.origin.cell != nil && (isConstant(option) || typeOf(option) == "object") {
				t.exits[0].when = condition{test: &test{reads: c.origin, expects: option}, truth: true, quiet: true}
			}
		}
		end(option)
	}
}

// end adds an ending that returns result.
func (t *tracer) end(result value, at file.Idx) {
	e := &ending{returns: &vizgraph.Returns{}, at: t.positionIn(t.script, at), topAt: t.positionIn(t.root, t.frames[0].returnAt)}
	switch r := result.(type) {
	case *object:
		e.describe(r)
	case undefined:
		e.returns = nil
	default:
		if text, ok := constantText(r); ok && len(text) <= maxMessage && text != "" {
			e.returns.Value = text
		} else {
			e.returns = nil
		}
		if text, ok := r.(string); ok && isStatus(text) {
			e.status = text
		} else if typeOf(r) == "string" {
			e.reason = outline(r, maxMessage).caption()
		}
	}
	// The result of a helper that only shapes it is placed at the return which calls the helper.
	for _, f := range slices.Backward(t.frames[1:]) {
		if f.agents == t.agents {
			at = place(f.site)
		}
	}
	t.addEnding(e, at)
}

func (e *ending) describe(result *object) {
	for _, c := range result.order {
		if result.rest == nil {
			e.returns.Keys = append(e.returns.Keys, c.name)
		}
		if text, ok := constantText(c.value); ok && c.value != (undefined{}) && len(text) <= maxMessage {
			if e.returns.Fields == nil {
				e.returns.Fields = map[string]string{}
			}
			e.returns.Fields[c.name] = text
		}
		e.failed = e.failed || c.value == false && verdictOf(c.name, nil) != ""
		if truth, known := truthOf(c.value); c.name == "error" && known && truth {
			e.failed = true
		}
	}
	for _, key := range statusKeys {
		if c := result.find(key); c != nil && e.status == "" && len(statusesOf(c.value)) == 1 {
			e.status = statusesOf(c.value)[0].(string)
		}
	}
	for _, key := range reasonKeys {
		if c := result.find(key); c != nil && e.reason == "" && typeOf(c.value) == "string" {
			shape := outline(c.value, maxMessage)
			if caption := shape.caption(); !isPath(caption) {
				e.reason = caption
			}
			if start := shape.literals[0]; start != "" && e.returns.Fields[key] == "" {
				e.returns.Starts = map[string]string{key: start[:runeStart(start, maxLabel)]}
			}
		} else if c != nil && e.reason == "" && c.value == true {
			e.reason = key
		}
	}
	if len(e.returns.Keys)+len(e.returns.Fields)+len(e.returns.Starts) == 0 {
		e.returns = nil
	}
}

// isPath tells whether a text names a file, such as a report that was written, and so is no reason.
func isPath(text string) bool { return strings.Contains(text, "/") && !strings.Contains(text, " ") }

func (t *tracer) endInError(thrown value, s *ast.ThrowStatement) {
	e := &ending{throws: true, failed: true, at: t.positionIn(t.script, s.Throw)}
	if o, ok := thrown.(*object); ok {
		thrown = t.member(o, "message")
	}
	if typeOf(thrown) == "string" {
		e.reason = outline(thrown, maxMessage).caption()
	}
	// A stack trace names the line that made the error.
	t.addEnding(e, s.Argument.Idx0())
}

func (t *tracer) addEnding(e *ending, at file.Idx) {
	if t.dead() {
		return
	}
	if t.endings++; t.endings > maxNodes {
		panic(overrun{fmt.Sprintf("the script has more than %d endings", maxNodes)})
	}
	if t.child != nil {
		at = t.child.at
	}
	if at > 0 {
		e.line = t.root.Line(at)
	}
	// Many scripts start each message with their own name.
	if rest, ok := strings.CutPrefix(e.reason, t.root.meta.Name+": "); ok {
		e.reason = rest
	}
	e.context = t.siteOf(t.frames)
	e.last = t.region.outer == nil
	e.worked = t.region.arm && len(t.callsSince(t.region.nodes)) > 0
	t.advance(&node{role: roleEnd, end: e})
	t.exits = nil
	t.effects++
}
