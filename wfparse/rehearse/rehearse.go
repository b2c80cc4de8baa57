package rehearse

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// Options adjusts a rehearsal. The zero value is ready to use.
type Options struct {
	// Args is the JSON of args. Without it, the arguments are inferred from the way in which the script uses them.
	Args json.RawMessage
	// Resolve finds the script of a child workflow. A child that is not found is taken to return {}.
	Resolve func(ref wfparse.Ref) (source string, ok bool)
}

type rehearsal struct {
	options Options
	report  *Report
	main    *workflow
	// children has each child that was asked for, by its name or path. One that was not found is nil.
	children map[string]*workflow
	plan     wfparse.Result
	schemas  map[string]*schema
	// answers has the first answer that was made for each key, which is that of the route that most others vary.
	answers map[answerKey]*madeAnswer
	// blanks has the result of blanksFor for each prompt.
	blanks map[promptKey][]blank
	// effort is the sum of effortOf over all runs so far.
	effort int
	// maxSteps is zero until a run has passed usualSteps.
	maxSteps int
	// reported has a key for each finding and note, so that none is made twice.
	reported map[string]bool
}

// A workflow is the main script or a child.
type workflow struct {
	source string
	script *engine.Script
	err    error
	usage  *usage.Script
	// spelled has the words such as null that the script's own text puts in prompts.
	spelled []blank
}

func newWorkflow(source string) *workflow {
	w := &workflow{source: source, usage: usage.Read(source)}
	w.script, w.err = engine.Compile(source)
	w.spelled = spelledBlanks(w.usage)
	return w
}

// newChild is newWorkflow for a file that a script named. One with no meta may be anything, so it is neither run nor quoted.
func newChild(source string) *workflow {
	if wfparse.ReadMeta(source).Name == "" {
		return &workflow{err: errors.New("the child is no workflow: it does not begin with export const meta")}
	}
	return newWorkflow(source)
}

// Script rehearses a script. The same script and options always give the same report.
func Script(source string, options Options) *Report {
	report := &Report{Nodes: []Node{}, Findings: []Finding{}, Notes: []string{}, Args: options.Args}
	for _, f := range wfparse.Check(source) {
		report.Findings = append(report.Findings, refusal(f))
	}
	if report.Failed() {
		report.Name = wfparse.ReadMeta(source).Name
		return report
	}
	r := &rehearsal{
		options: options, report: report, main: newWorkflow(source),
		children: map[string]*workflow{}, schemas: map[string]*schema{}, answers: map[answerKey]*madeAnswer{},
		blanks: map[promptKey][]blank{}, reported: map[string]bool{},
	}
	if fault, ok := errors.AsType[*engine.SyntaxError](r.main.err); ok {
		report.Findings = append(report.Findings, refusal(wfparse.Finding{Code: wfparse.CodeSyntaxError, Line: fault.Line, Column: fault.Column, Message: fault.Message}))
		return report
	}
	report.Name, r.plan = r.main.script.Name(), wfparse.Parse(source, wfparse.Options{Resolve: options.Resolve})
	r.rehearse()
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(oneIf(b.Fatal)-oneIf(a.Fatal), cmp.Compare(a.Script, b.Script), a.Line-b.Line)
	})
	return report
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func refusal(f wfparse.Finding) Finding {
	message := "Claude Code would refuse to launch this script: " + sentence(f.Message)
	return Finding{Code: string(f.Code), Line: f.Line, Column: f.Column, Message: message, Fatal: true}
}

func (r *rehearsal) rehearse() {
	var first *trial
	var others []*trial
	if r.options.Args != nil {
		first = r.play(route{args: r.options.Args})
	} else {
		first, others = r.inferArgs()
		r.report.Args, r.report.ArgsInferred = first.route.args, first.route.args != nil
		r.checkNeedForArgs(others[0], first)
	}
	explored := r.explore(first, others)
	for _, t := range explored.trials {
		r.checkOptions(t)
		r.checkEnding(t, first)
		r.checkPrompts(t)
	}
	r.tryDeaths(explored)
	r.report.Routes = len(explored.trials)
	r.countAgents(explored.trials)
	shown := explored.widest(first.route.args)
	r.report.Run = describeRun(shown.run, shown.answers, r.plan.Locator)
	r.noteLimits(explored.trials, shown)
}

// child finds and compiles a child workflow, once.
func (r *rehearsal) child(reference string, isPath bool) (*engine.Script, error) {
	child, asked := r.children[reference]
	if !asked && r.options.Resolve != nil {
		ref := wfparse.Ref{Name: reference}
		if isPath {
			ref = wfparse.Ref{ScriptPath: reference}
		}
		if source, ok := r.options.Resolve(ref); ok {
			child = newChild(source)
		}
	}
	r.children[reference] = child
	if child == nil {
		return nil, nil //nolint:nilnil // the engine takes this for a child that was not found
	}
	return child.script, child.err
}

func (r *rehearsal) scriptAt(place engine.Place) *workflow {
	return cmp.Or(r.children[place.Script], r.main)
}

func position(place engine.Place) usage.Position {
	return usage.Position{Line: place.Line, Column: place.Column}
}

// once tells whether this is the first time that it is asked about a key.
func (r *rehearsal) once(key ...any) bool {
	text := fmt.Sprintln(key...)
	isFirst := !r.reported[text]
	r.reported[text] = true
	return isFirst
}

// add reports a finding at a place, with its Mend after its Message. The call, if any, gives its node.
func (r *rehearsal) add(f Finding, at engine.Place, call *engine.Call) {
	f.Script, f.Line, f.Column = at.Script, max(at.Line, 1), max(at.Column, 1)
	f.Message = strings.TrimSpace(f.Message + " " + f.Mend)
	if call != nil {
		f.Node = nodeOf(call, r.plan.Locator)
	}
	if r.once(f.Code, at, f.Message) {
		r.report.Findings = append(r.report.Findings, f)
	}
}

func (r *rehearsal) note(format string, arguments ...any) {
	if text := fmt.Sprintf(format, arguments...); r.once(text) {
		r.report.Notes = append(r.report.Notes, text)
	}
}
