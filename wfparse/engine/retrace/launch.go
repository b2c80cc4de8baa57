package retrace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// maxTimers bounds the timers that may fire for one row.
const maxTimers = 2000

// A launch is one execution of the script, with its calls paired to rows.
type launch struct {
	*Retrace
	generation int
	guesses    guesses
	run        *engine.Run
	// pairs has an entry for each call, and calls finds a paired call by its key.
	pairs []pair
	calls map[string]*engine.Call
	// firstUnpaired is an index before which all calls are paired.
	firstUnpaired int
	// expected finds an unpaired call by the key that it would have.
	expected map[string]*engine.Call
	keys     *engine.Keys
	// recentKeys holds the latest keys to be paired or passed over, and foreign those of children that are not known.
	recentKeys []string
	foreign    map[string]bool
	// answered lists the calls in the order in which they got their answers.
	answered []*engine.Call
	// lenient tells that rows are paired by label although their keys do not fit.
	lenient bool
	// cache holds the closing row of each key from before a resume.
	cache map[string]int
	// originals finds a call by its identity, for trials. seen is the count behind those identities.
	originals map[identity]*engine.Call
	seen      identities
}

type pair struct {
	// key is the journal's, once the call is paired. Until then, expected holds the key that each kind of chain gives it.
	key      string
	expected [2]string
	proof    Proof
	// ambiguous tells that the call also fitted a row that went to another site.
	ambiguous bool
	// started tells that this launch started the call's agent.
	started bool
	answer  engine.Answer
	failing bool
	// undecided marks a death after which the call may have given null or thrown.
	undecided bool
}

func (r *Retrace) newLaunch(g guesses) *launch {
	r.launches++
	l := &launch{
		Retrace: r, generation: r.launches, guesses: g, run: r.script.Start(r.options.Options), keys: &engine.Keys{},
		calls: map[string]*engine.Call{}, expected: map[string]*engine.Call{}, foreign: map[string]bool{}, cache: map[string]int{},
	}
	for i, row := range r.rows[:g.firstRow] {
		switch row.Kind {
		case Result:
			l.cache[row.Key] = i
		case Started, Failed:
			delete(l.cache, row.Key)
		}
	}
	l.noteCalls()
	return l
}

// noteCalls works out the keys of the calls that the script has made since.
func (l *launch) noteCalls() {
	for _, c := range l.run.Calls()[len(l.pairs):] {
		l.pairs = append(l.pairs, pair{})
		l.expect(c)
	}
}

func (l *launch) expect(c *engine.Call) {
	p := &l.pairs[c.Index]
	l.unexpect(p)
	p.expected = [2]string{c.ReusedKey, c.ReusedKey}
	if l.chains != oneChain && c.ReusedKey == "" {
		p.expected[0] = l.keys.Of(c)
	}
	if l.chains != chainPerJob && c.ReusedKey == "" {
		p.expected[1] = l.keys.After(l.keyBefore(c), c)
	}
	for _, key := range p.expected {
		if _, cached := l.cache[key]; cached {
			l.pair(c, key, ByKey)
			return
		}
		if key != "" {
			l.expected[key] = c
		}
	}
}

// keyBefore returns the key that a call follows where the run has one chain.
func (l *launch) keyBefore(c *engine.Call) string {
	for _, earlier := range slices.Backward(l.run.Calls()[:c.Index]) {
		if p := &l.pairs[earlier.Index]; earlier.ReusedKey == "" {
			return cmp.Or(p.key, p.expected[1])
		}
	}
	return ""
}

func (l *launch) unexpect(p *pair) {
	for _, key := range p.expected {
		delete(l.expected, key)
	}
}

func (l *launch) pair(c *engine.Call, key string, proof Proof) {
	p := &l.pairs[c.Index]
	l.unexpect(p)
	p.key, p.proof = key, proof
	l.calls[key] = c
	if key == c.ReusedKey {
		return
	}
	l.keys.Set(c, key)
	l.remember(key)
	if proof != ByKey {
		return
	}
	l.keyed = true
	switch p.expected {
	case [2]string{key, key}:
	case [2]string{key, p.expected[1]}:
		l.chains = chainPerJob
	case [2]string{p.expected[0], key}:
		l.chains = oneChain
	default:
		// The call came at another place in its chain, so the keys of those after it differ too.
		l.keys.Forget()
		for _, other := range l.unpaired() {
			l.expect(other)
		}
	}
}

// take applies a row, and tells whether it agrees with the script.
func (l *launch) take(index int) bool {
	row := l.rows[index]
	for _, key := range l.guesses.diedBefore[index] {
		if c := l.calls[key]; c != nil && c.State == engine.Pending {
			l.die(c, Row{AgentID: "unknown"})
		}
	}
	l.lenient = l.guesses.lenientFrom > 0 && index >= l.guesses.lenientFrom
	if row.Kind == Ended {
		return l.end(row)
	}
	if l.foreign[row.Key] {
		return true
	}
	c := l.calls[row.Key]
	if c == nil {
		c = l.await(row)
	}
	if c == nil && row.Kind == Result {
		c = l.ownerOfStray(index)
	}
	if c == nil {
		return l.passOver(row)
	}
	if c.State != engine.Pending {
		// A death may be told twice. Anything else about a call that is over means that the script was launched again.
		return row.Kind == Failed && c.State != engine.Answered
	}
	switch row.Kind {
	case Started:
		l.pairs[c.Index].started = true
		return true
	case Result:
		l.answerFrom(c, row)
	default:
		l.die(c, row)
	}
	for len(l.cache) > 0 && len(l.running()) == 0 && l.answerCached() {
		// With no agent at work, Claude Code cannot be about to run these again.
	}
	return true
}

