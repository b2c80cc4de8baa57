// Package rehearse runs a workflow script on stand-in agents.
package rehearse

import (
	"encoding/json"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
)

// Options adjusts a rehearsal. The zero value is ready to use.
type Options struct {
	// Args is the JSON of args. Without it, the arguments are inferred from the way in which the script uses them.
	Args json.RawMessage
	// Resolve finds the script of a child workflow. A child that is not found is taken to return {}.
	Resolve func(ref wfparse.Ref) (source string, ok bool)
}

// Script rehearses a script. The same script and options always give the same report.
func Script(source string, options Options) *Report {
	report := &Report{Name: wfparse.ReadMeta(source).Name, Nodes: []Node{}, Findings: []Finding{}, Notes: []string{}, Args: options.Args}
	for _, f := range wfparse.Check(source) {
		report.Findings = append(report.Findings, Finding{Code: string(f.Code), Line: f.Line, Column: f.Column, Message: f.Message, Fatal: true})
	}
	script, err := engine.Compile(source)
	if err != nil || report.Failed() {
		return report
	}
	run, answers := script.Start(engine.Options{Args: options.Args}), map[int]json.RawMessage{}
	for run.Ending() == nil {
		call := run.Pending()[0]
		answers[call.Index] = json.RawMessage(`"A stand-in's answer."`)
		if call.Schema() != nil {
			var schema map[string]any
			_ = json.Unmarshal(call.Schema(), &schema) // the engine has checked it
			answers[call.Index], _ = json.Marshal(sample(schema))
		}
		run.Answer(call, engine.Answer{Value: answers[call.Index]})
	}
	report.Routes, report.Agents = 1, Range{Min: len(run.Calls()), Max: len(run.Calls())}
	report.Run = describeRun(run, answers, wfparse.Parse(source, wfparse.Options{Resolve: options.Resolve}).Locator)
	return report
}

func sample(value any) any {
	schema, _ := value.(map[string]any)
	if enum, ok := schema["enum"].([]any); ok {
		return enum[0]
	}
	switch schema["type"] {
	case "object":
		object := map[string]any{}
		properties, _ := schema["properties"].(map[string]any)
		for name, property := range properties {
			object[name] = sample(property)
		}
		return object
	case "array":
		return []any{sample(schema["items"]), sample(schema["items"])}
	case "boolean":
		return true
	case "number", "integer":
		return 1
	}
	return "text"
}
