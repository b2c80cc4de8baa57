// Package redo puts a rewind in the terms of a run's steps: which of them a request names, what the new run is given,
// and what the user is shown first. It is pure. Which calls can be reused is worked out by wfparse/engine/rewind.
package redo

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/engine/rewind"
)

// Old is the run that is rewound.
type Old struct {
	*api.Run
	// Keys has the journal's key of each step.
	Keys []string
	// Rewound is what the run was given from its own parent, or nil.
	Rewound *rewound.Run
	Files   api.Files
	// Imported marks a run that came from outside. Nothing in it is trusted, so it does not choose where agents work.
	Imported bool
}

// The prefixes of a name that can only be a step's index, or only a node's id.
const stepPrefix, nodePrefix = "step:", "node:"

// Find returns the indexes of the steps that a name stands for. The first reading that fits any step counts.
func (o *Old) Find(name string) ([]int, error) {
	nodeLabels := map[string]string{}
	for i := range o.Graph.Nodes {
		nodeLabels[o.Graph.Nodes[i].ID] = o.Graph.Nodes[i].Label
	}
	wanted := strings.Join(strings.Fields(name), " ")
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, nameOf := range []func(*api.Step) string{
			func(s *api.Step) string { return stepPrefix + strconv.Itoa(s.Index) },
			func(s *api.Step) string { return nodePrefix + s.Node },
			func(s *api.Step) string { return s.Label },
			func(s *api.Step) string { return s.Node },
			func(s *api.Step) string { return s.Name },
			func(s *api.Step) string { return nodeLabels[s.Node] },
			func(s *api.Step) string { return s.AgentID },
			func(s *api.Step) string { return s.Phase },
		} {
			if found := o.stepsWhere(func(s *api.Step) bool { return wanted != "" && same(nameOf(s), wanted) }); len(found) > 0 {
				return found, nil
			}
		}
	}
	if _, isNode := nodeLabels[strings.TrimPrefix(wanted, nodePrefix)]; isNode {
		return nil, fmt.Errorf("no step of the run is on the node %q", name)
	}
	return nil, fmt.Errorf("no step, node or phase of the run is named %q; its steps are %s", name, o.labels())
}

// stepsWhere leaves out the steps that a resume has replaced.
func (o *Old) stepsWhere(holds func(*api.Step) bool) []int {
	indexes := []int{}
	for i := range o.Steps {
		if step := &o.Steps[i]; !step.Replaced && holds(step) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (o *Old) labels() string {
	var labels []string
	for i := range o.Steps {
		if label := strconv.Quote(o.Steps[i].Label); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(labels) == 0 {
		return "none"
	}
	return Some(labels)
}

// Some lists as many names as fill about two lines, and counts the rest.
func Some(names []string) string {
	room := 160
	for i, name := range names {
		if room -= len(name) + len(", "); room < 0 && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return strings.Join(names, ", ")
}

// Plainest returns the most readable name for the very steps that a name stands for.
func (o *Old) Plainest(name string) string {
	steps, err := o.Find(name)
	if err != nil {
		return name
	}
	first := &o.Steps[steps[0]]
	candidates := []string{first.Label, first.Node}
	if strings.HasPrefix(name, nodePrefix) {
		slices.Reverse(candidates)
	}
	for _, candidate := range candidates {
		// A name that is pasted into a terminal must hold nothing that a terminal acts on, and must not look like a flag.
		isPlain := textutil.Printable(candidate) == candidate && !strings.HasPrefix(candidate, "-")
		if same, _ := o.Find(candidate); isPlain && slices.Equal(same, steps) {
			return candidate
		}
	}
	return name
}

// Change names the calls that a request is about. Its Result is not yet checked against the step's schema.
func (o *Old) Change(request *api.RewindRequest) (change rewind.Change, err error) {
	var named []int
	for _, name := range request.From {
		steps, err := o.Find(name)
		if err != nil {
			return change, err
		}
		named = append(named, steps...)
	}
	slices.Sort(named)
	named = slices.Compact(named)
	if request.Result != "" {
		if err := o.checkIsOneStep(named); err != nil {
			return change, err
		}
		change.Replace, change.Result, named = o.Keys[named[0]], resultJSON(request.Result), nil
	}
	if request.Failed {
		// A death that the script itself made good is left alone, as all that came after it would run again.
		named = append(named, o.stepsWhere(func(s *api.Step) bool { return s.Status == run.Error && !s.Superseded })...)
	}
	for _, index := range named {
		change.Redo = append(change.Redo, o.Keys[index])
	}
	return change, nil
}

func (o *Old) checkIsOneStep(steps []int) error {
	if len(steps) == 0 {
		return errors.New("a result needs its step: name it with --from")
	}
	if len(steps) == 1 {
		return nil
	}
	names := make([]string, len(steps))
	for i, index := range steps {
		names[i] = fmt.Sprintf("%s%d (%s)", stepPrefix, index, o.Steps[index].Label)
	}
	return fmt.Errorf("a result is for one step, and --from names %d: choose among %s", len(steps), Some(names))
}

// resultJSON takes a text that is no JSON for itself, as most results are plain words.
func resultJSON(text string) json.RawMessage {
	if trimmed := strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); json.Valid([]byte(trimmed)) {
		return json.RawMessage(trimmed)
	}
	quoted, _ := json.Marshal(text) // a string always has JSON
	return quoted
}

// checkResult tells why an agent with this schema, which may be nil, could not have given a result.
func checkResult(result, schemaJSON json.RawMessage) error {
	var value any
	if err := json.Unmarshal(result, &value); err != nil {
		return err
	}
	_, isText := value.(string)
	switch {
	case schemaJSON == nil && !isText:
		return errors.New(`it has no schema, so its result is a text; give words, or a JSON string such as '"42"'`)
	case schemaJSON == nil:
		return nil
	case isText:
		return fmt.Errorf("its result must be a JSON object with the schema %s", textutil.OneLine(string(schemaJSON), 400))
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(schemaJSON, &schema); err != nil {
		return fmt.Errorf("its schema cannot be read: %w", err)
	}
	// Claude Code reads every schema as draft 7.
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return fmt.Errorf("its schema cannot be read: %w", err)
	}
	if err := resolved.Validate(value); err != nil {
		return fmt.Errorf("it does not match the step's schema: %s", strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return nil
}
