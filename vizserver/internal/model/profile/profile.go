// Package profile says where a run's dollars and time went, and what to change. It is pure.
//
// Each kind of finding is one rule in a file of its own. A rule takes its dollars out of the turns that they were spent
// in (see ledger.go), so that no dollar is in two findings.
package profile

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Input is a run with all that profiling it takes.
type Input struct {
	Run *api.Run
	// Steps has an entry for each of Run.Steps.
	Steps  []Step
	Prices *price.Table
	// Now is up to when open steps count.
	Now run.Millis
	// NoQuotes keeps the calls and errors that agents met out of the findings, for an output that holds no transcript.
	NoQuotes bool
}

// Step is what a view leaves out of a step.
type Step struct {
	// Attempts matches the step's Earlier, and then the step itself.
	Attempts []Attempt
	// WaitedFor holds the indexes of the steps that the retrace proves this one waited for. It is nil without that proof.
	WaitedFor []int
	// Began and Ended order the first start and the last stop across the run. Ended is zero until there is a stop.
	Began, Ended int
}

// Attempt is what was read of one agent.
type Attempt struct {
	// Holds are when it was held at a gate or the cap.
	Holds []run.Interval
	// Activity and Work are nil for an agent that has no transcript.
	Activity *run.Activity
	Work     *run.Work
}

// New profiles a run.
func New(in *Input) *api.Profile {
	p := newProfiler(in)
	made := &api.Profile{Run: in.Run.ID, Cost: in.Run.Cost, DurationMS: int64(p.duration), CriticalPath: p.path, Agents: p.agents}
	made.Kinds = p.kinds()
	made.Phases = p.groups(func(a *api.AgentProfile) api.ProfileGroup {
		return api.ProfileGroup{ID: a.Phase, Label: cmp.Or(a.Phase, "No phase")}
	})
	made.Nodes = p.groups(func(a *api.AgentProfile) api.ProfileGroup {
		if node := p.nodes[a.Node]; node != nil {
			return api.ProfileGroup{ID: node.ID, Label: node.Label, Line: node.Line}
		}
		return api.ProfileGroup{Label: "No node"}
	})
	// A dollar that two rules could claim goes to the earlier, whose evidence for it is the more direct.
	made.Findings = rank(slices.Concat(p.stalls(), p.cacheMisses(), p.repeatedErrors(), p.sharedReads(), p.largeContexts(), p.stragglers()))
	return made
}

// profiler holds what the rules share.
type profiler struct {
	*Input
	nodes map[string]*api.Node
	// onNode counts the steps of each node.
	onNode map[string]int
	// attempts are those of all steps, in the order of the steps, and ofStep has them by step.
	attempts []*attempt
	ofStep   [][]*attempt
	agents   []api.AgentProfile
	path     api.CriticalPath
	duration run.Millis
}

func newProfiler(in *Input) *profiler {
	steps := in.Run.Steps
	p := &profiler{
		Input: in, nodes: map[string]*api.Node{}, onNode: map[string]int{}, path: CriticalPath(in),
		ofStep: make([][]*attempt, len(steps)), agents: make([]api.AgentProfile, len(steps)),
	}
	for i := range in.Run.Graph.Nodes {
		p.nodes[in.Run.Graph.Nodes[i].ID] = &in.Run.Graph.Nodes[i]
	}
	for i := range steps {
		p.onNode[steps[i].Node]++
		p.ofStep[i] = attemptsOf(in, &steps[i])
		p.attempts = append(p.attempts, p.ofStep[i]...)
		p.agents[i] = p.agent(&steps[i])
	}
	p.duration = timeAtWork(p.attempts)
	return p
}

func (p *profiler) agent(step *api.Step) api.AgentProfile {
	agent := api.AgentProfile{
		Step: step.Index, Label: step.Title(), Phase: step.Phase, Node: step.Node, Cost: step.Cost,
		QueuedMS: queueTime(step), Work: p.workOf(step), Models: []api.ModelCost{},
	}
	took, _ := step.TimeAtWork(p.Now.Time())
	agent.DurationMS = took.Milliseconds()
	for _, a := range p.ofStep[step.Index] {
		for _, usage := range a.activity.Usage {
			cost := p.price(usage)
			i := slices.IndexFunc(agent.Models, func(m api.ModelCost) bool { return m.Model == usage.Model })
			if i < 0 {
				i, agent.Models = len(agent.Models), append(agent.Models, api.ModelCost{Model: usage.Model})
			}
			model := &agent.Models[i]
			model.Cost = api.NewCost(model.USD()+cost.USD, model.CostAtLeast || cost.AtLeast || step.TokensAtLeast)
			if a.Stalled {
				agent.StalledUSD += cost.USD
			}
		}
	}
	return agent
}

func (p *profiler) kinds() *api.KindCosts {
	if p.Run.USD() == 0 {
		return nil
	}
	var usages []run.Usage
	for _, a := range p.attempts {
		for _, usage := range a.activity.Usage {
			usages = run.AddUsage(usages, usage)
		}
	}
	var kinds api.KindCosts
	for _, all := range usages {
		kinds.Input += p.priceAs(&all, run.Tokens{Input: all.Tokens.Input}).USD
		kinds.Output += p.priceAs(&all, run.Tokens{Output: all.Tokens.Output}).USD
		kinds.CacheRead += p.priceAs(&all, run.Tokens{CacheRead: all.Tokens.CacheRead}).USD
		kinds.CacheWrite += p.priceAs(&all, run.Tokens{CacheWrite: all.Tokens.CacheWrite, CacheWrite1h: all.Tokens.CacheWrite1h}).USD
	}
	return &kinds
}

func (p *profiler) groups(groupOf func(*api.AgentProfile) api.ProfileGroup) []api.ProfileGroup {
	groups, places := []api.ProfileGroup{}, map[string]int{}
	var members [][]*attempt
	for i := range p.agents {
		agent := &p.agents[i]
		named := groupOf(agent)
		place, known := places[named.ID]
		if !known {
			place, places[named.ID] = len(groups), len(groups)
			groups, members = append(groups, named), append(members, nil)
		}
		group := &groups[place]
		group.Agents++
		if p.Run.Tokens != nil {
			group.Cost = api.NewCost(group.USD()+agent.USD(), group.CostAtLeast || agent.CostAtLeast)
		}
		members[place] = append(members[place], p.ofStep[i]...)
	}
	for i := range groups {
		groups[i].DurationMS = int64(timeAtWork(members[i]))
	}
	return groups
}
