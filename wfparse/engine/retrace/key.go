package retrace

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// keyedOptions are the options that are part of a key, in order.
var keyedOptions = []string{"agentType", "bashCommandClamp", "disallowedTools", "effort", "isolation", "model", "schema"}

// Key returns the key that Claude Code's journal has for a call, given that of the call before it, or none for the first.
func Key(previous string, c *engine.Call) string { return keyMaker{}.key(previous, c) }

// A keyMaker remembers the canonical form of each option, as a fan-out gives the same schema many times.
type keyMaker map[string][]byte

func (m keyMaker) key(previous string, c *engine.Call) string {
	options := []byte("{")
	for _, name := range keyedOptions {
		value, ok := c.Options[name]
		if !ok {
			continue
		}
		canonical, known := m[string(value)]
		if !known {
			canonical = sortedJSON(value, true)
			m[string(value)] = canonical
		}
		if len(options) > 1 {
			options = append(options, ',')
		}
		options = append(append(options, `"`+name+`":`...), canonical...)
	}
	hash := sha256.New()
	for _, part := range []string{previous, "\x00", c.Prompt, "\x00", string(options), "}"} {
		_, _ = io.WriteString(hash, part) // a hash takes all
	}
	return "v2:" + hex.EncodeToString(hash.Sum(nil))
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
