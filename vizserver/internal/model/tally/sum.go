package tally

import (
	"cmp"
	"slices"
	"strings"
)

// Sum adds up the counts of results. The zero value is the sum of none.
type Sum struct {
	columns []column
	// results counts all that were added, and plain those of them that have no fields.
	results, plain int
	// next is where find looks first. Results of one node mostly have their fields in one order.
	next int
}

// Breakdown counts the values of one column.
type Breakdown struct {
	// Values has the worst first for a severity, and otherwise the commonest.
	Values []Count `json:"values"`
	// Others counts the values that are no word, such as a sentence among verdicts.
	Others int `json:"others,omitempty"`
	// Missing counts the results that have no value here. It is not given for a field of a list's items.
	Missing int `json:"missing,omitempty"`
}

// Add adds one result. Nil adds nothing.
func (s *Sum) Add(counts *Counts) {
	if counts == nil {
		return
	}
	s.results++
	if counts.IsPlain {
		s.plain++
	}
	for i := range counts.columns {
		part := &counts.columns[i]
		c := s.find(part.path)
		if c == nil && len(s.columns) == mostColumns {
			continue
		} else if c == nil {
			c = s.start(column{path: part.path, name: part.name, role: part.role, inList: part.inList, severity: part.severity})
		}
		c.add(part)
	}
}

// Strays is how many results are plain while others have fields. Such a result is in no tally.
func (s *Sum) Strays() int {
	if s.plain == s.results {
		return 0
	}
	return s.plain
}

func (c *column) add(part *column) {
	c.values += part.values
	c.booleans += part.booleans
	c.numbers += part.numbers
	c.lists += part.lists
	c.items += part.items
	c.hasRecords = c.hasRecords || part.hasRecords
	if part.tooMany {
		c.words, c.tooMany = nil, true
	}
	for _, w := range part.words {
		c.addWord(w.word, w.count, func(word string) string { return word })
	}
}

func (s *Sum) find(path string) *column {
	for range s.columns {
		if s.next >= len(s.columns) {
			s.next = 0
		}
		c := &s.columns[s.next]
		s.next++
		if c.path == path {
			return c
		}
	}
	return nil
}

func (s *Sum) start(c column) *column {
	s.columns = append(s.columns, c)
	return &s.columns[len(s.columns)-1]
}

// Of returns the tally of a column, or nil if its values are not a choice among a few words.
func (s *Sum) Of(path string) *Breakdown {
	c := s.find(path)
	if c == nil || !s.tallies(c) {
		return nil
	}
	return s.tallyOf(c)
}

func (s *Sum) tallies(c *column) bool {
	return c.isChoice() && (c.path != WholeResult || s.Strays() == 0)
}

func (c *column) worded() (count int) {
	for _, w := range c.words {
		count += w.count
	}
	return count
}

// isChoice reports whether a column's values are a choice among a few words.
func (c *column) isChoice() bool {
	worded := c.worded()
	switch {
	case worded == 0 || 2*worded < c.values:
		return false
	case c.booleans == c.values, c.role == class, c.role == outcome, c.role == severity:
		return true
	case c.role == subject, c.numbers > 0:
		return false
	default:
		// Nothing but the values can tell: nearly all are words, and the words repeat.
		return 5*worded >= 4*c.values && worded >= 3 && 2*worded >= 3*len(c.words)
	}
}

// ranksSeverity reports whether a column's words are severities. A "level" is only if it holds none but those.
func (c *column) ranksSeverity() bool {
	if strings.EqualFold(c.name, "level") {
		return !slices.ContainsFunc(c.words, func(w wordCount) bool { return rankOf(w.word) == 0 })
	}
	return c.role == severity
}

func (s *Sum) tallyOf(c *column) *Breakdown {
	t := &Breakdown{Others: c.values - c.worded()}
	if !c.inList {
		t.Missing = max(0, s.results-s.Strays()-c.values)
	}
	isSeverity := c.ranksSeverity()
	for _, w := range c.words {
		t.Values = append(t.Values, Count{
			Word: c.wordFor(w.word), Count: w.count, Column: c.path, Value: w.word, Grave: isSeverity && rankOf(w.word) >= graveRank,
		})
	}
	slices.SortFunc(t.Values, func(a, b Count) int {
		if isSeverity {
			return worstFirst(a, b)
		}
		return commonestFirst(a, b)
	})
	return t
}

// wordFor words a value so that it can follow a count: "2 not refuted", "3 score 5".
func (c *column) wordFor(value string) string {
	switch {
	case c.name == "":
		return value
	case c.booleans > 0 && value == "true":
		return c.name
	case c.booleans > 0 && value == "false":
		return "not " + c.name
	case c.numbers == c.values:
		return c.name + " " + value
	default:
		return value
	}
}

func commonestFirst(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Word, b.Word)) }

func worstFirst(a, b Count) int { return cmp.Or(rankOf(b.Word)-rankOf(a.Word), commonestFirst(a, b)) }
