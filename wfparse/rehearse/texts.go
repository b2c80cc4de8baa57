package rehearse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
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
	good, bad := soughtWords(at.use)
	texts := slices.Concat([]string{plain}, good, bad)
	// A word is the likelier value of a field such as status, but not of one that tells the items of a list apart.
	if s.named != nil && (len(at.numbers) == 0 || isVerdict(at.name)) {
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
	case strings.HasSuffix(name, "date"):
		return "2030-01-01"
	case suffix == "":
		return "example-" + name
	}
	return name + suffix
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

var (
	troubles  = regexp.MustCompile(`^(no|not|none|null|false|red|needs?|exit|un(known|clear|verif.*|resolved|safe)|in(valid|complete)|` +
		`(fail|error|block|reject|refut|abort|skip|dupl|conflict|miss|stop|halt|cancel|revis|broke|escalat|fatal|dirty|stuck|already|violat|dry).*)$`)
	wordRuns = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\d]+|\p{Lu}+`)
)

// splitName returns the words of a name such as needsReview or NEEDS_REVIEW, in lower case.
func splitName(name string) []string {
	words := wordRuns.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// soundsBad guesses whether a name or a value tells of trouble. It only decides which option is tried first.
func soundsBad(text string) bool { return slices.ContainsFunc(splitName(text), troubles.MatchString) }

func endsInWord(name string, words ...string) bool {
	parts := splitName(name)
	return len(parts) > 0 && slices.Contains(words, parts[len(parts)-1])
}

func isIdentifier(name string) bool { return endsInWord(name, "id", "key", "slug", "index", "number") }

func isVerdict(name string) bool {
	return endsInWord(name, "status", "verdict", "severity", "decision", "result", "outcome", "state", "kind", "type", "priority")
}

func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	if strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us") {
		return name
	}
	return strings.TrimSuffix(name, "s")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
