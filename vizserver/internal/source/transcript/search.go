package transcript

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Query says what to look for in transcripts.
type Query struct {
	Phrase *phrase.Phrase
	// Limit is how many hits are wanted; zero is all.
	Limit int
	// Oldest puts the oldest hit first, in place of the newest.
	Oldest bool
	// Redact, if set, takes secrets out of a text before it is searched, so that no excerpt can hold a part of one.
	Redact func(text string) string
}

// Matches is what Search has found.
type Matches struct {
	// Hits are in order, and say nothing of their run or step. There is one more than the limit, if there are that many.
	Hits []api.Hit
	// Missing are the agents that have no transcript, and Unreadable counts those whose transcript could not be read.
	Missing    []string
	Unreadable int
}

// Search finds the entries that hold a phrase. It decodes only rows that may hold it and can be among the first hits.
func Search(ctx context.Context, agents []source.AgentFiles, query Query) (Matches, error) {
	s := search{Query: query}
	if !query.Oldest {
		// The sooner the first hits are found, the more rows can be passed over by their time.
		agents = slices.Clone(agents)
		slices.Reverse(agents)
	}
	_, err := Walk(ctx, agents, s.read)
	s.keepFirst()
	return s.found, err
}

type search struct {
	Query
	// cutoff is the time of the last hit that is kept, once there are more than the limit. Until then it is zero.
	cutoff atomic.Int64
	mu     sync.Mutex
	found  Matches
}

func (s *search) read(reading *Reading) (none struct{}) {
	pages := NewPages(reading.Paths)
	pages.Sessions, pages.uncut = reading.Sessions, true
	var hits []api.Hit
	for row := range reading.Rows() {
		if !s.mayBeIn(row.Text) || s.isPastCutoff(row.Text) {
			continue
		}
		m := Decode(row)
		for _, entry := range pages.entries(reading.Part, &m) {
			if excerpt, found := s.inEntry(&entry); found {
				hits = append(hits, NewHit(reading.AgentID, &entry, excerpt))
			}
		}
	}
	if !s.Oldest {
		slices.Reverse(hits)
	}
	s.add(reading, hits)
	return none
}

// mayBeIn reports whether a row may hold the phrase, or stand for output that is in another file.
func (q *Query) mayBeIn(row string) bool {
	// Claude Code escapes no bracket. Where another program has, that is the row's first escape, as only ids come before it.
	_, escaped, _ := strings.Cut(row, `\`)
	return q.Phrase.MayBeIn(row) || strings.Contains(row, "<persisted-output>") || strings.HasPrefix(escaped, "u003cpersisted-output")
}

func (s *search) inEntry(entry *api.Entry) (excerpt string, found bool) {
	if s.Phrase.Is(entry.Tool) {
		return s.Redacted(CallLine(entry)), true
	}
	for text := range SearchedTexts(entry) {
		if excerpt, found = s.Phrase.In(s.Redacted(text)); found {
			break
		}
	}
	return excerpt, found
}

// SearchedTexts yields what a person reads in an entry, apart from a tool's name.
func SearchedTexts(entry *api.Entry) iter.Seq[string] {
	switch {
	case entry.Saved != nil:
		return slices.Values([]string{entry.Saved.Text})
	case entry.Kind == api.EntryToolCall:
		return phrase.Values(entry.Text)
	default:
		return slices.Values([]string{entry.Text})
	}
}

// CallLine is the text of a hit on a tool's name. It is empty for an entry that is no call.
func CallLine(entry *api.Entry) string { return strings.TrimSpace(entry.Tool + " " + entry.Input) }

// NewHit returns a hit in an entry, which says nothing yet of its run or step.
func NewHit(agentID string, entry *api.Entry, text string) api.Hit {
	return api.Hit{AgentID: agentID, Entry: entry.ID, Kind: entry.Kind, At: entry.At, Text: text, Tool: entry.Tool, IsError: entry.IsError}
}

// Redacted returns a text as it is searched.
func (q *Query) Redacted(text string) string {
	if q.Redact == nil {
		return text
	}
	return q.Redact(text)
}

const timeName = `"timestamp":"`

var timeField = phrase.NewPiece(timeName)

// isPastCutoff reports whether a row is known by its time to come after all hits that are wanted. A tool's input or
// output can have a field of the same name as the row's own, so every one has to say so.
func (s *search) isPastCutoff(row string) (past bool) {
	cutoff := run.Millis(s.cutoff.Load())
	if cutoff == 0 {
		return false
	}
	for {
		at := timeField.Index(row)
		if at < 0 {
			return past
		}
		row = row[at+len(timeName):]
		value, _, _ := strings.Cut(row, `"`)
		if s.CompareTimes(ParseTime(value), cutoff) <= 0 {
			return false
		}
		past = true
	}
}

// CompareTimes orders two times as the hits are to be.
func (q *Query) CompareTimes(a, b run.Millis) int {
	if q.Oldest {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

func (s *search) add(reading *Reading, hits []api.Hit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reading.Found {
		s.found.Missing = append(s.found.Missing, reading.AgentID)
	} else if reading.Err != nil {
		s.found.Unreadable++
	}
	s.found.Hits = append(s.found.Hits, hits...)
	if len(hits) > 0 && s.Limit > 0 && len(s.found.Hits) > s.Limit {
		s.keepFirst()
		s.cutoff.Store(int64(s.found.Hits[s.Limit].At))
	}
}

// keepFirst puts the hits in order, which does not depend on which transcript was read first, and drops the surplus.
func (s *search) keepFirst() {
	slices.SortStableFunc(s.found.Hits, func(a, b api.Hit) int {
		return cmp.Or(s.CompareTimes(a.At, b.At), cmp.Compare(a.AgentID, b.AgentID))
	})
	if s.Limit > 0 && len(s.found.Hits) > s.Limit {
		s.found.Hits = s.found.Hits[:s.Limit+1]
	}
}