// await pairs a row with a call, and lets the script go on by itself until it makes one that fits.
func (l *launch) await(row Row) *engine.Call {
	for timers := 0; timers < maxTimers; {
		if c := l.calls[row.Key]; c != nil {
			return c
		}
		if c := l.match(row); c != nil {
			return c
		}
		if l.answerCached() {
			continue
		}
		if l.isForeign(row) || !l.run.FireTimer() {
			break
		}
		timers++
		l.noteCalls()
	}
	return nil
}

// ownerOfStray returns the call of a result whose key is not known, if only one can be meant. Claude Code has been seen
// to write the result of a restarted agent under a new key.
func (l *launch) ownerOfStray(index int) *engine.Call {
	if silent := l.silent(index); len(silent) == 1 && len(l.unpaired()) == 0 && len(l.run.Assumed()) == 0 {
		return l.calls[silent[0]]
	}
	return nil
}

// silent returns the keys of the agents that are at work before a row, and are not known to end with a result after it.
func (l *launch) silent(index int) []string {
	var keys []string
	rest := l.rows[index:]
	for _, c := range l.running() {
		key := l.pairs[c.Index].key
		if next := slices.IndexFunc(rest, func(row Row) bool { return row.Key == key }); next < 0 || rest[next].Kind != Result {
			keys = append(keys, key)
		}
	}
	return keys
}

func (l *launch) isForeign(row Row) bool {
	return len(l.run.Assumed()) > 0 && strings.HasPrefix(row.Phase, engine.ChildPhase)
}

// passOver tells whether a row belongs to a child whose script is not known, and from then on ignores its key.
func (l *launch) passOver(row Row) bool {
	if l.isForeign(row) {
		l.foreign[row.Key] = true
		l.remember(row.Key)
	}
	return l.foreign[row.Key]
}

func (l *launch) answer(c *engine.Call, answer engine.Answer) {
	l.pairs[c.Index].answer = answer
	l.answered = append(l.answered, c)
	l.run.Answer(c, answer)
	l.noteCalls()
}

func (l *launch) answerFrom(c *engine.Call, row Row) {
	l.pairs[c.Index].failing = row.Failing
	l.answer(c, engine.Answer{Value: row.Value})
}

// thrownErrors begin the errors after which agent() throws. After any other it gives null.
var thrownErrors = []string{"agent(", "agent stalled", "agent abandoned", "agent lost its reply"}

func (l *launch) die(c *engine.Call, row Row) {
	p := &l.pairs[c.Index]
	throws := row.AgentID == "" || row.Finished || slices.ContainsFunc(thrownErrors, func(start string) bool { return strings.HasPrefix(row.Error, start) })
	p.undecided = !throws
	if throws || slices.Contains(l.guesses.threw, p.key) {
		l.answer(c, engine.Answer{Throw: cmp.Or(row.Error, noOutput)})
	} else {
		l.answer(c, engine.Answer{})
	}
}

// noOutput is the most common error of a call that throws after its agent has started.
const noOutput = "agent({schema}): subagent completed without calling StructuredOutput (after in-conversation nudge)"

// running returns the calls whose agents are at work.
func (l *launch) running() []*engine.Call {
	var calls []*engine.Call
	for _, c := range l.run.Pending() {
		if l.pairs[c.Index].started {
			calls = append(calls, c)
		}
	}
	return calls
}

// answerCached answers one call from before a resume, and tells whether there was one. That is done as late as possible,
// since Claude Code may yet run the call again.
func (l *launch) answerCached() bool {
	if len(l.cache) == 0 {
		return false
	}
	var first *engine.Call
	firstRow := len(l.rows)
	for _, c := range l.run.Pending() {
		p := l.pairs[c.Index]
		if row, cached := l.cache[p.key]; cached && !p.started && row < firstRow && (first == nil || l.guesses.cachedInJournalOrder) {
			first, firstRow = c, row
		}
	}
	if first != nil {
		l.answerFrom(first, l.rows[firstRow])
	}
	return first != nil
}

// end lets the script run out, and tells whether it ends as the run did.
func (l *launch) end(row Row) bool {
	for timers := 0; l.run.Ending() == nil && timers < maxTimers; timers++ {
		for l.answerCached() {
			// The script needs no agent for these.
		}
		if !l.run.FireTimer() {
			break
		}
		l.noteCalls()
	}
	ending := l.run.Ending()
	switch {
	case ending == nil:
		return false
	case row.Error == "":
		return ending.Kind == engine.Returned
	default:
		// The messages of the language's own errors differ between JavaScript engines, but their names do not.
		return ending.Kind == engine.Threw && (ending.Throw.Deliberate || ending.Throw.Call >= 0 || strings.HasPrefix(row.Error, ending.Throw.Name))
	}
}

func (l *launch) steps() []Step {
	steps := make([]Step, len(l.pairs))
	for i, c := range l.run.Calls() {
		steps[i] = Step{
			Label: c.Label, Phase: c.Phase, Site: c.Site, Trips: c.Trips, WaitedFor: c.WaitedFor, State: c.State, Error: c.Error, Reads: c.Reads,
		}
		if p := l.pairs[i]; p.key != "" {
			steps[i].Key, steps[i].Proof = p.key, p.proof
		}
		if l.pairs[i].failing && l.isIgnoredFailure(c.Child) {
			steps[i].Reads = nil
		}
	}
	return steps
}

// isIgnoredFailure tells whether a child workflow returned a failure at which its parent has not looked.
func (l *launch) isIgnoredFailure(child *engine.Child) bool {
	return child != nil && child.Result != nil && !child.WasRead && l.options.Fails != nil && l.options.Fails(child.Result)
}
