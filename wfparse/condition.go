package wfparse

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A test is a boolean that is not known, with what it is known to be about. The fields describe
// a fact; the expression is true when the fact holds, or with negated, when it does not.
type test struct {
	script  *script
	syntax  ast.Expression
	negated bool
	// subject tells tests of the same thing; its cell is nil when that cannot be told.
	subject subject
	// reads is the flag that the test reads, if its cell is not nil.
	reads variable
	// expects is the value that the flag is compared with; with none, the fact is that it is truthy.
	expects value
	// agents are the nodes whose result the test reads, at the dotted path field.
	agents []*node
	field  string
	// word is the constant that the field is compared with; with none, the fact is that it is truthy.
	word value
	// operand is the value that is tested.
	operand value
	// verdict is vizgraph.Pass or vizgraph.Fail when the fact is plainly that verdict.
	verdict string
	// hearsay marks a test of a variable that may hold something other than what is said above.
	hearsay bool
	// limit is set when the fact is that a loop has reached a certain round.
	limit *limit
}

// A variable is a cell, or one field of the object in it.
type variable struct {
	cell  *cell
	field string
}

// A subject is a variable, or a path in it, at one moment, and the constant it is compared with.
type subject struct {
	cell               *cell
	path               string
	version, mutations int
	word               value
}

type limit struct {
	loop *loop
	// rounds is how many rounds have started agents by then, or zero when that is not known.
	rounds int
}

// A condition is what makes the flow take a link. The zero condition always holds.
type condition struct {
	test *test
	// truth is the value of the test's expression.
	truth bool
	// text is the caption of a condition that has no test.
	text string
	// quiet marks the default way, which needs no caption.
	quiet bool
}

func (c condition) holds() bool { return c.truth != c.test.negated }

// detached returns the condition for use far from where it was tested, where its variables may have changed.
func (c condition) detached() condition {
	if c.test != nil {
		copied := *c.test
		copied.subject, copied.reads, copied.limit = subject{}, variable{}, nil
		c.test = &copied
	}
	c.quiet = false
	return c
}

func hush(exits []exit) []exit {
	exits = slices.Clone(exits)
	for i := range exits {
		exits[i].when.quiet = true
	}
	return exits
}

// exitsWhen returns a further way on from the current exits, with that caption.
func (t *tracer) exitsWhen(text string) []exit {
	if t.dead() {
		return nil
	}
	return []exit{{from: t.advance(&node{}), when: condition{text: text}}}
}

// branch traces a condition, and returns the exits on which it is true and false.
func (t *tracer) branch(e ast.Expression) (yes, no []exit) {
	t.descend()
	defer func() { t.depth-- }()
	if not, ok := e.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		no, yes = t.branch(not.Operand)
		return yes, no
	}
	both, ok := e.(*ast.BinaryExpression)
	if !ok || both.Operator != token.LOGICAL_AND && both.Operator != token.LOGICAL_OR {
		return t.split(e, t.eval(e))
	}
	m, telling, writes := t.mark(), t.tellingTests, len(t.writes)
	on, past := t.branch(both.Left)
	if both.Operator == token.LOGICAL_OR {
		on, past = hush(past), on
	}
	if t.exits = on; !t.dead() {
		yes, no = t.branch(both.Right)
	}
	if len(past) > 0 {
		t.widen(writes)
	}
	if both.Operator == token.LOGICAL_OR {
		yes = slices.Concat(past, yes)
	} else {
		no = slices.Concat(past, no)
	}
	// Parts that say nothing of verdicts, flags or rounds read better as one caption.
	if len(yes) > 0 && len(no) > 0 && len(on) > 0 && len(past) > 0 && t.tellingTests == telling && t.forgetIfIdle(m) {
		return t.diverge(&test{script: t.script, syntax: e})
	}
	return yes, no
}

// split branches on the value of an expression that has been traced.
func (t *tracer) split(e ast.Expression, v value) (yes, no []exit) {
	if truth, known := truthOf(v); known && truth {
		return t.take(), nil
	} else if known {
		return nil, t.take()
	}
	return t.diverge(t.testOf(e, v))
}

func (t *tracer) diverge(on *test) (yes, no []exit) {
	if t.dead() {
		return nil, nil
	}
	if on.verdict != "" || on.limit != nil || on.isPresence() || on.reads.cell != nil {
		t.tellingTests++
	}
	from := t.advance(&node{role: roleBranch})
	t.exits = nil
	return []exit{{from: from, when: condition{test: on, truth: true}}}, []exit{{from: from, when: condition{test: on}}}
}

// isPresence tells whether the fact is that an agent gave a result at all.
func (c *test) isPresence() bool { return len(c.agents) > 0 && c.field == "" && c.word == nil }

// testOf describes the truthiness of e, whose value is v.
func (t *tracer) testOf(e ast.Expression, v value) *test {
	if own, ok := v.(*test); ok && own.syntax == syntax.Bare(e) {
		return own
	}
	made := t.newTest(e, e, v, nil)
	if s := made.subject; s.cell != nil && s.path == "" && s.cell.meaning != nil {
		made.syntax = s.cell.meaning
	}
	// A variable may hold the outcome of an earlier test, which then tells what this one is about.
	for _, option := range optionsOf(v) {
		if earlier, ok := option.(*test); ok && len(earlier.agents) > 0 && (made.agents == nil || earlier.field == made.field && earlier.word == made.word) {
			made.agents, made.field, made.word, made.verdict = slices.Concat(made.agents, earlier.agents), earlier.field, earlier.word, earlier.verdict
			made.hearsay = option != v
			if made.negated = earlier.negated; made.negated {
				made.subject, made.reads = subject{}, variable{}
			}
		}
	}
	return made
}

// newTest describes the fact that operand, whose value is v, equals word, or is truthy when word is nil.
func (t *tracer) newTest(whole, operand ast.Expression, v, word value) *test {
	made := &test{script: t.script, syntax: whole, subject: t.subjectOf(operand, word), word: word}
	made.expects, made.operand = word, v
	if c, ok := v.(*choice); ok && c.origin.cell != nil {
		made.reads = c.origin
	} else if s := made.subject; s.cell != nil && s.path == "" && t.script.flags[s.cell.name] {
		made.reads = variable{cell: s.cell}
	}
	for _, option := range optionsOf(v) {
		if u, ok := option.(*unknown); ok && u.agent != nil {
			made.agents, made.field = resultsIn(v, u.field), u.field
			made.verdict = verdictOf(u.field, word)
			break
		}
	}
	return made
}

// resultsIn returns the agents whose results, at the dotted path field, v can be.
func resultsIn(v value, field string) (agents []*node) {
	for _, option := range optionsOf(v) {
		if u, ok := option.(*unknown); ok && u.agent != nil && u.field == field {
			agents = append(agents, u.agent)
		}
	}
	return agents
}

func (t *tracer) subjectOf(e ast.Expression, word value) subject {
	s := subject{word: word}
	for len(s.path) < shortText {
		switch n := syntax.Bare(e).(type) {
		case *ast.DotExpression:
			e, s.path, s.mutations = n.Left, n.Identifier.Name.String()+"."+s.path, t.mutations
			continue
		case *ast.Identifier:
			if s.cell = t.scope.lookUp(n.Name.String()); s.cell != nil {
				s.version = s.cell.version
				return s
			}
		}
		break
	}
	return subject{}
}
