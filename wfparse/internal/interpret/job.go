package interpret

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/memory"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A jobList follows the work that runs side by side. Each promise is a job: it starts at a fork of the flow,
// and its exits wait until something awaits it, where they meet those of the awaiting code at a join.
type jobList struct {
	flow   *flow.Flow
	memory *memory.Memory
	phases *phaseLog
	// started holds every job, in the order in which the interpreter came to their ends.
	started []*value.Job
}

// count returns the number of jobs so far, which names this moment to pendingSince and unawaited.
func (l *jobList) count() int { return len(l.started) }

// spawn interprets work that the current code does not wait for. when, if not nil, captions the way into it.
func (l *jobList) spawn(when *flow.Condition, work func() value.Value) *value.Promise {
	m := l.flow.Checkpoint()
	if l.flow.Unreachable() {
		return &value.Promise{Value: value.Anything}
	}
	// Jobs that start one right after the other share a fork.
	fork := l.flow.Exits[0].From
	if len(l.flow.Exits) > 1 || fork.Role != flow.RoleFork || l.flow.Exits[0] != (flow.Exit{From: fork}) {
		fork = l.flow.Append(&flow.Node{Role: flow.RoleFork})
	}
	if when != nil {
		l.flow.Exits = []flow.Exit{{From: fork, When: when.Detached()}}
	}
	p := l.runJob(fork, work)
	l.flow.Exits = []flow.Exit{{From: fork}}
	if l.flow.IsIdleSince(m) {
		l.flow.RollBackIfIdle(m)
		l.started, p.Jobs = l.started[:len(l.started)-1], nil
	}
	return p
}

// runJob interprets work from the current exits, as a job of that fork.
func (l *jobList) runJob(fork *flow.Node, work func() value.Value) *value.Promise {
	j := &value.Job{Fork: fork, Nodes: len(l.flow.Nodes), Phases: l.phases.count()}
	agents, others := l.flow.Agents, len(l.started)
	l.memory.Enter(&value.Region{})
	result := l.await(work())
	l.memory.Leave()
	j.Exits, j.Agents = l.flow.TakeExits(), l.flow.Agents-agents-l.unawaited(others)
	l.started = append(l.started, j)
	return &value.Promise{Value: result, Jobs: []*value.Job{j}}
}

// pendingSince returns the jobs from that index on that nothing has waited for.
func (l *jobList) pendingSince(index int) []*value.Job {
	l.flow.Spend(len(l.started) - index)
	return slices.DeleteFunc(slices.Clone(l.started[index:]), func(j *value.Job) bool { return j.Awaited != nil })
}

// unawaited counts the agents of the pending jobs from that index on.
func (l *jobList) unawaited(index int) (agents int) {
	for _, j := range l.pendingSince(index) {
		agents += j.Agents
	}
	return agents
}

// promiseOf gathers the jobs of every option of v.
func (l *jobList) promiseOf(v value.Value) *value.Promise {
	if p, ok := v.(*value.Promise); ok {
		return p
	} else if !value.HoldsCode(v, 0) {
		return &value.Promise{Value: v}
	}
	all := &value.Promise{}
	for _, option := range value.OptionsOf(v) {
		if p, ok := option.(*value.Promise); ok {
			l.flow.Spend(len(p.Jobs))
			option, all.Jobs = p.Value, append(all.Jobs, p.Jobs...)
		}
		all.Value = value.Union(all.Value, option)
	}
	return all
}

// await interprets waiting for v, and returns the value that it gives.
func (l *jobList) await(v value.Value) value.Value {
	if !value.HoldsCode(v, 0) {
		return v
	}
	p := l.promiseOf(v)
	l.join(p.Jobs)
	return p.Value
}

// markAwaited returns the jobs that the current code has not yet waited for, and marks them as awaited.
// A wait on one side of a condition does not count for the code after it.
func (l *jobList) markAwaited(jobs []*value.Job) (open []*value.Job) {
	side := l.memory.Region
	for !side.IsSide && side.Outer != nil {
		side = side.Outer
	}
	for _, j := range jobs {
		startedInSameSide := j.Awaited != nil && j.Fork.Index >= j.Awaited.Nodes
		if j.Awaited == nil || j.Awaited.Closed && !startedInSameSide {
			j.Awaited, open = side, append(open, j)
		}
	}
	return open
}

