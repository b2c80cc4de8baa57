package tally

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// OnlyText words a count of [Sum.Strays].
const OnlyText = "with only text"

// mostInHeadline is how many words a headline names. It counts the rest together.
const mostInHeadline = 4

// Headline returns the few counts that say most about the results, or none.
//
// Severities come first, then a field that tells how things went, then the number of findings. hasVerdicts tells that
// the caller has the results' verdicts to show instead, which say more than any other column would.
func (s *Sum) Headline(hasVerdicts bool) []Count {
	found := s.headline(hasVerdicts)
	if found != nil && s.Strays() > 0 {
		found = append(found, Count{Word: OnlyText, Count: s.Strays()})
	}
	return found
}

func (s *Sum) headline(hasVerdicts bool) []Count {
	if found := s.severities(); found != nil {
		return found
	}
	if c := s.best(func(c *column) bool { return c.role == outcome }); c != nil {
		return s.headlineOf(c)
	}
	if found := s.sizeOf(isFindings); found != nil || hasVerdicts {
		return found
	}
	// What all results have alike, such as "written": true, is no news.
	if c := s.best(func(c *column) bool { return len(c.words) > 1 && c.role != anyRole || s.results > 3 && isOwnChoice(c) }); c != nil {
		return s.headlineOf(c)
	}
	return s.sizeOf(hasRecords)
}

func isOwnChoice(c *column) bool { return len(c.words) > 1 && !c.inList }
func isFindings(c *column) bool  { return c.role == findings }
func hasRecords(c *column) bool  { return c.hasRecords }

// listed is Headline for one result, without what its verdict says already.
func (s *Sum) listed() []Count {
	if found := s.severities(); found != nil {
		return found
	}
	if c := s.best(func(c *column) bool { return c.role == outcome && c.inList }); c != nil {
		return s.headlineOf(c)
	}
	if found := s.sizeOf(isFindings); found != nil {
		return found
	}
	return s.sizeOf(hasRecords)
}

// best picks among the tallied columns that fit: one whose values differ, then one of words, then the first.
func (s *Sum) best(fits func(*column) bool) (best *column) {
	merit := func(c *column) int {
		if c.booleans > 0 {
			return 2 * min(len(c.words), 2)
		}
		return 2*min(len(c.words), 2) + 1
	}
	for i := range s.columns {
		if c := &s.columns[i]; fits(c) && s.tallies(c) && (best == nil || merit(c) > merit(best)) {
			best = c
		}
	}
	return best
}

func (s *Sum) headlineOf(c *column) []Count {
	t := s.tallyOf(c)
	return shorten(t.Values, t.Others+t.Missing)
}

// severities returns the tally of the first column that ranks findings, preferring one that has a grave finding.
func (s *Sum) severities() (first []Count) {
	for i := range s.columns {
		var found []Count
		switch c := &s.columns[i]; {
		case c.severity != "" && c.items > 0:
			found = []Count{{Word: c.severity, Count: c.items, Grave: true}}
		case c.ranksSeverity() && c.isChoice():
			found = s.headlineOf(c)
		default:
			continue
		}
		if first == nil || found[0].Grave && (!first[0].Grave || outranks(&s.columns[i], found[0], first[0])) {
			first = found
		}
	}
	return first
}

// outranks lets the findings themselves speak before a field that sums them up, such as an overall risk.
func outranks(c *column, its, other Count) bool {
	byRank := rankOf(its.Word) - rankOf(other.Word)
	return byRank > 0 || byRank == 0 && c.inList && !strings.Contains(other.Column, "[]")
}

// sizeOf counts the items of the longest list that fits.
func (s *Sum) sizeOf(fits func(*column) bool) []Count {
	var longest *column
	for i := range s.columns {
		if c := &s.columns[i]; c.lists > 0 && fits(c) && (longest == nil || c.items > longest.items) {
			longest = c
		}
	}
	if longest == nil {
		return nil
	}
	word := cmp.Or(longest.name, "items")
	if longest.items == 1 {
		word = singular(word)
	}
	return []Count{{Word: word, Count: longest.items}}
}

func singular(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ies"); ok {
		return stem + "y"
	}
	if stem, ok := strings.CutSuffix(noun, "s"); ok && stem != "" && !strings.ContainsAny(stem[len(stem)-1:], "sui") &&
		!strings.HasSuffix(stem, "xe") && !strings.HasSuffix(stem, "he") && !strings.HasSuffix(stem, "se") {
		return stem
	}
	return noun
}

func shorten(counts []Count, others int) []Count {
	named := min(len(counts), mostInHeadline)
	for _, c := range counts[named:] {
		others += c.Count
	}
	counts = slices.Clip(counts[:named])
	if others > 0 {
		counts = append(counts, Count{Word: "other", Count: others})
	}
	return counts
}

// Words gives "38 yes, 2 deferred", or "no findings".
func Words(counts []Count) string {
	parts := make([]string, len(counts))
	for i, c := range counts {
		parts[i] = strconv.Itoa(c.Count) + " " + c.Word
		if c.Count == 0 {
			parts[i] = "no " + c.Word
		}
	}
	return strings.Join(parts, ", ")
}
