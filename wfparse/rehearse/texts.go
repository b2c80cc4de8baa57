package rehearse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// maxWords bounds the texts that are tried for one value.
const maxWords = 8

// formats has an example of each format, with a place for a digit.
var formats = map[string]string{
	"date-time": "2030-01-0%dT12:00:00Z", "date": "2030-01-0%d", "time": "12:00:0%dZ", "duration": "PT%dH",
	"email": "person%d@example.com", "hostname": "host%d.example.com", "ipv4": "192.0.2.%d", "ipv6": "2001:db8::%d",
	"uri": "https://example.com/%d", "url": "https://example.com/%d", "uri-reference": "/page/%d", "json-pointer": "/items/%d",
	"uuid": "00000000-0000-4000-8000-00000000000%d",
}

// texts returns the values worth trying for a string.
func (s *standIn) texts(of *schema, at part) []string {
	if example, ok := formats[of.Format]; ok && of.Pattern == "" {
		return []string{fmt.Sprintf(example, (at.number()-1)%9+1)}
	}
	if text, ok := matching(of.Pattern, at.number()-1); ok && of.Pattern != "" {
		return []string{padded(text, of)}
	}
	if parsed := at.use.Parsed(); parsed.Known() {
		at.use, at.depth = parsed, at.depth+1
		return []string{string(s.value(newSchema(nil), at))}
	}
	plain := s.plainText(at)
	if len(s.echoes) > 0 && at.use.Known() {
		plain = s.echoes[(at.number()-1)%len(s.echoes)]
	}
	good, bad := soughtWords(at.use)
	texts := slices.Concat([]string{plain}, good, bad)
	switch {
	case at.use.Is(usage.Key) && len(good) > 0:
		// The keys of a table are the only values that it knows. The items of a list take them in turn.
		turn := (at.number() - 1) % len(good)
		texts = slices.Concat(good[turn:], good[:turn], bad)
	case s.named != nil && (len(at.numbers) == 0 || isVerdict(at.name)):
		// A word is the likelier value of a field such as status, but not of one that tells the items of a list apart.
		texts = slices.Concat(good, []string{plain}, bad)
	}
	switch {
	case at.use.Is(usage.Tested) && soundsBad(at.name):
		texts = slices.Insert(texts, 0, "")
	case at.use.Is(usage.Tested):
		texts = append(texts, "")
	}
	for i, text := range texts {
		texts[i] = padded(text, of)
	}
	return distinct(texts)
}

// plainText makes up a value from the name of its field. Identifiers depend only on the position in a list, so that
// the answers of different agents can refer to each other.
func (s *standIn) plainText(at part) string {
	name := strings.Join(splitName(cmp.Or(at.name, "text")), "-")
	suffix := ""
	if s.serial > 0 && !isIdentifier(at.name) {
		suffix = fmt.Sprint("-", s.serial)
	}
	for _, number := range at.numbers {
		suffix += fmt.Sprint("-", number)
	}
	switch {
	case strings.HasSuffix(name, "url"):
		return "https://example.com/page" + suffix
	case endsInWord(name, "date"):
		return "2030-01-01"
	}
	return "example-" + name + suffix
}

// padded fits a text to the lengths that a schema allows.
func padded(text string, of *schema) string {
	const longest = 10_000
	letters := []rune(text)
	for len(letters) < min(of.MinLength, longest) {
		last := 'x'
		if len(letters) > 0 && of.Pattern != "" {
			last = letters[len(letters)-1]
		}
		letters = append(letters, last)
	}
	if of.MaxLength != nil {
		letters = letters[:min(len(letters), max(*of.MaxLength, 0))]
	}
	return string(letters)
}

// soughtWords returns texts that the script looks for, apart by whether they tell of trouble.
func soughtWords(use usage.Use) (good, bad []string) {
	words := use.Words()
	for _, pattern := range use.Patterns() {
		words = append(words, examples(pattern.Source)...)
	}
	for _, word := range distinct(words) {
		if soundsBad(word) {
			bad = append(bad, word)
		} else if strings.TrimSpace(word) != "" {
			good = append(good, word)
		}
	}
	return good[:min(len(good), maxWords)], bad[:min(len(bad), maxWords)]
}

// reply returns the answer to a call without a schema.
func (s *standIn) reply(use usage.Use) json.RawMessage {
	at := part{use: use}
	if parsed := use.Parsed(); parsed.Known() {
		text := string(s.value(newSchema(nil), part{use: parsed}))
		if slices.ContainsFunc(use.Patterns(), func(p usage.Pattern) bool { return p.Extracts && strings.Contains(p.Source, "```") }) {
			text = "```json\n" + text + "\n```"
		}
		return encode(text)
	}
	plain := fmt.Sprintf("(The answer of stand-in %d.)", s.serial)
	if separator := use.Separator(); separator != "" {
		plain = fmt.Sprintf("item-%d-1%sitem-%[1]d-2", s.serial, separator)
	}
	good, bad := soughtWords(use)
	var extracted []string
	for _, pattern := range use.Patterns() {
		if example, ok := matching(pattern.Source, 0); ok && pattern.Extracts {
			extracted = append(extracted, example)
		}
	}
	if len(extracted) > 0 {
		good = slices.Insert(good, 0, strings.Join(extracted, "\n"))
	}
	if use.Is(usage.Number) {
		for _, number := range numbers(newSchema(nil), at, false) {
			good = append(good, string(number))
		}
	}
	return s.oneOf(at, wordChoice, encodeAll(distinct(slices.Concat(good, []string{plain}, bad))))
}