// join goes on once the jobs have ended.
func (l *jobList) join(jobs []*value.Job) {
	if l.flow.Unreachable() {
		return
	}
	jobs = l.markAwaited(jobs)
	if len(jobs) == 0 {
		return
	}
	l.flow.Effects++
	// A join is needed only if something ran beside a job. Nothing did if the current code is still at the
	// job's fork, as in await agent(…), and no other of the jobs has that fork.
	exits, beside := slices.Clone(l.flow.Exits), false
	for _, j := range jobs {
		before := len(exits)
		exits = slices.DeleteFunc(exits, func(e flow.Exit) bool { return e == flow.Exit{From: j.Fork} })
		beside = beside || len(exits) == before
	}
	l.flow.Exits = exits
	for _, j := range jobs {
		l.flow.AddExits(j.Exits)
	}
	if beside {
		l.flow.Append(newJoin(jobs))
		first := slices.MinFunc(jobs, func(a, b *value.Job) int { return a.Nodes - b.Nodes })
		l.phases.widen(first.Nodes, first.Phases, true)
	}
}

// endUnawaited leads the jobs that nothing awaits to the script's last ending.
func (l *jobList) endUnawaited() {
	for _, n := range slices.Backward(l.flow.Nodes) {
		if n.Role == flow.RoleEnd {
			for _, j := range l.pendingSince(0) {
				l.flow.Connect(j.Exits, n)
			}
			return
		}
	}
}

// promiseAll interprets Promise.all and its kin. Only with keepsValues is the result the list of the promises' values.
func (l *jobList) promiseAll(source value.Value, keepsValues bool) *value.Promise {
	results := l.memory.Derive(source, l.memory.ItemsOf(source))
	all := &value.Promise{Value: results}
	for i, it := range results.Items {
		p := l.promiseOf(it.Value)
		results.Items[i].Value, all.Jobs = p.Value, append(all.Jobs, p.Jobs...)
	}
	if !value.HoldsCode(source, 1) {
		// The promises were kept somewhere that is not followed, so these are the ones still running.
		all.Jobs = l.pendingSince(0)
	}
	if !keepsValues {
		all.Value = value.Anything
	}
	return all
}

// chain interprets work that follows a promise, while the current code goes on.
func (l *jobList) chain(p *value.Promise, work func() value.Value) value.Value {
	jobs := l.markAwaited(p.Jobs)
	if len(jobs) == 0 {
		return l.spawn(nil, work)
	}
	l.flow.Effects++
	current, sideBySide := l.flow.TakeExits(), false
	for _, j := range jobs {
		sideBySide = sideBySide || j != jobs[0] && j.Fork == jobs[0].Fork
		l.flow.AddExits(j.Exits)
	}
	if sideBySide {
		l.flow.Append(newJoin(jobs))
	}
	next := l.runJob(jobs[0].Fork, work)
	// The other forks stay known, so that an await can tell that they lead straight to it.
	for _, j := range jobs {
		next.Jobs[0].Agents += j.Agents
		if !slices.ContainsFunc(next.Jobs, func(known *value.Job) bool { return known.Fork == j.Fork }) {
			next.Jobs = append(next.Jobs, &value.Job{Fork: j.Fork, Nodes: j.Nodes, Phases: j.Phases})
		}
	}
	next.Jobs[0].Nodes, next.Jobs[0].Phases = jobs[0].Nodes, jobs[0].Phases
	l.flow.Exits = current
	return next
}

func newJoin(jobs []*value.Job) *flow.Node {
	first := slices.MinFunc(jobs, func(a, b *value.Job) int { return a.Fork.Index - b.Fork.Index })
	return &flow.Node{Role: flow.RoleJoin, FirstFork: first.Fork.Index}
}
