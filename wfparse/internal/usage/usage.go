// Package usage tells, from a script's text alone, what the script does with its arguments and with each agent's answer.
//
//	const reply = await agent(prompt)           the answer is text that is searched for "LGTM",
//	if (reply.trim().includes('LGTM')) …        and args is an object whose field files
//	for (const file of args.files) file.path    is a list of objects with a path
//
// Each expression and variable is a value. One pass over the tree notes what is done to each value and where it flows
// (expression.go, call.go). What is done to a value anywhere that it can flow to is its [Use]. The order of statements
// and the callers of a function are not told apart, so a Use is a hint and never a proof.
package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A Position is a line and a column, both from 1. That of a call is its opening parenthesis.
type Position struct{ Line, Column int }

func (p Position) compare(q Position) int { return cmp.Or(p.Line-q.Line, p.Column-q.Column) }

// A Script holds what was learned of one script. It is not safe for concurrent use.
type Script struct {
	source *syntax.Script
	args   *value
	// answers has the result of each call of agent(), and agents their positions in order.
	answers map[Position]*value
	agents  []Position
	// byName has every read of a field, whatever it is read from.
	byName   map[string][]*value
	operands map[Position]Operand
	reads    map[string][]fieldRead
	gaps     []Gap
	literals []string
	nullable []string
	// renamed has, for the name of a field, the names under which the script copies it, as in { ticket: r.ticketKey }.
	renamed map[string][]string
	// counted has the loops that count up to a bound.
	counted map[Position]bool

	sources map[Origin][]*value
	origins map[*value]Origin
	reached map[*value][]*value
	uses    map[any]Use
}

// Read analyses a script. One that does not parse gives a Script that knows nothing.
func Read(source string) *Script {
	parsed, fault := syntax.Parse(source)
	s := &Script{
		source: parsed, args: &value{}, answers: map[Position]*value{}, byName: map[string][]*value{},
		operands: map[Position]Operand{}, counted: map[Position]bool{}, sources: map[Origin][]*value{}, reached: map[*value][]*value{},
		uses: map[any]Use{}, reads: map[string][]fieldRead{}, renamed: map[string][]string{},
	}
	if fault != nil || !syntax.Walk(func(ast.Node) bool { return true }, parsed.Body...) {
		return s
	}
	r := &reader{Script: s, scope: &scope{names: map[string]*value{"args": s.args}}, result: &value{}}
	r.block(parsed.Body)
	r.connect()
	s.sources[FromArgs] = []*value{s.args}
	s.markOrigins()
	return s
}

// Args returns the use of args.
func (s *Script) Args() Use { return s.useOf(s.args) }

// Answer returns the use of what a call of agent() gives.
func (s *Script) Answer(call Position) Use { return s.cached(call, s.answers[call]) }

// Named returns the use of all fields of a name. It serves where the way of an answer could not be followed.
func (s *Script) Named(field string) Use { return s.cached(field, s.byName[field]...) }

func (s *Script) cached(key any, starts ...*value) Use {
	if _, ok := s.uses[key]; !ok {
		s.uses[key] = s.useOf(starts...)
	}
	return s.uses[key]
}

// Agents returns the positions of the calls of agent().
func (s *Script) Agents() []Position { return s.agents }

// Counted tells whether the loop with its keyword at a position counts up or down to a bound.
func (s *Script) Counted(loop Position) bool { return s.counted[loop] }

// Literals returns the script's strings, and the fixed parts of its templates.
func (s *Script) Literals() []string { return s.literals }

// NullFields returns the names of the fields to which the script itself gives null, as in { branch: name ?? null },
// and of those that it copies them to.
func (s *Script) NullFields() []string {
	names := slices.Clone(s.nullable)
	for _, name := range s.nullable {
		names = append(names, s.renamed[name]...)
	}
	return names
}

// An Origin is a set of places that a value may come from.
type Origin uint8

// The origins that are told apart.
const (
	FromArgs   Origin = 1 << iota
	FromLookup        // find(), get() or a computed key, which may find nothing
	FromText          // text that was matched, split or parsed
	FromChild         // the result of workflow()
)

// An Operand is an expression that the script reads a field of, calls, iterates over or puts in a text.
type Operand struct {
	// Code is its source, or empty where that would not read well within a sentence.
	Code string
	// Field is the name of the field that is read of it, if any.
	Field string
	value *value
}

// Operand returns what the operation that threw at a position works on. If the error names a field, that is the first
// read of that field from there on, because the interpreter places the read of a method at what came before it.
func (s *Script) Operand(at Position, field string) Operand {
	var next *fieldRead
	for _, read := range s.reads[field] {
		if at.compare(read.end) <= 0 && (next == nil || read.end.compare(next.end) < 0) {
			next = &read
		}
	}
	if next != nil {
		return next.Operand
	}
	return s.operands[at]
}

// A fieldRead is an expression such as a.b. It ends at the name, or for a method at the parenthesis of its call.
type fieldRead struct {
	Operand
	end Position
}

// Origin tells where an operand may come from.
func (s *Script) Origin(o Operand) Origin { return s.origins[o.value] }

// A Gap is an expression that may become text: a part of a template or a sum, the items of a join, or a whole prompt.
type Gap struct {
	Operand
	Position
	// Before and After are the fixed text on either side of it.
	Before, After string
}

// Gaps returns all gaps of the script.
func (s *Script) Gaps() []Gap { return s.gaps }

func (s *Script) position(at file.Idx) Position {
	return Position{s.source.Line(at), s.source.Column(at)}
}

func (s *Script) operand(n ast.Node, v *value) Operand {
	const longest = 48
	if n.Idx1()-n.Idx0() > longest {
		return Operand{value: v}
	}
	code := s.source.Text(n)
	// A string may be part of a prompt. The tree does not keep parentheses, so a node can begin or end within a pair.
	if strings.ContainsAny(code, "`'\"\r\n") || strings.HasPrefix(code, "await") || strings.Count(code, "(") != strings.Count(code, ")") || opensLate(code) {
		code = ""
	}
	return Operand{Code: code, value: v}
}

func opensLate(code string) bool { return strings.Index(code, ")") < strings.Index(code, "(") }

// markOrigins follows each source to all that it flows to. Every origin but a lookup also holds for the parts of a value.
func (s *Script) markOrigins() {
	s.origins = map[*value]Origin{}
	for origin := FromArgs; origin <= FromChild; origin <<= 1 {
		for queue := s.sources[origin]; len(queue) > 0; queue = queue[1:] {
			for _, v := range s.reach(queue[0]) {
				if s.origins[v]&origin != 0 {
					continue
				}
				s.origins[v] |= origin
				if origin != FromLookup {
					queue = append(queue, v.parts()...)
				}
			}
		}
	}
}
