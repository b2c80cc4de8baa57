package trace

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// parallelJob traces one job of parallel() or pipeline(), where a throw only makes the result null.
func (t *tracer) parallelJob(it value.Item, work func() value.Value) (p *value.Promise) {
	if f, ok := soleFunction(it.Value); ok {
		it.When = cmp.Or(it.When, f.When)
	}
	t.forItem(it, func() {
		p = t.jobs.spawn(it.When, func() (result value.Value) {
			if it.Optional {
				t.memory.Region.Optional = true
			}
			thrown := t.catching(func() { result = t.jobs.await(work()) })
			t.flow.AddExits(thrown)
			return value.Union(result, value.Null{})
		})
	})
	return p
}

// soleFunction returns the function among the options of v, if there is just one.
func soleFunction(v value.Value) (sole *value.Function, ok bool) {
	for _, option := range value.OptionsOf(v) {
		if f, isFunction := option.(*value.Function); isFunction {
			sole, ok = f, sole == nil
		}
	}
	return sole, ok
}

func (t *tracer) parallel(source value.Value, site ast.Expression) value.Value {
	results := t.memory.Derive(source, t.memory.ItemsOf(source))
	all := &value.Promise{Value: results}
	for i, it := range results.Items {
		if !value.HoldsCode(it.Value, 0) && !value.IsConstant(it.Value) {
			t.escapes.noteUnknownCall(finding.UnsupportedParallel, calleePosition(site), "the jobs of this parallel() are not known")
		}
		p := t.jobs.promiseOf(it.Value)
		if len(p.Jobs) == 0 {
			p = t.parallelJob(it, func() value.Value { return t.callBack(it.Value, site) })
		}
		results.Items[i].Value, all.Jobs = p.Value, append(all.Jobs, p.Jobs...)
	}
	return all
}

func (t *tracer) pipeline(source value.Value, stages []value.Value, site ast.Expression) value.Value {
	each := value.Item{Value: t.memory.Element(source), Many: value.FanOutOver(source)}
	nodes := len(t.flow.Nodes)
	p := t.parallelJob(value.Item{Many: each.Many}, func() value.Value {
		result := each.Value
		for _, stage := range stages {
			if !value.HoldsCode(stage, 0) {
				t.escapes.noteUnknownCall(finding.UnsupportedParallel, calleePosition(site), "a stage of this pipeline() is not known")
			}
			agents := t.flow.Agents
			result = t.jobs.await(t.callBack(stage, site, result, each.Value, &value.Unknown{}))
			// A stage that gives null drops its item, so that later stages may see fewer.
			if slices.Contains(value.OptionsOf(result), value.Value(value.Null{})) || t.flow.Agents == agents && !value.IsConstant(result) && value.MayBeNull(result) {
				t.memory.Region.Optional = true
			}
		}
		return result
	})
	for _, call := range t.flow.CallsSince(nodes) {
		call.FanOut.Pipeline = true
	}
	results := t.memory.Derive(source, []value.Item{{Value: p.Value, Many: each.Many}})
	return &value.Promise{Value: results, Jobs: p.Jobs}
}
