package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// progress is how many steps were known to have started and ended at a moment.
type progress struct {
	At             time.Time
	Started, Ended int
}

// delays returns, for each row, how long it was until a sighting showed it. The rows are all that the sightings count.
func (b *bench) delays(rows []corpus.Row, sightings []progress) (delays []time.Duration) {
	var written progress
	for _, row := range rows {
		if row.Ends {
			written.Ended++
		} else {
			written.Started++
		}
		i := slices.IndexFunc(sightings, func(p progress) bool { return p.Started >= written.Started && p.Ended >= written.Ended })
		if i < 0 {
			b.Fatalf("%d starts and %d ends were never shown", written.Started, written.Ended)
		}
		sightings = sightings[i:]
		delays = append(delays, sightings[0].At.Sub(row.At))
	}
	return delays
}

// update is a run or patch event of a live stream.
type update struct {
	at    time.Time
	bytes int
	head  shownRun
}

// updates are what a live stream has said so far.
type updates struct {
	close func()
	mu    sync.Mutex
	all   []update
}

// collect follows runs as a page does, until the section or the server ends.
func (b *bench) collect(s *server, ids ...string) *updates {
	stream := s.Stream("/api/live?run=" + strings.Join(ids, "&run="))
	u := &updates{close: stream.Close}
	go func() {
		for event := range stream.Events {
			if event.Name != "run" && event.Name != "patch" {
				continue
			}
			at := time.Now()
			var data struct {
				shownRun
				Head *shownRun
			}
			_ = json.Unmarshal(event.Data, &data) // An update that cannot be read shows as one that never came.
			if data.Head == nil {
				data.Head = &data.shownRun
			}
			u.mu.Lock()
			u.all = append(u.all, update{at, len(event.Data), *data.Head})
			u.mu.Unlock()
		}
	}()
	return u
}

// await waits for an update of a run that is as wanted, and returns that run's updates up to it.
func (u *updates) await(t harness.T, id string, wanted func(shownRun) bool) (seen []update) {
	harness.Eventually(t, func() error {
		u.mu.Lock()
		defer u.mu.Unlock()
		seen = nil
		for _, one := range u.all {
			if one.head.ID == id {
				seen = append(seen, one)
				if wanted(one.head) {
					return nil
				}
			}
		}
		return fmt.Errorf("none of the %d updates of run %s is the one awaited", len(seen), id)
	})
	return seen
}

func anyUpdate(shownRun) bool { return true }

func isCounted(run shownRun) bool { return run.Tokens != nil }

func progressOf(seen []update) (sightings []progress) {
	for _, one := range seen {
		ended := finished(one.head.Counts)
		sightings = append(sightings, progress{one.at, ended + one.head.Counts["running"], ended})
	}
	return sightings
}

// play advances runs side by side, each by one row a beat, until they end or have had so many beats. It returns each run's rows.
func (b *bench) play(runs []*corpus.Run, beat time.Duration, beats int) [][]corpus.Row {
	rows := make([][]corpus.Row, len(runs))
	due := time.Now()
	for more := true; more && beats > 0; beats-- {
		more = false
		for i, run := range runs {
			due = due.Add(beat / time.Duration(len(runs)))
			b.sleep(time.Until(due))
			if row, ok := run.Advance(); ok {
				rows[i], more = append(rows[i], row), true
			}
		}
	}
	return rows
}
