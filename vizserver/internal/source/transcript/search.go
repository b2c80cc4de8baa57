package transcript

import (
	"cmp"
	"context"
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
		if !s.Phrase.MayBeIn(row.Text) && !maySaveAside(row.Text) || s.isPastCutoff(row.Text) {
			continue
		}
		m := Decode(row)
		for _, entry := range pages.entries(reading.Part, &m) {
			if excerpt, found := s.inEntry(&entry); found {
				hits = append(hits, api.Hit{
					AgentID: reading.AgentID, Entry: entry.ID, Kind: entry.Kind, At: entry.At, Text: excerpt, Tool: entry.Tool, IsError: entry.IsError,
				})
			}
		}
	}
	if !s.Oldest {
		slices.Reverse(hits)
	}
	s.add(reading, hits)
	return none
}

// maySaveAside reports whether a row may stand for output that is in another file. Only the row's ids come before the
// notice, so its tag is the row's first bracket, or where brackets are escaped, its first escape.
func maySaveAside(row string) bool {
	head := row[:min(len(row), 512)]
	startsTag := func(bracket string) bool {
		at := strings.IndexByte(head, bracket[0])
		return at >= 0 && strings.HasPrefix(row[at:], bracket) && strings.HasPrefix(row[at+len(bracket):], "persisted-output")
	}
	return startsTag("<") || startsTag(`\u003c`)
}

func (s *search) inEntry(entry *api.Entry) (excerpt string, found bool) {
	text := s.Redacted(entry.Text)
	switch {
	case entry.Saved != nil:
		return s.Phrase.In(s.Redacted(entry.Saved.Text))
	case entry.Kind != api.EntryToolCall:
		return s.Phrase.In(text)
	case s.Phrase.Is(entry.Tool):
		return strings.TrimSpace(entry.Tool + " " + s.Redacted(entry.Input)), true
	default:
		return s.Phrase.InValues(text)
	}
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
