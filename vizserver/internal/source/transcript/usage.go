package transcript

import (
	"cmp"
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
		own, iterations := decodeUsage(m.usage)
		own.Model = m.Model
		if !yield(own) || len(iterations.Raw) <= len("[]") {
			return
		}
		iterations.ForEach(func(_, iteration gjson.Result) bool {
			if kind := iteration.Get("type").Str; kind != "advisor_message" && kind != "compaction" {
				return true
			}
			extra, _ := decodeUsage(iteration)
			extra.Model, extra.Terms.USOnly = cmp.Or(iteration.Get("model").Str, m.Model), own.Terms.USOnly
			extra.Terms.Fast = own.Terms.Fast && extra.Model == m.Model
			return yield(extra)
		})
	}
}

func decodeUsage(usage gjson.Result) (decoded run.Usage, iterations gjson.Result) {
	tokens := &decoded.Tokens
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
		case "server_tool_use":
			decoded.Searches = value.Get("web_search_requests").Int()
		case "speed":
			decoded.Terms.Fast = value.Str == "fast"
		case "inference_geo":
			decoded.Terms.USOnly = value.Str == "us"
		case "iterations":
			iterations = value
		}
		return true
	})
	decoded.Terms.PromptOver = run.PromptOver(*tokens)
	return decoded, iterations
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
	// usage has no model, whose name would keep the row in memory.
	usage      run.Usage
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
		now := countedUsage{usage: before.usage.Largest(usage)}
		if isOwn {
			now.unfinished = !m.Finished && (!seen || before.unfinished)
			c.noteFinish(before.unfinished, now.unfinished)
		}
		if m.ID != "" {
			c.counted[key] = now
		}
		if now.usage != before.usage {
			replaceUsage(activity, usage.Model, before.usage, now.usage)
			addSample(activity, run.Sample{At: m.At, Tokens: now.usage.Tokens.Total() - before.usage.Tokens.Total()})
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

// replaceUsage takes a message's earlier figures out of an activity and puts the new ones in. Their terms may differ.
func replaceUsage(activity *run.Activity, model string, before, now run.Usage) {
	now.Model = model
	activity.Usage = run.AddUsage(activity.Usage, now)
	if !before.IsEmpty() {
		undone := run.Usage{Model: model, Terms: before.Terms, Tokens: run.Tokens{}.Minus(before.Tokens), Searches: -before.Searches}
		activity.Usage = run.AddUsage(activity.Usage, undone)
	}
	activity.Usage = slices.DeleteFunc(activity.Usage, run.Usage.IsEmpty)
}

func addSample(activity *run.Activity, sample run.Sample) {
	activity.Recent = slices.DeleteFunc(activity.Recent, func(s run.Sample) bool { return s.At < sample.At-run.RateWindow })
	activity.Recent = append(activity.Recent, sample)
}

// addToolUse notes what a tool's result shows of the request that the tool made itself, which is in no transcript.
func addToolUse(activity *run.Activity, tool string, result Block) {
	if tool != "WebSearch" && tool != "WebFetch" || result.IsError() {
		return
	}
	activity.UseMissing = true
	// Each search that found something gives one such line.
	if searches := strings.Count(result.Text(), "\nLinks: [{"); tool == "WebSearch" && searches > 0 {
		activity.Usage = run.AddUsage(activity.Usage, run.Usage{Model: activity.Model, Searches: int64(searches)})
	}
}
