package transcript

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Usage yields what an assistant row says was used: first by the message itself, then by each request that the API made
// on its behalf and left out of those figures, such as a call of the advisor.
func (m *Message) Usage() iter.Seq[run.Usage] {
	return func(yield func(run.Usage) bool) {
		tokens, iterations := decodeUsage(m.usage)
		if !yield(run.Usage{Model: m.Model, Tokens: tokens}) || len(iterations.Raw) <= len("[]") {
			return
		}
		iterations.ForEach(func(_, iteration gjson.Result) bool {
			if kind := iteration.Get("type").Str; kind != "advisor_message" && kind != "compaction" {
				return true
			}
			extra := run.Usage{Model: iteration.Get("model").Str}
			if extra.Model == "" {
				extra.Model = m.Model
			}
			extra.Tokens, _ = decodeUsage(iteration)
			return yield(extra)
		})
	}
}

func decodeUsage(usage gjson.Result) (tokens run.Tokens, iterations gjson.Result) {
	usage.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "input_tokens":
			tokens.Input = value.Int()
		case "output_tokens":
			tokens.Output = value.Int()
		case "cache_read_input_tokens":
			tokens.CacheRead = value.Int()
		case "cache_creation_input_tokens":
			tokens.CacheWrite = value.Int()
		case "cache_creation":
			tokens.CacheWrite1h = value.Get("ephemeral_1h_input_tokens").Int()
		case "iterations":
			iterations = value
		}
		return true
	})
	return tokens, iterations
}

var messageSeed = maphash.MakeSeed()

// usageCounter counts each message once, with its largest figures, though several rows repeat them.
type usageCounter struct {
	// counted is keyed by a hash of the message's id, plus the place of the figures within Message.Usage.
	counted map[uint64]countedUsage
	// unfinished counts the messages that have had no row with a stop reason, and newestUnfinished tells if the newest is one.
	unfinished       int
	newestUnfinished bool
}

type countedUsage struct {
	tokens     run.Tokens
	unfinished bool
}

// add adds to an activity what an assistant row has beyond the earlier rows of its message.
func (c *usageCounter) add(m *Message, activity *run.Activity) {
	if c.counted == nil {
		c.counted = map[uint64]countedUsage{}
	}
	key, isOwn := maphash.String(messageSeed, m.ID), true
	for usage := range m.Usage() {
		before, seen := c.counted[key]
		now := countedUsage{tokens: largest(before.tokens, usage.Tokens)}
		if isOwn {
			now.unfinished = !m.Finished && (!seen || before.unfinished)
			c.noteFinish(before.unfinished, now.unfinished)
		}
		if m.ID != "" {
			c.counted[key] = now
		}
		usage.Tokens = now.tokens.Minus(before.tokens)
		if usage.Tokens.Total() != 0 {
			addUsage(activity, usage, m.At)
			if isOwn && activity.Model != m.Model {
				activity.Model = strings.Clone(m.Model)
			}
		}
		key, isOwn = key+1, false
	}
}

func (c *usageCounter) noteFinish(wasUnfinished, isUnfinished bool) {
	c.newestUnfinished = isUnfinished
	switch {
	case isUnfinished && !wasUnfinished:
		c.unfinished++
	case wasUnfinished && !isUnfinished:
		c.unfinished--
	}
}

func largest(a, b run.Tokens) run.Tokens {
	return run.Tokens{
		Input: max(a.Input, b.Input), Output: max(a.Output, b.Output),
		CacheRead: max(a.CacheRead, b.CacheRead), CacheWrite: max(a.CacheWrite, b.CacheWrite), CacheWrite1h: max(a.CacheWrite1h, b.CacheWrite1h),
	}
}

func addUsage(activity *run.Activity, usage run.Usage, at run.Millis) {
	activity.Usage = run.AddUsage(activity.Usage, usage)
	activity.Recent = slices.DeleteFunc(activity.Recent, func(s run.Sample) bool { return s.At < at-run.RateWindow })
	activity.Recent = append(activity.Recent, run.Sample{At: at, Tokens: usage.Tokens.Total()})
}
