package interpret

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// parallelJob interprets one job of parallel() or pipeline(), where a throw only makes the result null.
func (ip *interpreter) parallelJob(it value.Item, work func() value.Value) (p *value.Promise) {
	if f, ok := soleFunction(it.Value); ok {
		it.When = cmp.Or(it.When, f.When)
	}
	ip.forItem(it, func() {
		p = ip.jobs.spawn(it.When, func() (result value.Value) {
			if it.Optional {
				ip.memory.Region.Optional = true
			}
			thrown := ip.catching(func() { result = ip.jobs.await(work()) })
			ip.flow.AddExits(thrown)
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

func (ip *interpreter) parallel(source value.Value, site ast.Expression) value.Value {
	results := ip.memory.Derive(source, ip.memory.ItemsOf(source))
	all := &value.Promise{Value: results}
	for i, it := range results.Items {
		if !value.HoldsCode(it.Value, 0) && !value.IsConstant(it.Value) {
			ip.escapes.noteUnknownCall(finding.UnsupportedParallel, calleePosition(site), "the jobs of this parallel() are not known")
		}
		p := ip.jobs.promiseOf(it.Value)
		if len(p.Jobs) == 0 {
			p = ip.parallelJob(it, func() value.Value { return ip.callBack(it.Value, site) })
		}
		results.Items[i].Value, all.Jobs = p.Value, append(all.Jobs, p.Jobs...)
	}
	return all
}

func (ip *interpreter) pipeline(source value.Value, stages []value.Value, site ast.Expression) value.Value {
	each := value.Item{Value: ip.memory.Element(source), Many: value.FanOutOver(source)}
	nodes := len(ip.flow.Nodes)
	p := ip.parallelJob(value.Item{Many: each.Many}, func() value.Value {
		result := each.Value
		for _, stage := range stages {
			if !value.HoldsCode(stage, 0) {
				ip.escapes.noteUnknownCall(finding.UnsupportedParallel, calleePosition(site), "a stage of this pipeline() is not known")
			}
			agents := ip.flow.Agents
			result = ip.jobs.await(ip.callBack(stage, site, result, each.Value, &value.Unknown{}))
			// A stage that gives null drops its item, so that later stages may see fewer.
			if slices.Contains(value.OptionsOf(result), value.Value(value.Null{})) || ip.flow.Agents == agents && !value.IsConstant(result) && value.MayBeNull(result) {
				ip.memory.Region.Optional = true
			}
		}
		return result
	})
	for _, call := range ip.flow.CallsSince(nodes) {
		call.FanOut.Pipeline = true
	}
	results := ip.memory.Derive(source, []value.Item{{Value: p.Value, Many: each.Many}})
	return &value.Promise{Value: results, Jobs: p.Jobs}
}
