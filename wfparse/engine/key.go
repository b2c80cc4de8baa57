package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf16"
)

// Claude Code's journal names each call by a key: a hash of its prompt, some of its options, and the hash before it in
// a chain. Up to version 2.1.270 at least, a run has one chain of all its calls. In 2.1.358 each job of a fan-out has a chain
// of its own, which branches off when the fan-out is called and is joined in again when it ends.

// A chain is where the hashes of the top level, or of one job, have got to. Its last entry is nil at the start of a run.
type chain struct{ last *chainEntry }

// A chainEntry is a call, or a mark that a fan-out leaves. It is hashed only if a key is asked for.
type chainEntry struct {
	previous *chainEntry
	call     *Call
	mark     string
	// joined holds the last entry of each job, in the mark for the end of a fan-out.
	joined []*chainEntry
}

func (c *chain) add(entry chainEntry) *chainEntry {
	entry.previous = c.last
	c.last = &entry
	return c.last
}

// chainOf returns the chain of the innermost job around a link.
func (r *Run) chainOf(l *link) *chain {
	for ; l != nil; l = l.parent {
		if l.chain != nil {
			return l.chain
		}
	}
	return &r.chain
}

// Keys computes the keys that the calls of one run have in Claude Code's journal. Its zero value is ready for use.
type Keys struct {
	// given holds the keys that Set gave, and computed the hashes that follow from them.
	given, computed map[*chainEntry]string
	// options holds the canonical form of each option, as a fan-out gives the same schema many times.
	options map[string][]byte
	buffer  []byte
}

// Of returns the key of a call in version 2.1.358.
func (k *Keys) Of(c *Call) string { return k.hashOf(c.entry) }

// Set makes key that of a call, for the keys that are computed from now on.
func (k *Keys) Set(c *Call, key string) {
	if k.given == nil {
		k.given = map[*chainEntry]string{}
	}
	k.given[c.entry] = key
}

// Forget drops the keys that were computed, so that they follow from those that were Set.
func (k *Keys) Forget() { clear(k.computed) }

func (k *Keys) hashOf(entry *chainEntry) string {
	if entry == nil {
		return ""
	}
	if hash := cmp.Or(k.given[entry], k.computed[entry]); hash != "" {
		return hash
	}
	hash := k.hashOf(entry.previous)
	if entry.call != nil {
		hash = k.After(hash, entry.call)
	} else {
		parts := []string{hash, entry.mark}
		for _, last := range entry.joined {
			parts = append(parts, k.hashOf(last))
		}
		hash = k.hash(parts...)
	}
	if k.computed == nil {
		k.computed = map[*chainEntry]string{}
	}
	k.computed[entry] = hash
	return hash
}

// keyedOptions are the options that are part of a key, in order.
var keyedOptions = []string{"agentType", "bashCommandClamp", "disallowedTools", "effort", "isolation", "model", "schema"}

// After returns the key that a call has if it follows previous in a chain. The first call of a run follows nothing.
func (k *Keys) After(previous string, c *Call) string {
	if k.options == nil {
		k.options = map[string][]byte{}
	}
	options := []byte("{")
	for _, name := range keyedOptions {
		value, ok := c.Options[name]
		if !ok {
			continue
		}
		canonical, known := k.options[string(value)]
		if !known {
			canonical = sortedJSON(value, true)
			k.options[string(value)] = canonical
		}
		if len(options) > 1 {
			options = append(options, ',')
		}
		options = append(append(options, `"`+name+`":`...), canonical...)
	}
	return "v2:" + k.hash(previous, c.Prompt+c.Note, string(append(options, '}')))
}

// hash returns the hash of texts with a zero byte between them.
func (k *Keys) hash(texts ...string) string {
	k.buffer = k.buffer[:0]
	for _, text := range texts {
		k.buffer = append(append(k.buffer, text...), 0)
	}
	sum := sha256.Sum256(k.buffer[:len(k.buffer)-1])
	return hex.EncodeToString(sum[:])
}

// sortedJSON returns the JSON that JavaScript wrote with the members of each object sorted, and every other byte kept.
// An option that is a list, which is one of tools, is sorted too.
func sortedJSON(value json.RawMessage, isOption bool) []byte {
	if value[0] != '{' && value[0] != '[' {
		return value
	}
	type member struct {
		name string
		text []byte
	}
	var members []member
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var m member
		if value[0] == '{' {
			from := decoder.InputOffset()
			name, _ := decoder.Token() // an error comes again from Decode
			m.name, _ = name.(string)
			m.text = slices.Concat(bytes.TrimPrefix(value[from:decoder.InputOffset()], []byte(",")), []byte(":"))
		}
		var item json.RawMessage
		if err = decoder.Decode(&item); err != nil {
			return value
		}
		m.text = append(m.text, sortedJSON(item, false)...)
		if isOption && value[0] == '[' {
			m.name = string(bytes.Trim(item, `"`))
		}
		members = append(members, m)
	}
	slices.SortStableFunc(members, func(a, b member) int { return compareNames(a.name, b.name) })
	texts := make([][]byte, len(members))
	for i, m := range members {
		texts[i] = m.text
	}
	return slices.Concat(value[:1], bytes.Join(texts, []byte(",")), value[len(value)-1:])
}

// compareNames orders names as a JavaScript object does that was filled in sorted order: indexes first, then by UTF-16.
func compareNames(a, b string) int {
	index := func(name string) uint64 {
		if n, err := strconv.ParseUint(name, 10, 32); err == nil && strconv.FormatUint(n, 10) == name {
			return n
		}
		return 1 << 32
	}
	return cmp.Or(cmp.Compare(index(a), index(b)), slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))))
}
