package tally

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// mostWords is how many different words a column can hold and still be tallied.
	mostWords = 12
	// mostColumns bounds what is kept of a result whose field names are data, such as paths.
	mostColumns = 64
	longestPath = 200
)

// Count is how often one word occurs.
type Count struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
	// Column and Value tell which cells were counted. A count that is not of one value of one column has neither.
	Column string `json:"column,omitempty"`
	Value  string `json:"value,omitempty"`
	// Grave marks a severity such as "critical" or "high".
	Grave bool `json:"grave,omitempty"`
}

// Counts is what is kept of one result. It does not change once it is made.
type Counts struct {
	// Found says in a few words what the result lists, such as "1 critical, 2 minor" or "no findings". It may be empty.
	Found string
	// Grave tells that a severity such as "critical" or "high" is among that.
	Grave bool
	// IsPlain tells that the result has no fields and no items, as a text has none.
	IsPlain bool

	columns []column
}

// A column holds the counts of one field, over one result or many.
type column struct {
	path, name string
	role       role
	// inList marks a field of a list's items.
	inList bool
	// words is nil in a column that has had too many.
	words []wordCount
	// values counts all that are not blank. Those that are in no entry of words are the others.
	values, booleans, numbers int
	tooMany                   bool
	// lists counts the values that are lists, and items what they hold. A number that counts findings adds to items too.
	lists, items int
	hasRecords   bool
	// severity is set if the name is one, as in "criticalCount".
	severity string
}

type wordCount struct {
	word  string
	count int
}

// Read returns the counts of a result, given as JSON. They share no memory with it.
func Read(resultJSON string) *Counts {
	var sum Sum
	record := NewRecord(resultJSON)
	sum.read(record)
	counts := &Counts{columns: slices.Clone(sum.columns), IsPlain: record.value.Type != gjson.JSON}
	found := sum.listed()
	counts.Found, counts.Grave = Words(found), slices.ContainsFunc(found, func(c Count) bool { return c.Grave })
	return counts
}

// Size returns about how many bytes the counts take. They may be nil.
func (counts *Counts) Size() (size int) {
	if counts == nil {
		return 0
	}
	const perColumn, perWord = 160, 48
	for i := range counts.columns {
		size += perColumn + 2*len(counts.columns[i].path) + perWord*len(counts.columns[i].words)
	}
	return size
}

func (s *Sum) read(record Record) {
	for field := range record.Fields() {
		if isBlank(field.Value) || len(field.Column) > longestPath {
			continue
		}
		c := s.find(field.Column)
		if c == nil && len(s.columns) < mostColumns {
			c = s.start(newColumn(record, field))
		}
		if c != nil {
			c.addValue(field)
		}
		if field.HasRecords {
			for item := range field.Records() {
				s.read(item)
			}
		}
	}
}

func newColumn(record Record, field Field) column {
	c := column{path: strings.Clone(field.Column), name: strings.Clone(field.Name), role: roleOf(field.Name), inList: record.List != ""}
	if word, ok := countsSeverity(c.name); ok {
		c.severity = word
	}
	return c
}

func (c *column) addValue(field Field) {
	value := field.Value
	c.values++
	switch {
	case value.IsArray():
		c.lists++
		c.items += int(value.Get("#").Int())
		c.hasRecords = c.hasRecords || field.HasRecords
	case value.IsBool():
		c.booleans++
	case value.Type == gjson.Number:
		c.numbers++
		if c.severity != "" {
			c.items += int(min(max(value.Num, 0), 1e6))
		}
	}
	if word, ok := wordOf(value); ok {
		c.addWord(word, 1, strings.Clone)
	}
}

// addWord counts a word under its first spelling, whatever its case. It calls keep on a new word, for the copy to hold.
func (c *column) addWord(word string, count int, keep func(string) string) {
	for i := range c.words {
		if strings.EqualFold(c.words[i].word, word) {
			c.words[i].count += count
			return
		}
	}
	if c.tooMany || len(c.words) == mostWords {
		c.words, c.tooMany = nil, true
		return
	}
	c.words = append(c.words, wordCount{keep(word), count})
}
