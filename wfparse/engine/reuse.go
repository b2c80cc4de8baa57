package engine

// Reuse describes a run that was made from another, and whose script was given some answers without Claude Code.
type Reuse struct {
	// Keys names the calls that were answered in that way. They are in no journal, and in no other call's key.
	Keys map[CallName]string
	// Note was added to the prompt of every other call.
	Note string
}

// A CallName tells a call from the others of its run by what the script itself can see.
type CallName struct {
	Prompt string
	// Repeat counts the earlier calls with the same prompt.
	Repeat int
}

// enter makes a call part of the run's chain of keys, unless it is reused.
func (r *Run) enter(c *Call, l *link) {
	if reuse := r.options.Reuse; reuse != nil {
		if r.repeats == nil {
			r.repeats = map[string]int{}
		}
		c.ReusedKey = reuse.Keys[CallName{c.Prompt, r.repeats[c.Prompt]}]
		r.repeats[c.Prompt]++
		if c.ReusedKey != "" {
			return
		}
		c.Note = reuse.Note
	}
	c.entry = r.chainOf(l).add(chainEntry{call: c})
}
